import os
import sys
from importlib.util import find_spec
from pathlib import Path

from relatum.errors import RelatumError

_ROOT = Path(__file__).resolve().parents[2]


def run(arguments: list[str]) -> None:
    if not (_ROOT / "tests").is_dir() or find_spec("pytest") is None:
        raise RelatumError("The tests run from a checkout, with `./run test`.", code="no_checkout")
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    # Paths are the caller's, if any are given; otherwise pytest must start from the checkout.
    if not any(Path(argument.partition("::")[0]).exists() for argument in arguments):
        os.chdir(_ROOT)
    os.execv(sys.executable, [sys.executable, "-m", "pytest", *arguments])

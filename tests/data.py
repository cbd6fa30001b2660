"""Public data sets that cannot be shipped with the project."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
FOLDER = Path(os.environ.get("RELATUM_TEST_DATA") or ROOT.parent / "shared" / "data").resolve()


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def real(name):
    path = FOLDER / name
    if not path.exists():
        unavailable(f"{name} is not in {FOLDER}; set RELATUM_TEST_DATA")
    return path


def lastfm_files():
    return real("folksonomies/lastfm/user_taggedartists.dat"), real("folksonomies/lastfm/tags.dat")

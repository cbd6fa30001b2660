"""Public data sets that cannot be shipped with the project."""

import os
from pathlib import Path

import pytest

from relatum.files.input_file import InputFile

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


def file_of(content, name="file"):
    return InputFile.from_bytes(name, content.encode() if isinstance(content, str) else content)


def embedding_model():
    """The model that RELATUM_TEST_MODEL names. Its tests need the extra `models`."""
    if not (name := os.environ.get("RELATUM_TEST_MODEL")):
        pytest.skip("set RELATUM_TEST_MODEL to sentence-transformers/all-MiniLM-L6-v2")
    return name

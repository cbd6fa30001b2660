import os

import pytest

from tests.browser.conftest import chromium, driver  # noqa: F401
from tests.operations import servers


@pytest.fixture
def alone(tmp_path):
    """The environment of a site on SQLite, with no WordNet, that shares nothing."""
    shared = ("DATABASE_URL", "CELERY_BROKER_URL", "DJANGO_SETTINGS_MODULE")
    kept = {name: value for name, value in os.environ.items() if name not in shared}
    own = {"RELATUM_DATA_DIR": tmp_path / "data", "NLTK_DATA": tmp_path, "HOME": tmp_path}
    return kept | {name: str(path) for name, path in own.items()}


@pytest.fixture
def postgresql():
    with servers.postgresql() as server:
        yield server


@pytest.fixture
def redis():
    with servers.redis() as server:
        yield server

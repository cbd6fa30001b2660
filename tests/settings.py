"""The real settings, on a throwaway data folder. DATABASE_URL still chooses the database."""

import atexit
import os
import shutil
import tempfile

from tests.data import FOLDER

os.environ["RELATUM_DATA_DIR"] = tempfile.mkdtemp(prefix="relatum-test-")
atexit.register(shutil.rmtree, os.environ["RELATUM_DATA_DIR"], ignore_errors=True)
os.environ["NLTK_DATA"] = str(FOLDER / "nltk_data")
os.environ["RELATUM_PROLIFIC_URL"] = "unset://prolific"  # Only a stand-in may be called.
for name in ("RELATUM_URL", "RELATUM_ALLOWED_HOSTS", "RELATUM_STORAGE_URL", "RELATUM_EMAIL_URL"):
    os.environ.pop(name, None)

from relatum_site.settings import *  # noqa: E402, F403
from relatum_site.settings import DATA_DIR, DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, not memory, so that threads meet the same locking as on a real site.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
# Tests in this process run jobs by hand. Those of a running site use a real worker and broker.
CELERY_BROKER_TRANSPORT = "memory"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True

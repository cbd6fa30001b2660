"""Where to keep what can be worked out again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """`cache` under `RELATUM_DATA_DIR` if that is set, and otherwise the user's cache folder."""
    data = os.environ.get("RELATUM_DATA_DIR")
    return Path(data).expanduser() / "cache" if data else user_cache_path("relatum")

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage

from projects.outages import disk_full

# Files never take the last of the disk, so that ratings can still be stored.
RESERVE = 100_000_000


def require_room(folder: os.PathLike | str, size: int = 0) -> None:
    if shutil.disk_usage(folder).free - size < RESERVE:
        raise disk_full()


class FolderStorage(FileSystemStorage):
    """A file is on the disk, whole, before any row can refer to it."""

    def check(self) -> None:
        require_room(self.location)

    def _save(self, name: str, content: Any) -> str:
        is_moved = hasattr(content, "temporary_file_path")
        require_room(self.location, 0 if is_moved else content.size)
        try:
            name = super()._save(name, content)  # type: ignore[misc]
            path = Path(self.path(name))
            for written in (path, path.parent):
                descriptor = os.open(written, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)
        except BaseException:
            with suppress(OSError):
                self.delete(name)
            raise
        return name

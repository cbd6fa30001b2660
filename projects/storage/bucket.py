import io
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

from projects.errors import Refusal

log = logging.getLogger(__name__)
_LEAST_AHEAD, _MOST_AHEAD = 2**16, 2**24


class BucketStorage(S3Storage):  # type: ignore[misc]
    """Reads only the bytes asked for. Its parent would fetch a whole dump into memory."""

    def __init__(self, **options: Any) -> None:
        patience = Config(connect_timeout=3, read_timeout=30, retries={"max_attempts": 2})
        super().__init__(client_config=patience, **options)

    def check(self) -> None:
        with _reached():
            self.bucket.meta.client.list_objects_v2(
                Bucket=self.bucket_name, Prefix=self.location, MaxKeys=1
            )

    def delete(self, name: str) -> None:
        with _reached():
            super().delete(name)

    def exists(self, name: str) -> bool:
        with _reached():
            return super().exists(name)

    def listdir(self, name: str) -> tuple[list[str], list[str]]:
        with _reached():
            return super().listdir(name)

    def _save(self, name: str, content: File) -> str:
        with _reached():
            return super()._save(name, content)

    def _open(self, name: str, mode: str = "rb") -> File:
        stored = self.bucket.Object(self._normalize_name(name))

        def fetch(start: int, end: int) -> bytes:
            with _reached():
                return stored.get(Range=f"bytes={start}-{end - 1}")["Body"].read()

        with _reached():
            return File(io.BufferedReader(RangeReader(fetch, self.size(name))), name)


class RangeReader(io.RawIOBase):
    """Reads ever further ahead while it is read in order, and only a little after a jump."""

    def __init__(self, fetch: Callable[[int, int], bytes], size: int) -> None:
        self._fetch, self.size = fetch, size
        self._at, self._start, self._block = 0, 0, b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, origin: int = io.SEEK_SET) -> int:
        at = offset + (0, self._at, self.size)[origin]
        if at < 0:
            raise OSError("A file has nothing before its start.")
        self._at = at
        return at

    def readinto(self, buffer: Any) -> int:
        if self._at >= self.size:
            return 0
        end = self._start + len(self._block)
        if not self._start <= self._at < end:
            ahead = 4 * len(self._block) if self._at == end else 0
            length = min(max(ahead, len(buffer), _LEAST_AHEAD), _MOST_AHEAD)
            self._block = self._fetch(self._at, min(self._at + length, self.size))
            self._start = self._at
        piece = memoryview(self._block)[self._at - self._start :][: len(buffer)]
        buffer[: len(piece)] = piece
        self._at += len(piece)
        return len(piece)


@contextmanager
def _reached() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        log.error("The file storage failed: %s", error)
        cause = "The file storage does not answer, or refuses. Try again later."
        raise Refusal("no_storage", cause, status=HTTPStatus.SERVICE_UNAVAILABLE) from error

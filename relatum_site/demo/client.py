"""A small client for the site's own API."""

import json
import secrets
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

from relatum.errors import RelatumError
from relatum.files.input_file import InputFile

T = TypeVar("T")


class ApiError(RelatumError):
    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(detail, code=code)
        self.status = status


@dataclass(frozen=True)
class Client:
    url: str
    token: str | None = None

    def get(self, path: str) -> Any:
        return self._request("GET", path)

    def post(self, path: str, **fields: object) -> Any:
        return self._request("POST", path, json.dumps(fields).encode())

    def upload(self, project: str, file: InputFile) -> str:
        boundary = secrets.token_hex(16)
        part = f"--{boundary}\r\nContent-Disposition: form-data; name="
        name = quote(Path(file.name).name)
        head = f"{part}project\r\n\r\n{project}\r\n{part}file; filename*=UTF-8''{name}\r\n\r\n"
        with file.opener() as stream:
            body = head.encode() + stream.read() + f"\r\n--{boundary}--\r\n".encode()
        kind = f"multipart/form-data; boundary={boundary}"
        return self._request("POST", "uploads/", body, kind)["id"]

    def wait_for_job(self, job: dict[str, Any]) -> str | None:
        """Wait until a job ends, and return its error if it failed."""

        def ended() -> dict[str, Any] | None:
            now = self.get(f"jobs/{job['id']}/")
            return now if now["state"] in ("done", "failed") else None

        return wait_for(ended)["error"] or None

    def _request(
        self, method: str, path: str, body: bytes | None = None, kind: str = "application/json"
    ) -> Any:
        headers = {"Content-Type": kind}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        with closing(HTTPConnection(urlsplit(self.url).netloc, timeout=120)) as connection:
            connection.request(method, f"/api/v1/{path}", body, headers)
            response = connection.getresponse()
            content = response.read()
        if response.status >= 500 and response.getheader("Content-Type") != "application/json":
            raise ApiError(response.status, "server", "The server failed. Its messages are above.")
        answer = json.loads(content or "null")
        if response.status >= 400:
            raise ApiError(response.status, answer["code"], answer["detail"])
        return answer


def wait_for(result: Callable[[], T | None], *, seconds: float = 3600) -> T:
    deadline = time.monotonic() + seconds
    while not (found := result()):
        if time.monotonic() > deadline:
            raise RelatumError(
                f"The site did not finish its work in {seconds:.0f} seconds.", code="too_slow"
            )
        time.sleep(0.25)
    return found

"""A whole site on one computer: the web server, the workers and the sweep."""

import http.client
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass

from django.conf import settings

from relatum.errors import RelatumError
from relatum_site.processes import Child, supervised, workers
from relatum_site.startup import serving_at
from relatum_site.web import local_address

_START_SECONDS = 120


@dataclass(frozen=True)
class Site:
    url: str
    local_url: str


@contextmanager
def running_site(listener: socket.socket, *, processes: int = 2) -> Iterator[Site]:
    from projects.sweep import keep_sweeping

    address = "{}:{}".format(*local_address(listener))
    site = Site(settings.PUBLIC_URL or f"http://{address}", f"http://{address}")
    descriptor, stopping = listener.fileno(), threading.Event()
    web = Child(
        ["web", f"--fd={descriptor}", f"--processes={processes}"], descriptors=(descriptor,)
    )
    sweep = threading.Thread(target=keep_sweeping, args=(stopping,), daemon=True)
    with listener, supervised([web, *workers()]):
        sweep.start()
        try:
            _wait_until_ready(address, web)
            with serving_at(site.url):
                yield site
        finally:
            stopping.set()
            sweep.join(3)


def _wait_until_ready(address: str, web: Child) -> None:
    deadline, first = time.monotonic() + _START_SECONDS, web.process
    while first.poll() is None and time.monotonic() < deadline:
        connection = http.client.HTTPConnection(address, timeout=2)
        with closing(connection), suppress(OSError):
            connection.request("GET", "/healthz")
            if connection.getresponse().status == http.client.OK:
                return
        time.sleep(0.1)
    raise RelatumError(
        "The web server did not start. Its messages are above.", code="server_failed"
    )

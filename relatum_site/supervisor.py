"""Running gunicorn, a worker and the sweep together, and stopping them together."""

import http.client
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings

from relatum.errors import RelatumError
from relatum_site.startup import remember_url

log = logging.getLogger(__name__)
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_START_SECONDS = 120
_STOP_SECONDS = 10


@dataclass
class Child:
    name: str
    arguments: list[str]
    stop_signal: signal.Signals
    environment: dict[str, str]
    descriptors: tuple[int, ...] = ()
    process: subprocess.Popen[bytes] = field(init=False)

    def start(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", *self.arguments],
            env=self.environment,
            pass_fds=self.descriptors,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # Both log to standard error; this is only banners.
        )


@dataclass(frozen=True)
class Site:
    url: str
    local_url: str

    def wait(self) -> None:
        """Serve until Ctrl-C, which is then a normal end."""
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(3600)


def listen(host: str, port: int) -> socket.socket:
    """Take the port here, so that a clash is a clear error and a restart drops no request."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown address"
        raise RelatumError(
            f"Cannot listen on {host} port {port}: {cause.lower()}. Choose another with --port."
        ) from error


@contextmanager
def running_site(listener: socket.socket) -> Iterator[Site]:
    bound, port = listener.getsockname()[:2]
    everywhere = bound in ("0.0.0.0", "::")
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound, bound)
    name = f"[{host}]" if ":" in host else host
    local_url = f"http://{name}:{port}"
    site = Site(settings.PUBLIC_URL or local_url, local_url)
    # Told to listen everywhere and given no name, the site answers to whatever it is called.
    allowed = os.environ.get("RELATUM_ALLOWED_HOSTS") or (
        "*" if everywhere and not settings.PUBLIC_URL else ""
    )
    children = _children(listener, allowed_hosts=f"{allowed},{name}")
    stopping = threading.Event()
    watcher = threading.Thread(target=_watch, args=(children, stopping), daemon=True)

    def interrupt(*_: object) -> None:
        if not stopping.is_set():
            stopping.set()
            raise KeyboardInterrupt

    for number in _STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As by nohup.
            signal.signal(number, interrupt)
    started = []
    try:
        for child in children:
            child.start()
            started.append(child)
        _wait_until_ready(host, port, children[0])
        remember_url(site.url)
        watcher.start()
        yield site
    finally:
        stopping.set()
        if watcher.is_alive():
            watcher.join(_STOP_SECONDS)
        _stop(started)
        listener.close()


def _children(listener: socket.socket, *, allowed_hosts: str) -> list[Child]:
    paths = [str(Path(__file__).resolve().parent.parent), os.environ.get("PYTHONPATH", "")]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, paths)),
        "RELATUM_DATA_DIR": str(settings.DATA_DIR),
        "RELATUM_ALLOWED_HOSTS": allowed_hosts,
    }
    gunicorn = [
        *("gunicorn", "relatum_site.wsgi", f"--bind=fd://{listener.fileno()}", "--preload"),
        *("--workers=2", "--threads=4", "--timeout=120", "--graceful-timeout=3"),
        *("--log-level=warning", "--no-control-socket"),
    ]
    return [
        Child("web server", gunicorn, signal.SIGTERM, environment, (listener.fileno(),)),
        # SIGQUIT abandons a running job at once; the sweep sends it again after the next start.
        Child("worker", ["relatum_site", "worker"], signal.SIGQUIT, environment),
    ]


def _wait_until_ready(host: str, port: int, web: Child) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while web.process.poll() is None and time.monotonic() < deadline:
        connection = http.client.HTTPConnection(host, port, timeout=2)
        with closing(connection), suppress(OSError):
            connection.request("GET", "/healthz")
            if connection.getresponse().status == http.client.OK:
                return
        time.sleep(0.1)
    raise RelatumError("The web server did not start. Its messages are above.")


def _watch(children: list[Child], stopping: threading.Event) -> None:
    from projects.sweep import SWEEP_SECONDS, run_sweep

    while not stopping.wait(SWEEP_SECONDS):
        for child in children:
            if (code := child.process.poll()) is not None and not stopping.is_set():
                log.warning("The %s stopped (code %s). Starting it again.", child.name, code)
                child.start()
        run_sweep()


def _stop(children: list[Child]) -> None:
    for child in children:
        child.process.send_signal(child.stop_signal)
    for child in children:
        try:
            child.process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            child.process.kill()
            child.process.wait()

"""The web server."""

import gc
import logging.config
import os
import resource
import socket
from typing import Any

from django.conf import settings
from django.db import connections
from gunicorn.app.base import BaseApplication

from relatum.errors import RelatumError
from relatum_site.threads import WAITING_THREADS, with_working_threads


def listen(host: str, port: int) -> socket.socket:
    """Take the port here, so that a clash is a clear error and a restart drops no request."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown address"
        raise RelatumError(
            f"Cannot listen on {host} port {port}: {cause.lower()}. Choose another with --port.",
            code="cannot_listen",
        ) from error


def local_address(listener: socket.socket) -> tuple[str, int]:
    """Where this computer reaches the listener, with the host as a URL writes it."""
    bound, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound, bound)
    return f"[{host}]" if ":" in host else host, port


class WebServer(BaseApplication):
    def __init__(self, listener: socket.socket, *, processes: int) -> None:
        # Told to listen everywhere and given no name, the site answers to whatever it is called.
        is_named = settings.PUBLIC_URL or os.environ.get("RELATUM_ALLOWED_HOSTS")
        is_open = listener.getsockname()[0] in ("0.0.0.0", "::") and not is_named
        settings.ALLOWED_HOSTS.append("*" if is_open else local_address(listener)[0])
        _drop_lost_clients(listener)
        _allow_open_files(8 * WAITING_THREADS)
        self.options = {
            "bind": f"fd://{listener.detach()}",
            "workers": processes,
            "worker_class": "relatum_site.threads.Worker",
            "threads": WAITING_THREADS,
            "worker_connections": 2 * WAITING_THREADS,
            # Longer than Caddy's two minutes, so that it never sends on a connection as it closes.
            "keepalive": 130,
            "timeout": 120,
            "graceful_timeout": 3,
            "preload_app": True,
            "control_socket_disable": True,
            "on_starting": lambda _: logging.config.dictConfig(settings.LOGGING),
            "loglevel": "warning",
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from relatum_site.wsgi import application, is_for_raters

        connections.close_all()  # The forked processes must not share one.
        gc.freeze()  # Or each full collection, in every process, goes through all that is imported.
        return with_working_threads(application, is_for_raters=is_for_raters)


def _drop_lost_clients(listener: socket.socket) -> None:
    """A connection whose other end has vanished ends in about two minutes, on Linux."""
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    if hasattr(socket, "TCP_KEEPIDLE"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 30)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 10)


def _allow_open_files(wanted: int) -> None:
    now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= now < wanted:  # A negative limit is none.
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (min(wanted, most) if most > 0 else wanted, most)
        )

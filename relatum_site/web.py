"""The web server."""

import logging.config
import os
import socket
from typing import Any

from django.conf import settings
from django.db import connections
from gunicorn.app.base import BaseApplication

from relatum.errors import RelatumError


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
        self.options = {
            "bind": f"fd://{listener.detach()}",
            "workers": processes,
            "threads": 4,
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
        from relatum_site.wsgi import application

        connections.close_all()  # The forked processes must not share one.
        return application

"""Many threads that wait for slow clients, in front of a few that do the work."""

import io
import socket
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import connections
from gunicorn.util import close_graceful
from gunicorn.workers.gthread import ThreadWorker

from projects.sizes import SMALL_BODY, body_size

WAITING_THREADS = 500
# Each keeps a connection to the database. Others' threads may wait long for a job's result.
_THREADS_FOR_RATERS, _THREADS_FOR_OTHERS = 4, 8


def with_working_threads(
    application: WSGIApplication, *, is_for_raters: Callable[[str], bool] = lambda path: False
) -> WSGIApplication:
    """Run `application` on a few threads, and only once a request has arrived whole.

    Paths that are for raters have threads of their own, and so never queue behind the rest.
    """
    raters, others = map(ThreadPoolExecutor, (_THREADS_FOR_RATERS, _THREADS_FOR_OTHERS))

    def respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if (size := body_size(environ)) > SMALL_BODY:
            # Only Django can say whether this may be read at all, so it gets the waiting thread.
            try:
                return application(environ, start_response)
            finally:
                connections.close_all()
        body = environ["wsgi.input"].read(size)
        if len(body) < size:
            start_response("400 Bad Request", [("Content-Type", "text/plain")])
            return [b"The request was cut short."]
        environ["wsgi.input"] = io.BytesIO(body)
        pool = raters if is_for_raters(environ["PATH_INFO"]) else others
        return pool.submit(application, environ, start_response).result()

    return respond


class Worker(ThreadWorker):
    def handle(self, conn: Any) -> Any:
        if not (keep := super().handle(conn)):
            # Gunicorn would wait for the client to close in its main loop, and stop all others.
            with suppress(OSError):
                close_graceful(conn.sock.dup())
                conn.sock.shutdown(socket.SHUT_RD)
        return keep

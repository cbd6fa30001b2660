"""Clients that stall or idle, a second server, and the broker's certificate."""

import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
import yaml

from tests.data import ROOT
from tests.operations.servers import Server, is_listening, program
from tests.site import command, free_port, serving

POST = "POST /api/v1/join/ HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
STALLED = {
    "nothing": "",
    "half the headers": POST,
    "half the body": POST + "Content-Length: 100\r\n\r\n{",
    "half a large body": POST + "Content-Length: 3000000\r\n\r\n{",
    "never closed": "GET /healthz HTTP/1.0\r\n\r\n",
}


def ready(connection):
    connection.request("GET", "/sign-in/")
    response = connection.getresponse()
    response.read()
    return response.status


def test_the_site_answers_beside_200_stalled_requests_and_keeps_an_idle_connection(alone):
    with serving(alone) as site:
        address = urlsplit(site.url)
        with closing(HTTPConnection(address.netloc, timeout=30)) as idle:
            assert ready(idle) == 200
            for name, sent in STALLED.items():
                with ExitStack() as held:
                    for _ in range(200):
                        client = socket.create_connection((address.hostname, address.port), 30)
                        held.enter_context(client).sendall(sent.encode())
                    time.sleep(6 if "large" in name else 1)  # Gunicorn gives up on those after 5 s.
                    for _ in range(10):
                        with closing(HTTPConnection(address.netloc, timeout=30)) as visitor:
                            assert ready(visitor) == 200, name
            assert ready(idle) == 200


def test_commands_name_a_server_that_is_running(alone):
    def named():
        return command("setup-link", environment=alone).stdout

    with ExitStack() as stack:
        first = stack.enter_context(serving(alone))
        with serving(alone):
            assert first.url + "/" in named()
        assert first.url + "/" in named()
        with serving(alone) as third:
            stack.close()
            assert third.url + "/" in named()


@pytest.mark.parametrize(
    ("host", "is_trusted", "fault"),
    [("localhost", True, ""), ("localhost", False, "self.signed"), ("127.0.0.1", True, "mismatch")],
)
def test_a_brokers_certificate_is_checked(alone, tmp_path, host, is_trusted, fault):
    port, certificate, key = free_port(), tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=x -addext subjectAltName=DNS:localhost"
    made = [program("openssl"), *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(made, check=True, capture_output=True)
    arguments = [program("redis-server"), "--bind", "127.0.0.1", "--port", 0, "--save", ""]
    arguments += ["--tls-port", port, "--tls-auth-clients", "no"]
    arguments += ["--tls-cert-file", certificate, "--tls-key-file", key]
    url = f"rediss://{host}:{port}/0" + f"?ssl_ca_certs={certificate}" * is_trusted
    script = "from relatum_site.celery import app; app.send_task('any')"
    environment = alone | {
        "CELERY_BROKER_URL": url,
        "DJANGO_SETTINGS_MODULE": "relatum_site.settings",
    }
    with Server(arguments, is_up=lambda: is_listening(port)) as redis:
        redis.start()
        done = subprocess.run(
            [sys.executable, "-c", script],
            env=environment,
            cwd=ROOT,
            capture_output=True,
            text=True,
        )
    assert (done.returncode == 0) == (not fault) and re.search(fault, done.stderr), done.stderr


def test_postgresql_in_compose_has_room_for_parallel_queries():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    assert int(services["database"]["shm_size"].removesuffix("mb")) > 64

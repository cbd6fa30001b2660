"""Real processes: the command, and a site with its own database and queue."""

import json
import os
import re
import secrets
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, OpenerDirector, ProxyHandler, build_opener

import psycopg

from relatum_site.demo.client import Client
from tests.data import ROOT

EMAIL, PASSWORD = "admin@example.org", "a long test password"
COMMAND = [sys.executable, str(ROOT / "manage.py")]


@contextmanager
def own_site(folder):
    """An environment that shares nothing with other tests but the database and broker servers."""
    name = f"relatum_test_{secrets.token_hex(6)}"
    environment = os.environ | {"RELATUM_DATA_DIR": str(folder), "RELATUM_QUEUE": name}
    environment.pop("DJANGO_SETTINGS_MODULE", None)
    server = environment.pop("DATABASE_URL", "")
    if not server.startswith("postgres"):
        yield environment
        return
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield environment | {"DATABASE_URL": urlsplit(server)._replace(path=name).geturl()}
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def command(*arguments, environment, timeout=240):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=environment,
        capture_output=True,
        text=True,
        timeout=timeout,
    )


@dataclass
class LiveSite:
    process: subprocess.Popen
    environment: dict
    url: str
    api: Client = None
    browser: OpenerDirector = None

    @cached_property
    def setup_link(self):
        self.process.stdout.readline()
        return self.process.stdout.readline().strip()

    def create_admin(self):
        cookies = HTTPCookieProcessor()
        browser = self.browser = build_opener(cookies, ProxyHandler({}))

        def submit(url, **fields):
            browser.open(url).close()
            csrf = next(cookie.value for cookie in cookies.cookiejar if cookie.name == "csrftoken")
            with browser.open(
                url, urlencode({"csrfmiddlewaretoken": csrf, **fields}).encode()
            ) as r:
                return r.read().decode()

        submit(self.setup_link, name="Admin", email=EMAIL, password=PASSWORD)
        account = submit(f"{self.url}/account/", name="Tests")
        self.api = Client(self.url, re.search(r'id="secret" value="(\w+)"', account)[1])

    def page(self, path):
        with self.browser.open(self.url + path) as response:
            return response.read().decode()

    def json(self, *arguments):
        done = command(*arguments, "--json", environment=self.environment)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def open_campaign(self, pairs, **settings):
        if isinstance(pairs, int):
            pairs = [(f"a{n}", f"b{n}") for n in range(pairs)]
        project = self.api.post("projects/", name="Test")["id"]
        pair_set = self.api.post("pair-sets/", project=project, name="Pairs")["id"]
        self.api.post(
            f"pair-sets/{pair_set}/add/", pairs=[{"word1": a, "word2": b} for a, b in pairs]
        )
        campaign = self.api.post("campaigns/", pair_set=pair_set, name="Test", **settings)
        return self.api.post(f"campaigns/{campaign['id']}/launch/")

    def processes(self):
        """The id, parent's id and command line of each live process in the site's group."""
        listing = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,pgid=,stat=,args="])
        rows = (line.split(None, 4) for line in listing.decode(errors="replace").splitlines())
        return [
            (int(pid), int(parent), args)
            for pid, parent, group, state, args in rows
            if int(group) == self.process.pid and not state.startswith("Z")
        ]

    def kill(self, part):
        """Kill every process of the site that has this in its command line."""
        found = [pid for pid, _, arguments in self.processes() if part in arguments]
        assert found
        for pid in found:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def started(*arguments, **options):
    """A program in a process group of its own, all of which ends with the block."""
    with subprocess.Popen(list(map(str, arguments)), start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def serving(environment, *, port=0, program=COMMAND, log=None):
    options = {"env": environment, "stdout": subprocess.PIPE, "stderr": log, "text": True}
    with started(*program, "serve", "--port", port, **options) as process:
        url = re.search(r"http://[\d.:]+", process.stdout.readline())[0]
        yield LiveSite(process, environment, url)


@contextmanager
def running(folder: Path, **overrides):
    with own_site(folder / "data") as environment, serving(environment | overrides) as site:
        yield site

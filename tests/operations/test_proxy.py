"""A site with a public address, behind the Caddyfile that is shipped."""

import json
import re
import socket
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
import yaml
from aiosmtpd.controller import Controller
from django.db import IntegrityError
from playwright.sync_api import expect

from relatum_site.cli import parser_for
from relatum_site.demo.client import Client, wait_for
from relatum_site.logs import JsonLines, Text
from tests.browser.actions import click, finish, press, start
from tests.data import ROOT
from tests.messages import holds, says
from tests.operations.servers import Server, is_listening, program
from tests.site import EMAIL, PASSWORD, command, free_port, serving

RECRUITED = "5f8a1c2b3d4e5f6a7b8c9d0e"


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(envelope.content.decode())
        return "250 OK"


@contextmanager
def caddy(folder, environment, upstream, path="caddy", **options):
    """It makes its own certificate for localhost, and is kept to this test's ports."""
    local = "{\nadmin off\nskip_install_trust\nlocal_certs\nauto_https disable_redirects\n"
    shipped = (ROOT / "deploy/Caddyfile").read_text()
    (folder / "Caddyfile").write_text(shipped.replace("{", f"{local}default_bind 127.0.0.1", 1))
    with Server(
        [program(path), "run", "--config", folder / "Caddyfile"],
        is_up=lambda: is_listening(urlsplit(environment["RELATUM_URL"]).port),
        env=environment | {"RELATUM_UPSTREAM": f"127.0.0.1:{upstream}"},
        **options,
    ) as proxy:
        proxy.start()
        wait_for(lambda: list(folder.rglob("localhost.crt")), seconds=30)
        yield proxy


# CI has Debian's Caddy 2.6, and a recent one from conda-forge.
@pytest.mark.parametrize("path", sorted({"caddy", *map(str, ROOT.glob(".venv/servers/bin/caddy"))}))
def test_the_proxy_logs_an_outage_without_the_address(alone, chromium, tmp_path, path):
    environment = alone | {"RELATUM_URL": f"https://localhost:{free_port()}"}
    with (
        (tmp_path / "log").open("w") as log,
        caddy(tmp_path, environment, free_port(), path, stderr=log),
    ):
        page = chromium.new_page(ignore_https_errors=True)
        address = f"{environment['RELATUM_URL']}/rate/a/?PROLIFIC_PID={RECRUITED}"
        assert page.request.get(address).status == 502
    written = (tmp_path / "log").read_text()
    assert "502" in written and RECRUITED not in written and "client_ip" not in written


def test_a_study_over_tls_leaves_no_secret_in_the_log(alone, chromium, tmp_path):
    port, mails = free_port(), Mailbox()
    smtp = Controller(mails, hostname="127.0.0.1", port=free_port(), server_hostname="localhost")
    url = f"https://localhost:{port}"
    environment = alone | {"RELATUM_URL": url, "RELATUM_LOG": "json"}
    environment["RELATUM_EMAIL_URL"] = f"smtp://127.0.0.1:{smtp.port}"
    with (tmp_path / "log").open("w") as log, serving(environment, log=log) as site:
        with caddy(tmp_path, environment, urlsplit(site.url).port) as proxy:
            smtp.start()
            proxy.callback(smtp.stop)
            page = chromium.new_page(ignore_https_errors=True)
            headers = page.goto(site.setup_link).all_headers()
            assert "max-age" in headers["strict-transport-security"]
            for label, text in (("Name", "Admin"), ("Email", EMAIL), ("Password", PASSWORD)):
                page.get_by_label(label).fill(text)
            click(page, "Create account")
            page.goto(f"{url}/account/")
            page.get_by_label("What is the token for").fill("Tests")
            click(page, "Create token")
            site.api = Client(site.url, page.locator("#secret").input_value())
            cookies = page.context.cookies()
            assert len(cookies) == 3 and all(cookie["secure"] for cookie in cookies)

            campaign = site.open_campaign(
                1, recruiter="prolific", exits={"completed": {"code": "C0DE42"}}
            )
            assert campaign["url"].startswith(url)
            rater = chromium.new_page(ignore_https_errors=True)
            rater.goto(f"{campaign['url']}?PROLIFIC_PID={RECRUITED}")
            press(start(rater), "7")
            code = finish(rater)
            token = re.search(r'"token":"(\w+)"', rater.evaluate("Object.values(localStorage)[0]"))[
                1
            ]

            click(page, "Sign out")
            click(page, "Forgotten your password?")
            page.get_by_label("Email").fill(EMAIL)
            click(page, "Send the link")
            link = re.search(r"https://\S+", wait_for(lambda: mails, seconds=30)[0])[0]
            page.goto(link)
            expect(page.locator("h1")).to_have_text("Choose a new password")

        with closing(HTTPConnection(urlsplit(site.url).netloc)) as plain:
            plain.request("GET", "/sign-in/", headers={"X-Forwarded-Proto": "http"})
            assert plain.getresponse().getheader("Location") == f"{url}/sign-in/"
        for line, host in ((f"GET /?id={RECRUITED} NONSENSE", "x"), ("GET / HTTP/1.1", RECRUITED)):
            with socket.create_connection(("127.0.0.1", urlsplit(site.url).port)) as raw:
                raw.sendall(f"{line}\r\nHost: {host}\r\n\r\n".encode())
                assert b" 400 " in raw.recv(100)

    written = (tmp_path / "log").read_text()
    entries = [json.loads(line) for line in written.splitlines()]
    assert ("POST", "rater-ratings", 200) in {
        (entry.get("method"), entry.get("route"), entry.get("status")) for entry in entries
    }
    assert any(entry["logger"] == "gunicorn.error" for entry in entries)
    links = (one.rstrip("/").rpartition("/")[2] for one in (site.setup_link, link))
    kept = (RECRUITED, code, token, site.api.token, EMAIL, PASSWORD, "127.0.0.1", *links)
    assert [
        one for one in (*kept, *(cookie["value"] for cookie in cookies)) if one in written
    ] == []


@pytest.mark.parametrize("style", [JsonLines, Text])
@pytest.mark.parametrize("error", [KeyError, IntegrityError])
def test_a_crash_in_a_request_is_logged_without_what_was_sent(
    db, client, monkeypatch, caplog, style, error
):
    def crash(secret):
        raise error(secret)

    monkeypatch.setattr("projects.actions.projects.find_invitation", crash)
    caplog.handler.setFormatter(style())
    client.raise_request_exception = False
    assert client.get(f"/invite/{RECRUITED}/?id={RECRUITED}").status_code == 500
    assert all(part in caplog.text for part in (error.__name__, "invitation", "in crash"))
    assert RECRUITED not in caplog.text


def test_djangos_checks_for_deployment_are_clean(alone):
    public = alone | {"RELATUM_URL": "https://study.example.org"}
    done = command("check", "--deploy", "--fail-level=WARNING", environment=public)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("RELATUM_STORAGE_URL", "https://bucket", ("bad_storage_url", "s3://bucket")),
        ("RELATUM_STORAGE_URL", "s3://bucket", ("no_secret_key", "RELATUM_SECRET_KEY")),
        ("RELATUM_SECRET_KEY", "short", ("short_secret_key",)),
        ("RELATUM_EMAIL_URL", "mail.example.org", ("bad_email_url", "smtp+tls://")),
        ("RELATUM_EMAIL_URL", "smtp://127.0.0.1:25", ("no_site_url", "RELATUM_URL")),
        ("RELATUM_URL", "https://study.example.org/", ("slash_in_url",)),
        ("RELATUM_LOG", "xml", ("xml", "text", "json")),
    ],
)
def test_a_bad_setting_stops_the_start_with_a_hint(alone, name, value, hint):
    done = command("serve", "--port=0", environment=alone | {"RELATUM_LOG": "json", name: value})
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert (
        says(json.loads(done.stderr), *hint) if name != "RELATUM_LOG" else holds(done.stderr, *hint)
    )


def test_the_containers_run_commands_and_set_variables_that_exist():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"].values()
    ours = [service for service in services if "build" in service]
    default = json.loads((ROOT / "Dockerfile").read_text().partition("\nCMD ")[2])
    for name, *arguments in (default, *(service["command"] for service in ours)):
        assert parser_for(name).parse_args(arguments).__dict__
    manual = (ROOT / "docs/deployment.md").read_text()
    assert all(f"| `{name}` |" in manual for service in ours for name in service["environment"])

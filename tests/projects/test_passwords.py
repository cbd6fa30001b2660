import re
from datetime import timedelta
from smtplib import SMTPRecipientsRefused

import pytest
from django.core import mail
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from projects.actions import passwords
from tests.messages import says
from tests.study import PASSWORD

NEW = "another long password"


@pytest.fixture
def mailing(settings):
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://study.example.org"


def signs_in(password):
    given = {"username": "owner@example.org", "password": password}
    return Client().post("/sign-in/", given).status_code == 302


def reset(client, path):
    form = client.get(path, follow=True)
    if form.status_code == 200:
        fields = {"new_password1": NEW, "new_password2": NEW}
        return client.post(form.redirect_chain[0][0], fields, follow=True)
    return form


def test_a_mailed_link_works_once_lifts_the_lock_and_signs_others_out(
    team, client, mailing, mailoutbox
):
    elsewhere = team.client("owner")
    assert not any(signs_in("wrong") for _ in range(10)) and not signs_in(PASSWORD)
    client.post("/reset/", {"email": "Owner@example.org"}, headers={"Host": "localhost"})
    (sent,) = mailoutbox
    assert sent.to == ["owner@example.org"]
    path = re.search(r"https://study.example.org(/\S+)", sent.body)[1]
    assert says(reset(client, path), "password_changed")
    assert signs_in(NEW) and not signs_in(PASSWORD)
    assert elsewhere.get("/").status_code == 302
    assert reset(Client(), path).status_code == 404


def test_asking_tells_nothing_of_an_account_and_floods_nobody(team, client, mailing, mailoutbox):
    addresses = ["nobody@example.org", "owner@example.org", "owner@example.org"]
    pages = [client.post("/reset/", {"email": one}, follow=True) for one in addresses]
    assert all(says(page, "mail_sent") for page in pages)
    assert len(mailoutbox) == 1
    passwords.mail_reset_link(email=addresses[1], now=timezone.now() + timedelta(minutes=6))
    assert len(mailoutbox) == 2


def test_without_mail_the_page_says_whom_to_ask(team, client, mailoutbox):
    assert says(client.post("/reset/", {"email": "owner@example.org"}), "no_mail")
    assert mailoutbox == []


@pytest.mark.parametrize("path", ["/reset/x/y/", "/reset/AA/set-password/", "/reset/_w/1-a/"])
def test_a_made_up_link_is_dead(db, client, path):
    assert client.get(path).status_code == 404


def test_a_link_expires(team, client, settings):
    path = passwords.reset_path(team.users["owner"])
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert reset(client, path).status_code == 404


def test_a_password_set_by_an_admin_lifts_the_lock(team):
    assert not any(signs_in("wrong") for _ in range(10))
    fields = {"usable_password": "true", "password1": NEW, "password2": NEW}
    team.client("admin").post(f"/admin/projects/user/{team.users['owner'].pk}/password/", fields)
    assert signs_in(NEW)


def test_the_command_changepassword_lifts_the_lock(team, monkeypatch):
    assert not any(signs_in("wrong") for _ in range(10))
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW)
    call_command("changepassword", "owner@example.org")
    assert signs_in(NEW)


def test_a_refused_mail_is_reported_and_can_be_asked_for_again(team, client, mailing, monkeypatch):
    def refuse(*_):
        raise SMTPRecipientsRefused({})

    with monkeypatch.context() as broken:
        broken.setattr(passwords, "send_mail", refuse)
        page = client.post("/reset/", {"email": "owner@example.org"}, follow=True).text
    assert says(page, "mail_failed") and not says(page, "mail_sent")
    client.post("/reset/", {"email": "owner@example.org"})
    assert len(mail.outbox) == 1


def test_a_stranger_cannot_lock_out_a_browser_that_has_signed_in_before(team):
    def status(browser, password, who="owner"):
        given = {"username": f"{who}@example.org", "password": password}
        found = browser.post("/sign-in/", given).status_code
        browser.post("/sign-out/")
        return found

    known, colleague = Client(), Client()
    assert (status(known, PASSWORD), status(colleague, PASSWORD, "editor")) == (302, 302)
    assert not any(signs_in("wrong") for _ in range(10))
    assert (status(known, PASSWORD), status(colleague, PASSWORD)) == (302, 429)
    assert not signs_in(PASSWORD)
    assert [status(known, "wrong") for _ in range(10)][-1] == status(known, PASSWORD) == 429

    owner = team.users["owner"]
    owner.set_password(NEW)
    owner.save()
    assert not any(signs_in("wrong") for _ in range(10))
    assert status(known, NEW) == 429

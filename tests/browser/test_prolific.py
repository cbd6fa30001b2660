"""From a draft to paid, behind HTTPS, against a stand-in for Prolific, with workers killed."""

from contextlib import ExitStack
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.actions import click, finish, fits, grave_violations, on, press
from tests.browser.test_paid_study import answer_check, begin, rate_all
from tests.prolific import TOKEN, serve_https, stand_in_prolific
from tests.site import EMAIL, PASSWORD, running
from tests.study import pid


@pytest.fixture
def prolific():
    with stand_in_prolific() as server:
        yield server


@pytest.fixture
def site(tmp_path, prolific):
    """Its `url` is that of a proxy in front of it, which ends TLS."""

    def forward(request):
        connection = HTTPConnection(urlsplit(live.url).netloc)
        headers = {**request.headers, "X-Forwarded-Proto": "https"}
        connection.request(request.command, request.path, request.body, headers)
        reply = connection.getresponse()
        kept = [one for one in reply.getheaders() if one[0] != "Transfer-Encoding"]
        found = reply.status, reply.read(), SimpleNamespace(items=lambda: kept)
        connection.close()
        return found

    with ExitStack() as stack:
        url = stack.enter_context(serve_https(forward, certificate := tmp_path / "authority.pem"))
        settings = {"RELATUM_URL": url, "RELATUM_PROLIFIC_URL": prolific.address}
        live = stack.enter_context(running(tmp_path, SSL_CERT_FILE=str(certificate), **settings))
        yield SimpleNamespace(url=url, live=live)


def looks_right(page):
    assert grave_violations(page) == [] and fits(page, across_only=True)


def confirm(page, button, amount):
    click(page, button)
    expect(page.locator("#quote h2")).to_contain_text(f"GBP {amount}")
    looks_right(page)
    click(page, f"Confirm GBP {amount}")


def test_a_study_goes_from_draft_to_paid(site, prolific, visitor):
    page = visitor(site.live.setup_link, phone=True, ignore_https_errors=True)
    for label, value in (("Name", "Admin"), ("Email", EMAIL), ("Password", PASSWORD)):
        page.get_by_label(label).fill(value)
    click(page, "Create account")
    page.get_by_label("Project name").fill("Paid")
    click(page, "Create project")
    click(page, "Upload your own")
    pairs = {"name": "pairs.csv", "mimeType": "text/csv", "buffer": b"cat,dog\ncar,bus\nsun,pen\n"}
    page.get_by_label("File").set_input_files(pairs)
    click(page, "Upload and preview")
    click(page, "Import")
    click(page, "Set up a campaign")
    page.get_by_label("Ratings per pair").fill("6")
    page.get_by_label("Raters come from").select_option("prolific")
    click(page, "Save and review")
    campaign = page.url
    page.goto(campaign + "edit/steps/")
    page.get_by_label("Consent").fill("This is a test.")
    click(page, "Save")

    page.goto(campaign)
    click(page, "Publish and pay from Relatum")
    click(page, "Connect to Prolific")
    page.get_by_label("API token").fill(TOKEN)
    looks_right(page)
    click(page, "Connect")
    page.get_by_label("Reward in GBP").fill("0.75")
    looks_right(page)
    prolific.fail("GET /filters/", 429)
    # The worker dies just after Prolific has acted, and before it has heard so.
    prolific.fail("transition", lambda reply: site.live.kill("worker"))
    confirm(page, "Price a pilot of 5 places", "5.00")
    expect(page.locator("[data-code=places]")).to_have_text("0 of 5 places taken", timeout=120_000)
    expect(page.locator("[data-code=order_done]")).to_be_visible()

    submission = prolific.start(pid("ann"))
    link = prolific.study["external_study_url"]
    for name, value in (("PROLIFIC_PID", pid("ann")), ("SESSION_ID", submission["id"])):
        link = link.replace(f"{{{{%{name}%}}}}", value)
    prolific.complete(submission, take_part(visitor(link, ignore_https_errors=True)))

    click(page, "Read it now")
    reload_until(page, "to_approve")
    looks_right(page)
    confirm(page, "Approve them", "0.75")
    expect(page.locator("tbody .badge")).to_have_text("approved")
    expect(page.locator("[data-code=order_done]")).to_be_visible()
    confirm(page, "Add places", "1.00")
    expect(page.locator("[data-code=places]")).to_have_text("1 of 6 places taken")

    page.goto(campaign + "pay/")
    page.get_by_label(pid("ann")).check()
    page.get_by_label("Bonus in").fill("0.30")
    click(page, "Set bonus")
    click(page, "Prolific")
    prolific.fail("/pay/", lambda reply: site.live.kill("worker"))
    confirm(page, "Pay bonuses", "0.40")
    expect(page.locator("[data-code=reply_lost]")).to_be_visible(timeout=120_000)
    looks_right(page)
    click(page, "It was paid")
    expect(page.locator("[data-code=order_done]")).to_contain_text("GBP 0.40")
    assert prolific.charges == [("places", 500), ("places", 100), ("bonus", 40)]
    assert (submission["status"], submission["bonus_payments"]) == ("APPROVED", [30])


def take_part(page):
    """Go through consent, practice, the check and five screens, and return the code."""
    begin(page)
    for _ in range(3):
        press(on(page, "rating"), "5")
        page.locator("#next").click()
    answer_check(page, right=True)
    expect(page.locator("#place")).to_have_text("1 of 5")
    rate_all(page, 5, attentive=True)
    return finish(page)


def reload_until(page, code):
    for _ in range(60):
        if page.locator(f"[data-code={code}]").count():
            return
        page.wait_for_timeout(1000)
        page.reload()
    pytest.fail(f"The page never said {code}.")

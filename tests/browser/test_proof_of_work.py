"""The rater's page on an open link that asks for a proof of work."""

import pytest
from playwright.sync_api import expect

from annotate.material.wording import COMMON
from tests.browser.actions import button, finish, means, on, press, start
from tests.site import running

SOLVER = "**/altcha/scrypt.js"


def joins_of(page):
    """Collects the code of each refusal to join, and None for each success."""
    replies = []
    page.on("response", lambda reply: reply.url.endswith("/join/") and replies.append(reply))
    return lambda: [reply.json().get("code") for reply in replies]


def read_until_solved(page, url):
    with page.expect_worker() as started:
        page.goto(url)
    while started.value in page.workers:
        page.wait_for_timeout(50)


@pytest.fixture
def campaign(site):
    return site.open_campaign(1, proof_of_work=True)


@pytest.fixture
def page(site, visitor):
    return visitor(f"{site.url}/healthz", phone=True)


def test_someone_who_reads_the_instructions_never_waits(site, campaign, page):
    joins = joins_of(page)
    read_until_solved(page, campaign["url"])
    pair = press(start(page), "7")
    finish(page)
    assert (joins(), means(site, campaign)) == ([None], {pair: 7})
    workers = []
    page.on("worker", lambda worker: workers.append(worker))
    page.reload()
    on(page, "exit")
    assert workers == []


@pytest.mark.parametrize("consent", ["", "May we store your answers?"])
def test_someone_who_is_quicker_is_told_to_wait_and_then_goes_on(site, page, consent):
    campaign, held = site.open_campaign(1, proof_of_work=True, consent=consent), []
    page.context.route(SOLVER, lambda route: held.append(route))
    joins = joins_of(page)
    page.goto(campaign["url"])
    button(page, COMMON["agree" if consent else "start"]).click()
    on(page, "proving")
    held[0].continue_()
    on(page, "intro" if consent else "rating")
    assert joins() == ["proof_required", None]


def test_a_lost_reply_costs_no_second_proof(site, campaign, page):
    read_until_solved(page, campaign["url"])
    joins = joins_of(page)
    page.route("**/join/", lambda route: (route.fetch(), route.abort()), times=1)
    start(page)
    assert joins() == [None]
    assert site.api.get(f"campaigns/{campaign['id']}/progress/")["raters_at_work"] == 1


def test_a_proof_that_is_no_longer_good_is_made_again(campaign, page):
    def spend_it(route):
        route.fetch(post_data=route.request.post_data_json | {"participant": "other"})
        route.continue_()

    read_until_solved(page, campaign["url"])
    joins = joins_of(page)
    page.route("**/join/", spend_it, times=1)
    start(page)
    assert joins() == ["proof_used", None]


def test_a_solver_that_failed_to_load_is_tried_again(campaign, page):
    page.context.route(SOLVER, lambda route: route.abort(), times=1)
    with page.context.expect_event("requestfailed"):
        page.goto(campaign["url"])
    assert press(start(page), "7")


def test_without_webassembly_a_newcomer_is_told_so_and_someone_who_returns_gets_in(
    driver, campaign, visitor
):
    start(visitor(campaign["url"] + "?participant=ann"))
    browser_type, options = driver
    arguments = [*options["args"], "--js-flags=--jitless"]
    with browser_type.launch(**options | {"args": arguments}) as browser:
        page = browser.new_page()
        page.goto(campaign["url"])
        assert page.evaluate("typeof WebAssembly") == "undefined"
        button(page, "Start").click()
        expect(page.locator("#why")).to_have_text(COMMON["no_proof"])
        page.goto(campaign["url"] + "?participant=ann")
        start(page)


def test_it_works_over_plain_http(driver, tmp_path):
    """Browsers trust loopback addresses, so the site gets a name that leads there."""
    browser_type, options = driver
    arguments = [*options["args"], "--host-resolver-rules=MAP class.test 127.0.0.1"]
    with (
        running(tmp_path, RELATUM_ALLOWED_HOSTS="class.test") as site,
        browser_type.launch(**options | {"args": [*arguments, "--no-proxy-server"]}) as browser,
    ):
        site.create_admin()
        campaign, page = site.open_campaign(1, proof_of_work=True), browser.new_page()
        page.goto(campaign["url"].replace("127.0.0.1", "class.test"))
        assert page.evaluate("[isSecureContext, typeof crypto.subtle]") == [False, "undefined"]
        pair = press(start(page), "7")
        finish(page)
        assert means(site, campaign) == {pair: 7}

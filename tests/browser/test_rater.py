"""The rater's page."""

import pytest
from playwright.sync_api import expect

from relatum_site.demo.client import wait_for
from tests.browser.actions import BOUNCE, button, finish, fits, pair_on, start

NO_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("blocked", "SecurityError"); }
});"""


def means(site, campaign):
    pairs = site.api.get(f"campaigns/{campaign['id']}/agreement/")["pairs"]
    return {(pair["word1"], pair["word2"]): pair["mean"] for pair in pairs if pair["n"]}


def press(page, key):
    pair = pair_on(page)
    page.keyboard.press(key)
    return pair


def test_keys_skipping_and_going_back(site, visitor):
    campaign = site.open_campaign(5)
    page = start(visitor(campaign["url"]))
    expect(page.locator("#scale kbd")).to_have_text("T")
    assert page.locator("[aria-pressed=true]").count() == 0
    for idle in ("Enter", "ArrowRight", "x", "Control+7"):
        page.keyboard.press(idle)
    expected = {press(page, key): value for key, value in (("7", 7), ("0", 0), ("t", 10))}
    press(page, "s")
    press(page, "3")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("[aria-pressed=true]")).to_have_text("3")
    expected[press(page, "4")] = 4
    finish(page)
    assert means(site, campaign) == expected


def test_a_held_key_or_a_double_tap_rates_one_pair(site, visitor):
    campaign = site.open_campaign(6)
    page = start(visitor(campaign["url"]))
    for _ in range(3):
        page.keyboard.down("7")
        page.wait_for_timeout(BOUNCE)
    page.keyboard.up("7")
    expect(page.locator("#place")).to_have_text("2 of 6")
    page.get_by_role("button", name="2", exact=True).dblclick()
    expect(page.locator("#place")).to_have_text("3 of 6")


@pytest.mark.parametrize("script", [None, NO_STORAGE], ids=["storage", "storage blocked"])
def test_a_reload_resumes_and_shows_the_same_code(site, visitor, script):
    campaign = site.open_campaign(2)
    page = start(visitor(campaign["url"], script=script))
    press(page, "1")
    second = pair_on(page)
    page.reload()
    expect(page.locator("#place")).to_have_text("2 of 2")
    assert press(page, "2") == second
    code = finish(page)
    page.reload()
    expect(page.locator("#code")).to_have_text(code)
    assert site.api.get(f"campaigns/{campaign['id']}/raters/")["count"] == 1

    page.goto(site.open_campaign(1)["url"])
    press(start(page), "3")
    assert finish(page) != code


def test_answers_wait_out_a_lost_connection_and_the_code_waits_for_them(site, visitor):
    campaign = site.open_campaign(3)
    page = start(visitor(campaign["url"]))
    page.route("**/api/v1/ratings/", lambda route: route.abort())
    expected = {press(page, str(value)): value for value in (1, 2, 3)}
    page.keyboard.press("Enter")
    page.reload()
    expect(page.locator("#trouble")).to_contain_text("No connection")
    expect(page.locator("#saving")).to_be_visible()
    assert means(site, campaign) == {}
    page.unroute("**/api/v1/ratings/")
    expect(page.locator("#code")).to_be_visible()
    assert means(site, campaign) == expected


def test_a_participant_continues_in_another_browser(site, visitor):
    campaign = site.open_campaign(2, ratings_per_pair=1)
    link = campaign["url"] + "?participant=p-17"
    press(start(visitor(link)), "1")
    wait_for(lambda: means(site, campaign), seconds=30)
    expect(visitor(campaign["url"]).locator("#why")).to_contain_text("Other raters hold")
    other = visitor(link)
    expect(other.locator("#place")).to_have_text("1 of 1")
    press(other, "9")
    code = finish(other)
    (rater,) = site.api.get(f"campaigns/{campaign['id']}/raters/")["results"]
    assert (rater["participant"], rater["completion_code"]) == ("p-17", code)


def test_the_page_is_small_fits_a_phone_and_shows_words_as_text(site, visitor):
    words = ("<img src=x onerror=alert(1)> " + "long " * 8 + "tag", "Donaudampfschifffahrtskapitän")
    page = visitor(site.open_campaign([words])["url"], phone=True)
    expect(button(page, "Start")).to_be_visible()
    sizes = "performance.getEntries().map(entry => entry.decodedBodySize ?? 0)"
    assert 10_000 < sum(page.evaluate(sizes)) < 50_000
    assert fits(page)
    assert pair_on(start(page)) == words
    assert fits(page)
    assert all(
        min(b.bounding_box()[side] for side in ("width", "height")) >= 44
        for b in page.locator("#scale button").all()
    )
    page.get_by_role("button", name="10", exact=True).tap()
    finish(page)
    assert fits(page)

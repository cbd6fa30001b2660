"""The rater's page."""

import json
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from annotate.material.wording import COMMON
from relatum_site.demo.client import wait_for
from tests.browser.actions import (
    BOUNCE,
    READING,
    button,
    finish,
    fits,
    means,
    pair_on,
    press,
    start,
)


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


def test_skips_are_made_up_for_at_the_end_and_that_survives_a_reload(site, visitor):
    campaign = site.open_campaign(12, pairs_per_rater=6, replace_skips=True)
    page = start(visitor(campaign["url"], phone=True))
    expected = {press(page, key): int(key) for key in "12345"}
    press(page, "s")
    expect(page.locator("#place")).to_have_text(f"7 of 7, {COMMON['instead']}")
    assert fits(page)
    page.reload()
    expect(page.locator("#place")).to_contain_text("7 of 7")
    press(page, "s")
    expect(page.locator("#place")).to_contain_text("8 of 8")
    expected[press(page, "6")] = 6
    finish(page)
    assert means(site, campaign) == expected


def test_a_held_key_or_a_double_tap_rates_one_pair(site, visitor):
    campaign = site.open_campaign(6)
    page = start(visitor(campaign["url"]))
    page.wait_for_timeout(READING)
    for _ in range(3):
        page.keyboard.down("7")
        page.wait_for_timeout(BOUNCE)
    page.keyboard.up("7")
    expect(page.locator("#place")).to_have_text("2 of 6")
    page.get_by_role("button", name="2", exact=True).dblclick()
    expect(page.locator("#place")).to_have_text("3 of 6")


@pytest.fixture(params=["cookies allowed", "cookies blocked"])
def tab(request, driver, tmp_path):
    """A tab in a profile with Chromium's own setting for cookies and site data."""
    blocked = request.param == "cookies blocked"
    (tmp_path / "Default").mkdir()
    setting = {"profile": {"default_content_setting_values": {"cookies": 2 if blocked else 1}}}
    (tmp_path / "Default" / "Preferences").write_text(json.dumps(setting))
    browser_type, options = driver
    with browser_type.launch_persistent_context(tmp_path, **options) as context:
        page = context.new_page()
        yield page
        can_store = "() => { try { return Boolean(localStorage); } catch { return false; } }"
        assert page.evaluate(can_store) != blocked


def test_ratings_made_offline_survive_a_reload_and_are_sent_on_return(site, tab):
    campaign = site.open_campaign(4)
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.goto(campaign["url"])
    expected = {press(start(tab), "1"): 1}
    wait_for(lambda: means(site, campaign), seconds=30)
    tab.context.set_offline(True)
    expected |= {press(tab, str(value)): value for value in (2, 3)}
    expect(tab.locator("#trouble")).to_have_text(COMMON["offline"])
    # Chromium's emulation can let a retry through while it unloads the page.
    tab.evaluate("() => { window.fetch = () => Promise.reject(new TypeError()); }")
    with pytest.raises(Error, match="DISCONNECTED"):
        tab.reload()
    assert len(means(site, campaign)) == 1
    tab.wait_for_url("chrome-error://**")
    tab.context.set_offline(False)
    with suppress(Error):  # Chromium may already be reloading by itself.
        tab.reload()
    expect(tab.locator("#place")).to_have_text("4 of 4")
    wait_for(lambda: means(site, campaign) == expected, seconds=30)
    expect(tab).to_have_url(campaign["url"])


def test_a_reload_resumes_and_shows_the_same_code(site, tab):
    campaign, page = site.open_campaign(2), tab
    page.goto(campaign["url"])
    start(page)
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
    expect(page.locator("#trouble")).to_have_text(COMMON["offline"])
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
    expect(visitor(campaign["url"]).locator("#why")).to_have_text(COMMON["held"])
    other = visitor(link)
    expect(other.locator("#place")).to_have_text("1 of 1")
    press(other, "9")
    code = finish(other)
    (rater,) = site.api.get(f"campaigns/{campaign['id']}/payments/")["results"]
    assert (rater["participant"], rater["code"]) == ("p-17", code)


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
    page.wait_for_timeout(READING)
    page.get_by_role("button", name="10", exact=True).tap()
    finish(page)
    assert fits(page)


def test_a_rater_whose_token_is_revoked_loses_nothing_and_gets_their_code(site, visitor):
    campaign = site.open_campaign(3)
    page = start(visitor(campaign["url"]))
    expected = {press(page, "1"): 1}
    wait_for(lambda: means(site, campaign), seconds=30)
    (rater,) = site.api.get(f"campaigns/{campaign['id']}/raters/")["results"]
    site.api.post(f"campaigns/{campaign['id']}/revoke-tokens/", ids=[rater["id"]])
    expected |= {press(page, str(value)): value for value in (2, 3)}
    finish(page)
    assert means(site, campaign) == expected
    expect(page.locator("[data-withdraw]:visible")).to_have_count(0)


def type_after(page, *strokes):
    """Type keys so many milliseconds apart by the events' own clock, however busy the machine."""
    page.wait_for_timeout(READING)
    page.evaluate(
        """strokes => strokes.reduce((time, [pause, key]) => {
            const event = new KeyboardEvent("keydown", { key, bubbles: true });
            Object.defineProperty(event, "timeStamp", { value: time + pause });
            document.body.dispatchEvent(event);
            return time + pause;
        }, performance.now())""",
        [list(stroke) for stroke in strokes],
    )


@pytest.mark.parametrize("pause", [80, 600])
def test_one_then_zero_is_ten_and_a_plain_one_moves_on_at_once(site, visitor, pause):
    campaign = site.open_campaign(3)
    page = start(visitor(campaign["url"]))
    expected = {pair_on(page): 10}
    type_after(page, (0, "1"), (pause, "0"))
    assert page.locator("#place").inner_text() == "2 of 3"
    expected[press(page, "1")] = 1
    assert page.locator("#place").inner_text() == "3 of 3"
    page.wait_for_timeout(800)
    expected[press(page, "0")] = 0
    finish(page)
    assert means(site, campaign) == expected


def test_no_answer_counts_for_a_pair_that_has_only_just_appeared(site, visitor):
    campaign = site.open_campaign(2)
    page = start(visitor(campaign["url"]))
    expected = {pair_on(page): 7}
    type_after(page, (0, "7"), (60, "8"), (60, "1"), (400, "0"))
    assert page.locator("#place").inner_text() == "2 of 2"
    expected[press(page, "2")] = 2
    finish(page)
    assert means(site, campaign) == expected


def test_a_second_tab_follows_the_first_and_overwrites_nothing(site, visitor):
    campaign = site.open_campaign(4)
    first = start(visitor(campaign["url"]))
    second = first.context.new_page()
    second.goto(campaign["url"])
    expected = {press(first, key): int(key) for key in "23"}
    wait_for(lambda: means(site, campaign) == expected, seconds=30)
    expect(second.locator("#place")).to_have_text("3 of 4")
    expected[press(second, "9")] = 9
    wait_for(lambda: means(site, campaign) == expected, seconds=30)
    first.reload()
    expect(first.locator("#place")).to_have_text("4 of 4")
    expected[press(first, "4")] = 4
    finish(first)
    assert means(site, campaign) == expected


def test_a_phone_has_forward_and_each_end_of_the_scale_has_its_label(site, visitor):
    page = start(visitor(site.open_campaign(3)["url"], phone=True))
    expect(button(page, "Forward")).to_be_disabled()
    press(page, "4")
    button(page, "Back").tap()
    assert fits(page)
    ten = page.get_by_role("button", name="10", exact=True).bounding_box()
    (label,) = page.locator("#rating").get_by_text("10 =").filter(visible=True).all()
    assert 0 <= label.bounding_box()["y"] - (ten["y"] + ten["height"]) < 20
    button(page, "Forward").tap()
    expect(page.locator("#place")).to_have_text("2 of 3")

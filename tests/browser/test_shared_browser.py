"""Two people take part through one browser."""

import pytest
from playwright.sync_api import expect

from annotate.material.wording import COMMON
from relatum_site.demo.client import ApiError, Client
from tests.browser.actions import BOUNCE, button, means, on, press
from tests.study import pid

HAND_OVER = "Someone else wants to take part"


def rate(page, *values):
    button(on(page, "intro"), "Start").click()
    for value in values:
        on(page, "rating").wait_for_timeout(BOUNCE)
        page.keyboard.press(str(value))


def hand_over(page):
    button(page, HAND_OVER).click()
    on(page, "handing-over").wait_for_timeout(BOUNCE)
    button(page, "Start as a new person").click()


def test_a_second_person_rates_and_cannot_reach_the_first_ones_answers(site, visitor):
    campaign = site.open_campaign(1, ratings_per_pair=3)
    page = visitor(campaign["url"], phone=True)
    expect(button(on(page, "intro"), HAND_OVER)).to_be_hidden()
    rate(page, 8)
    button(on(page, "last"), "Finish").click()
    code = on(page, "exit").locator("#code").inner_text()
    first = page.evaluate("Object.values(history.state)[0]")
    left_open = page.context.new_page()
    left_open.goto(campaign["url"])
    expect(left_open.locator("#code")).to_have_text(code)

    hand_over(page)
    for tab in (page, left_open):
        expect(button(on(tab, "intro"), "Withdraw")).to_be_hidden()
        kept = tab.evaluate("JSON.stringify([localStorage, history.state])")
        assert not any(secret in kept for secret in (code, first["token"], first["participant"]))
    with pytest.raises(ApiError, match="revoked"):
        Client(site.url, first["token"]).post("withdraw/")

    rate(page, 2)
    button(on(page, "last"), "Finish").click()
    assert on(page, "exit").locator("#code").inner_text() != code
    assert list(means(site, campaign).values()) == [5]
    button(page, "Withdraw").click()
    on(page, "leaving").wait_for_timeout(BOUNCE)
    button(page, "Delete my answers").click()
    expect(page.locator("#why")).to_have_text(COMMON["withdrawn"])
    assert list(means(site, campaign).values()) == [8]


def test_answers_that_wait_for_a_connection_are_delivered_first(site, visitor):
    campaign = site.open_campaign(2, ratings_per_pair=3)
    page = visitor(campaign["url"])
    rate(page)
    on(page, "rating").context.set_offline(True)
    press(page, "7")
    page.locator("#help").click()
    hand_over(on(page, "intro"))
    on(page, "saving").context.set_offline(False)
    expect(button(on(page, "intro"), HAND_OVER)).to_be_hidden()
    assert list(means(site, campaign).values()) == [7]


def test_a_link_with_a_participants_id_is_for_that_person_alone(site, visitor):
    campaign = site.open_campaign(1, recruiter="prolific")
    page = visitor(campaign["url"] + "?PROLIFIC_PID=" + pid("p1"))
    rate(page, 8)
    button(on(page, "last"), "Finish").click()
    expect(button(on(page, "exit"), "Withdraw")).to_be_visible()
    expect(button(page, HAND_OVER)).to_be_hidden()

"""Two presses an answer, by keyboard, mouse and touch."""

import re

import pytest
from playwright.sync_api import expect

from annotate.material.wording import fill
from relatum.judgments.best_worst.kind import BEST_WORST
from relatum.judgments.material import QUESTIONS
from tests.browser.actions import BOUNCE, button, finish, fits, means, on, start
from tests.site import running

PAIRS = [("cup", "mug"), ("cup", "tea"), ("cup", "table"), ("cup", "moon")]
PRACTICE = BEST_WORST.material(QUESTIONS["relatedness"], range(0)).practice


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with running(tmp_path_factory.mktemp("site")) as live:
        live.create_admin()
        yield live


def place_of(page, word):
    shown = page.locator("#scale .shown").all_inner_texts()
    return next(at for at, text in enumerate(shown, 1) if word in text.split())


def choice(page, place):
    page.wait_for_timeout(BOUNCE)
    return page.locator("#scale button").nth(place - 1)


def type_keys(page, *keys):
    for key in keys:
        page.wait_for_timeout(BOUNCE)
        page.keyboard.press(str(key))


def marks(page):
    return page.locator("#scale button").evaluate_all("all => all.map(one => one.dataset.end)")


def test_practice_undoing_and_going_back_by_keyboard_and_mouse(site, visitor):
    settings = {"ratings_per_pair": 1, "practice": PRACTICE, "attention_checks": 2}
    campaign = site.open_campaign(PAIRS, kind="best-worst", **settings)
    page, texts = start(on(visitor(campaign["url"]), "intro")), campaign["wording"]
    for undo in ("Backspace", "Escape", 2):
        type_keys(page, 2)
        assert marks(on(page, "rating")) == ["", "best", "", ""]
        expect(page.locator("#prompt")).to_have_text(texts["choose_worst"])
        type_keys(page, undo)
        assert marks(page) == [""] * 4
    choice(page, 3).click()
    button(page, texts["undo"]).click()
    expect(page.locator("#prompt")).to_have_text(texts["choose_best"])
    type_keys(page, place_of(page, "begin"), place_of(page, "spoon"))
    expect(page.locator("#verdict")).to_contain_text(texts["practice_right"])
    button(on(page, "rating"), "Continue").click()
    right = {"best": place_of(page, "begin"), "worst": place_of(page, "pillow")}
    type_keys(page, right["worst"], right["best"])
    expect(page.locator("#verdict")).to_contain_text(fill(texts["practice_wrong_two"], right))
    button(page, "Continue").click()

    for _ in range(3):
        if page.locator("#pair").is_visible():
            type_keys(page, *re.findall(r"\d", page.locator("#pair").inner_text()))
            continue
        best, worst = place_of(page, "mug"), place_of(page, "moon")
        type_keys(page, worst, best, "Backspace")
        assert (marks(page)[worst - 1], marks(page)[best - 1]) == ("best", "worst")
        choice(page, best).click()
        choice(page, worst).click()
    finish(page)
    expect(page.locator("#why")).to_have_text(texts["completed"])
    assert list(means(site, campaign).values()) == [1, 0.5, 0.5, 0]


@pytest.mark.parametrize("repeats", [0, 40])
def test_on_a_phone_from_right_to_left(site, visitor, repeats):
    pairs = [
        (f"{'משפט ארוך מאוד ' * repeats}{a}", f"{'ועוד משפט ' * repeats}{b}") for a, b in PAIRS
    ]
    campaign = site.open_campaign(pairs, kind="best-worst", ratings_per_pair=1, language="he")
    page = on(start(visitor(campaign["url"], phone=True)), "rating")
    assert fits(page, across_only=bool(repeats))
    choice(page, place_of(page, "mug")).tap()
    page.locator("#scale button").last.scroll_into_view_if_needed()
    expect(page.locator("#undo")).to_be_in_viewport()
    choice(on(page, "rating"), place_of(page, "moon")).tap()
    page.wait_for_timeout(BOUNCE)
    finish(page)
    assert list(means(site, campaign).values()) == [1, 0.5, 0.5, 0]

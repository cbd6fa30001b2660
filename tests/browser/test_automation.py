"""What the rater's page reports of its browser."""

from tests.browser.actions import BOUNCE, READING, finish, press, start

HIDE = "Object.defineProperty(Navigator.prototype, 'webdriver', { get: () => false })"


def by_keyboard(page):
    page.wait_for_timeout(BOUNCE - READING)
    press(page, "7")


def by_assistive_technology(page):
    """Only the trusted click gets through, as from a screen reader or a switch."""
    page.wait_for_timeout(BOUNCE)
    page.locator("#scale button").nth(3).click()


def by_script(page):
    page.wait_for_timeout(BOUNCE)
    page.evaluate("document.querySelector('#scale button').click()")


def test_real_input_of_any_kind_counts_and_survives_a_reload(site, visitor):
    campaign = site.open_campaign(2)
    mute = "for (const t of ['pointerdown', 'keydown']) addEventListener(t, e => e.stopImmediatePropagation(), true)"  # noqa: E501
    for answer, scripts in (
        (by_keyboard, [HIDE]),
        (by_assistive_technology, [HIDE, mute]),
        (by_script, [HIDE]),
        (by_keyboard, []),
    ):
        page = visitor(campaign["url"])
        for script in scripts:
            page.add_init_script(script)
        page.reload()
        start(page)
        answer(page)
        answer(page)
        page.reload()
        finish(page)
    raters = site.api.get(f"campaigns/{campaign['id']}/raters/")["results"]
    assert [(r["browser"]["automated"], r["browser"]["real_input"]) for r in raters] == [
        (False, True),
        (False, True),
        (False, False),
        (True, True),
    ]
    assert [len(rater["flags"]) for rater in raters] == [0, 0, 1, 1]

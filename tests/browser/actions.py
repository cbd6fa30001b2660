from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Page, expect

from tests.site import EMAIL, PASSWORD

BOUNCE = 400  # Just past the time in which the page takes a repeated answer for a slip.
READING = 320  # Just past the time for which a pair that has appeared takes no answer.
GRAVE = ("serious", "critical")
_checked = set()


def button(page, name):
    return page.get_by_role("button", name=name).filter(visible=True)


def click(page, name):
    link = page.get_by_role("link", name=name, exact=True)
    page.get_by_role("button", name=name, exact=True).or_(link).first.click()


def sign_in(page):
    page.get_by_label("Email").fill(EMAIL)
    page.get_by_label("Password").fill(PASSWORD)
    click(page, "Sign in")


def start(page):
    button(page, "Start").click()
    expect(page.locator("#place")).to_contain_text("1 of")
    return page


def pair_on(page):
    return tuple(sorted(page.locator("#pair bdi").all_inner_texts()))


def press(page, key):
    """Read the pair, and answer by a key. Return the pair."""
    page.wait_for_timeout(READING)
    pair = pair_on(page)
    page.keyboard.press(key)
    return pair


def finish(page):
    button(page, "Finish").click()
    expect(page.locator("#code")).to_be_visible()
    return page.locator("#code").inner_text()


def fits(page, *, across_only=False):
    width, height = page.evaluate(
        "(r => [r.scrollWidth, r.scrollHeight])(document.documentElement)"
    )
    size = page.viewport_size
    return width <= size["width"] and (across_only or height <= size["height"])


def grave_violations(page: Page) -> list[tuple[str, str]]:
    found = Axe().run(page).response["violations"]
    return [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in GRAVE]


def on(page, screen):
    """Wait for one of the rater's screens, and check it with axe and against the screen's width."""
    expect(page.locator(f"section#{screen}")).to_be_visible()
    look = page.evaluate("[innerWidth, getComputedStyle(document.body).color]")
    seen = (page.locator(f"section#{screen}").inner_html(), *look)
    if seen not in _checked:
        assert grave_violations(page) == []
        _checked.add(seen)
    assert fits(page, across_only=True)
    return page


def means(site, campaign):
    pairs = site.api.get(f"campaigns/{campaign['id']}/agreement/")["pairs"]
    return {(pair["word1"], pair["word2"]): pair["mean"] for pair in pairs if pair["n"]}

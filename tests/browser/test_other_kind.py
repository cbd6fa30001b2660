"""The rater's page takes its widget from the kind of judgment, here one that needs two presses."""

import pytest

from relatum.judgments.material import QUESTIONS, as_entry
from tests.browser.actions import BOUNCE, button, finish, means, on
from tests.data import ROOT
from tests.site import running

PAIRS = [("cup", "mug"), ("cup", "tea"), ("cup", "moon")]
PRACTICE = [entry[:2] for entry in QUESTIONS["relatedness"].examples]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    settings = {"DJANGO_SETTINGS_MODULE": "tests.toy.settings", "PYTHONPATH": str(ROOT)}
    with running(tmp_path_factory.mktemp("site"), **settings) as live:
        live.create_admin()
        yield live


def rank(page, pairs):
    """Tap the closest pair, and type the number of the furthest."""
    page.wait_for_timeout(BOUNCE)
    shown = page.locator("#scale button").all_inner_texts()
    closest, furthest = (next(at for at in range(3) if pairs[x][1] in shown[at]) for x in (0, -1))
    page.locator("#scale button").nth(closest).click()
    page.keyboard.press(str(furthest + 1))


def test_ranking_three_pairs(site, visitor):
    practice = [as_entry([word for pair in PRACTICE for word in pair])]
    campaign = site.open_campaign(PAIRS, kind="ranking", ratings_per_pair=3, practice=practice)
    page = on(visitor(campaign["url"]), "intro")
    button(page, "Start").click()
    rank(on(page, "rating"), PRACTICE)
    assert page.locator("#verdict").inner_text().strip() == campaign["wording"]["practice_right"]
    button(page, "Continue").click()
    for _ in range(3):
        rank(page, PAIRS)
    finish(page)
    assert list(means(site, campaign).values()) == [1, 0.5, 0]

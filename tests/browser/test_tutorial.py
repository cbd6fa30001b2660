"""The steps of docs/tutorial.md. With RELATUM_TEST_PICTURES set, its pictures are taken anew."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import Page, expect
from scipy.stats import spearmanr

import relatum
from relatum.ratings.simulate import SimulatedRater
from tests.browser.actions import BOUNCE, fits, grave_violations, pair_on
from tests.data import ROOT, real
from tests.site import EMAIL, PASSWORD, LiveSite, running

TUTORIAL = ROOT / "docs" / "tutorial.md"
DESK = {"width": 1160, "height": 700}
PAIRS = 40

Ratings = dict[tuple[str, ...], list[int]]


@pytest.fixture(scope="module")
def site(tmp_path_factory: pytest.TempPathFactory) -> Iterator[LiveSite]:
    """A site that has no account yet."""
    real("nltk_data")
    with running(tmp_path_factory.mktemp("tutorial")) as live:
        yield live


@dataclass
class Reader:
    """Follows the tutorial, and notes what to compare with its text."""

    page: Page
    pressed: list[str] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)

    def press(self, name: str, page: Page | None = None) -> None:
        page = page or self.page
        # A step's link has its number in front, and a download's has what it holds.
        named = re.compile(rf"^(\d |Benchmark as )?{re.escape(name)}$")
        link = page.get_by_role("link", name=named)
        page.get_by_role("button", name=named).or_(link).first.click()
        self.pressed.append(name)

    def picture(self, name: str, down_to: str, page: Page | None = None) -> None:
        """From the top of the content to the foot of an element."""
        page = page or self.page
        self.pictures.append(f"images/{name}.png")
        if not os.environ.get("RELATUM_TEST_PICTURES"):
            return
        page.wait_for_load_state()
        page.mouse.move(0, 0)
        page.evaluate("document.activeElement.blur(), scrollTo(0, 0)")
        main, last = (page.locator(part).first.bounding_box() for part in ("main", down_to))
        height = last["y"] + last["height"] + 12 - main["y"]
        shot = page.screenshot(full_page=True, caret="initial", clip={**main, "height": height})
        small = Image.open(BytesIO(shot)).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
        small.save(TUTORIAL.parent / self.pictures[-1], optimize=True)


def import_folksonomy(reader: Reader, posts: Path) -> None:
    page = reader.page
    page.get_by_label("Name").fill("Admin")
    page.get_by_label("Email").fill(EMAIL)
    page.get_by_label("Password").fill(PASSWORD)
    reader.press("Create account")
    page.get_by_label("Project name").fill("Beer tags")
    reader.press("Create project")
    reader.press("Upload a folksonomy")
    page.get_by_label("Tag assignments").set_input_files(
        {"name": "Posts.xml", "mimeType": "text/xml", "buffer": posts.read_bytes()}
    )
    reader.press("Upload and preview")
    reader.press("Import")
    for row, count in (("Users", "325"), ("Tags", "155"), ("Resources", "659")):
        expect(page.get_by_role("row", name=row)).to_contain_text(count)
    expect(page.locator("summary")).to_contain_text("the post has no tags")
    expect(page.locator(".chart img")).to_have_js_property("complete", True)
    assert page.locator(".chart img").evaluate("image => image.naturalWidth") > 0
    reader.picture("folksonomy", ".columns")


def choose_pairs(reader: Reader) -> None:
    page = reader.page
    reader.press("Pick a vocabulary")
    expect(page.locator("#chosen h2")).to_have_text("0 words chosen")
    while page.get_by_text("WordNet is being prepared").count():
        page.wait_for_timeout(1000)
        page.reload()
    reader.press("Suggest words")
    expect(page.locator("#chosen h2")).to_have_text("91 words chosen")
    reader.picture("vocabulary", "tbody tr:nth-child(8)")
    page.get_by_label("Search").fill("ipa")
    reader.press("Find")
    page.wait_for_url(re.compile("q=ipa"))
    page.get_by_role("checkbox", name="ipa", exact=True).uncheck()
    expect(page.locator("#chosen h2")).to_have_text("90 words chosen")

    reader.press("Generate pairs")
    expect(page.get_by_role("checkbox")).to_have_count(6)
    page.get_by_label("Pairs", exact=True).fill(str(PAIRS))
    reader.press("Generate")
    expect(page.locator("tbody tr")).to_have_count(PAIRS)
    page.wait_for_load_state()
    reader.picture("pairs", "aside")
    page.locator("tbody button").last.click()
    expect(page.locator("tbody tr")).to_have_count(PAIRS - 1)
    page.get_by_label("First word").fill("porter")
    page.get_by_label("Second word").fill("stout")
    reader.press("Add pair")
    expect(page.locator("tbody tr")).to_have_count(PAIRS)


def launch(reader: Reader) -> str:
    page = reader.page
    reader.press("Set up a campaign")
    page.get_by_label("Ratings per pair").fill("3")
    page.get_by_text("More", exact=True).click()
    page.get_by_label("Simulated").check()
    reader.press("Save and review")
    expect(page.locator("#places")).to_have_text("3")
    reader.press("Preview as a rater")
    reader.press("Start")
    expect(page.locator("#place")).to_have_text(f"1 of {PAIRS}")
    page.keyboard.press("5")
    expect(page.locator("#place")).to_have_text(f"2 of {PAIRS}")
    reader.press("Leave")
    reader.press("Launch")
    link = page.get_by_label("The link for raters").input_value()
    reader.press("Dashboard")
    expect(page.get_by_role("heading", name="0 of 120 ratings")).to_be_visible()
    return link


def rate(reader: Reader, rater: Page, guide: relatum.Measure, given: Ratings, seed: int) -> None:
    """The simulated raters follow a measure, so that there is an order to find."""
    simulated, last = SimulatedRater.draw([0, seed]), None
    reader.press("Start", rater)
    for at in range(1, PAIRS + 1):
        expect(rater.locator("#place")).to_have_text(f"{at} of {PAIRS}")
        if (seed, at) == (0, 4):
            reader.picture("rating", ".keys", rater)
        pair = pair_on(rater)
        value = simulated.rate(10 * guide.score([pair])[0])
        if value == last:
            rater.wait_for_timeout(BOUNCE)
        if rater.evaluate("navigator.maxTouchPoints"):
            rater.locator(f"#scale [data-value='{value}']").tap()
        else:
            rater.keyboard.press("t" if value == 10 else str(value))
        given.setdefault(pair, []).append(last := value)
    reader.press("Finish", rater)
    expect(rater.locator("#code")).to_be_visible()


def read_results(reader: Reader, guide: relatum.Measure, given: Ratings) -> None:
    page = reader.page
    means = {pair: sum(values) / 3 for pair, values in given.items()}
    expect(page.get_by_role("link", name="See the leaderboard")).to_be_visible()
    expect(page.locator(".histogram")).to_have_count(PAIRS)
    expect(page.get_by_role("heading", name="Is it enough?")).to_be_visible()
    assert float(page.locator(".statistics .value").first.inner_text()) > 0.5
    reader.picture("agreement", ".statistics")

    reader.press("See the leaderboard")
    expect(page.locator(".leaderboard strong")).to_have_count(6)
    expect(page.get_by_text("Simulated raters.")).to_be_visible()
    reader.picture("leaderboard", "form .actions")
    for name in ("path", "jiang-conrath"):
        page.get_by_label(f"Rank {name}").uncheck()
    reader.press("Rank the ticked measures")
    expect(page.get_by_role("heading", name=f"On all {PAIRS} pairs")).to_be_visible()
    expected = spearmanr(guide.score(list(means)), list(means.values())).statistic
    expect(page.locator(".leaderboard strong").first).to_have_text(f"{expected:.3f}")

    reader.press("Register a measure")
    page.wait_for_load_state()
    with page.expect_response(re.compile("kind=npmi")):
        page.get_by_label("Kind").select_option("npmi")
    reader.press("Register")
    expect(page.get_by_role("button", name="Remove npmi")).to_be_visible()
    reader.press("Leaderboard")
    expect(page.locator(".leaderboard strong")).to_have_count(7)
    reader.press("Benchmark")
    with page.expect_download() as download:
        reader.press("TSV")
    frozen = relatum.read_benchmark(download.value.path())
    scores = dict(zip((pair.key for pair in frozen.pairs), frozen.scores, strict=True))
    assert scores == pytest.approx(means, abs=1e-4)


def test_the_tutorial(site: LiveSite, visitor: Callable[..., Page]) -> None:
    posts = real("folksonomies/stackexchange/beer-Posts.xml")
    guide, given = relatum.make_measure("tag-cosine", relatum.read_folksonomy(posts)), {}
    page, visited = visitor(site.setup_link, viewport=DESK), set()
    page.on("load", lambda: visited.add(page.url.partition("?")[0]))
    reader = Reader(page)

    import_folksonomy(reader, posts)
    choose_pairs(reader)
    link = launch(reader)
    small = {"viewport": {"width": 640, "height": 480}}
    for seed, device in enumerate([small, {"phone": True}, {}]):
        rate(reader, visitor(link, **device), guide, given, seed)
        expect(page.get_by_role("heading", name=f"{PAIRS * (seed + 1)} of 120")).to_be_visible()
    read_results(reader, guide, given)

    text = TUTORIAL.read_text()
    assert re.findall(r"\*\*(.+?)\*\*", text) == list(dict.fromkeys(reader.pressed))
    assert re.findall(r"\]\((images/.+?)\)", text) == reader.pictures
    assert all((TUTORIAL.parent / name).stat().st_size < 80_000 for name in reader.pictures)

    page.set_viewport_size({"width": 360, "height": 640})
    page.emulate_media(color_scheme="dark")
    for url in sorted(visited):
        assert page.goto(url).ok, url
        assert fits(page, across_only=True), url
        assert grave_violations(page) == [], url

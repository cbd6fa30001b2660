"""The steps of docs/tutorial.md. With RELATUM_TEST_PICTURES set, its pictures are taken anew."""

import json
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import Page, expect

import relatum
from relatum.judgments.ratings.simulate import SimulatedRater
from tests.browser.actions import BOUNCE, fits, grave_violations, pair_on, press
from tests.data import ROOT, file_of, real
from tests.site import EMAIL, PASSWORD, LiveSite, command, running

TUTORIAL = ROOT / "docs" / "tutorial.md"
DESK = {"width": 1160, "height": 700}
PAIRS, BATCH = 520, 50

Ratings = dict[tuple[int, str, str], int]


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
        page.wait_for_function(
            "() => [...document.images].every(i => i.complete || !i.checkVisibility())"
        )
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
    page.get_by_label("Project name").fill("Open Data tags")
    expect(page.get_by_role("radio", name="Choose a measure")).to_be_checked()
    reader.press("Create project")
    reader.press("Change the plan")
    page.get_by_label("Plan from").select_option("budget")
    page.get_by_label("Budget, with fees").fill("78")
    expect(page.locator("#plan .answer")).to_have_text("1,040 pairs, with 5 ratings each")
    page.get_by_label("Budget, with fees").fill("39")
    expect(page.locator("#plan .answer")).to_have_text("520 pairs, with 5 ratings each")
    reader.picture("planner", "#plan .chart img")
    reader.press("Use this plan")

    reader.press("Upload a folksonomy")
    page.get_by_label("Tag assignments").set_input_files(
        {"name": "Posts.csv", "mimeType": "text/csv", "buffer": posts.read_bytes()}
    )
    reader.press("Upload and preview")
    reader.press("Import")
    for row, count in (("Users", "2,325"), ("Tags", "281"), ("Resources", "3,678")):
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
    expect(page.locator("#chosen h2")).to_have_text("207 words chosen")
    reader.picture("vocabulary", "tbody tr:nth-child(8)")
    page.get_by_text("Left out, and why", exact=True).click()
    expect(page.locator("#left-out")).to_contain_text("data-request")
    page.get_by_role("button", name="Put back uk").click()
    expect(page.locator("#chosen h2")).to_have_text("208 words chosen")
    expect(page.locator("#left-out")).to_have_attribute("open", "")
    page.get_by_role("searchbox").fill("openfda")
    reader.press("Find")
    page.wait_for_url(re.compile("q=openfda"))
    page.get_by_role("checkbox", name="openfda", exact=True).uncheck()
    expect(page.locator("#chosen h2")).to_have_text("207 words chosen")

    reader.press("Generate pairs")
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(6)
    reader.press("Generate")
    expect(page.locator(".lead")).to_contain_text(f"{PAIRS} pairs of 207 words")
    page.wait_for_load_state()
    reader.picture("pairs", "aside")
    page.locator("tbody button").last.click()
    expect(page.locator(".lead")).to_contain_text(f"{PAIRS - 1} pairs")
    page.get_by_label("First word").fill("weather")
    page.get_by_label("Second word").fill("forecast")
    reader.press("Add pair")
    expect(page.locator(".lead")).to_contain_text(f"{PAIRS} pairs")


def launch(reader: Reader) -> str:
    page = reader.page
    reader.press("Set up a campaign")
    expect(page.get_by_label("Ratings per pair")).to_have_value("5")
    page.get_by_text("More", exact=True).click()
    page.get_by_label("Simulated").check()
    reader.press("Save and review")
    expect(page.locator("#places")).to_have_text("52")
    reader.press("Preview as a rater")
    reader.press("Start")
    expect(page.locator("#place")).to_have_text(f"1 of {BATCH}")
    press(page, "5")
    expect(page.locator("#place")).to_have_text(f"2 of {BATCH}")
    reader.press("Leave")
    reader.press("Launch")
    link = page.get_by_label("The link for raters").input_value()
    reader.press("Dashboard")
    expect(page.get_by_role("heading", name="0 of 2,600 ratings")).to_be_visible()
    return link


def rate(reader: Reader, rater: Page, guide: relatum.Measure, given: Ratings, seed: int) -> None:
    """The simulated raters follow a measure, so that there is an order to find."""
    simulated, last = SimulatedRater.draw([0, seed]), None
    reader.press("Start", rater)
    for at in range(1, BATCH + 1):
        expect(rater.locator("#place")).to_have_text(f"{at} of {BATCH}")
        if (seed, at) == (0, 4):
            reader.picture("rating", ".keys", rater)
        pair = pair_on(rater)
        value = simulated.rate(10 * np.nan_to_num(guide.score([pair])[0]))
        # A quick 0 after a 1 would make a 10.
        rater.wait_for_timeout(2 * BOUNCE if (last, value) == (1, 0) else BOUNCE)
        if rater.evaluate("navigator.maxTouchPoints"):
            rater.locator(f"#scale [data-value='{value}']").tap()
        else:
            rater.keyboard.press("t" if value == 10 else str(value))
        given[seed, *pair] = last = value
    reader.press("Finish", rater)
    expect(rater.locator("#code")).to_be_visible()


def read_results(reader: Reader, folksonomy: relatum.Folksonomy, given: Ratings) -> None:
    page = reader.page
    expect(page.get_by_role("link", name="See the results")).to_be_visible()
    expect(page.locator("#outlook .answer")).to_have_text("Yes")
    reader.picture("agreement", ".folds")

    reader.press("See the results")
    statement = r"^(Use .+; it leads by|.+ are so close that|Undecided between .+ should decide it)"
    expect(page.locator("#verdict")).to_have_text(re.compile(statement))
    expect(page.get_by_text("Simulated raters.")).to_be_visible()
    expect(page.locator("#all-pairs strong")).to_have_count(6)
    reader.picture("results", ".chart img")

    reader.press("Register a measure")
    page.wait_for_load_state()
    with page.expect_response(re.compile("kind=npmi")):
        page.get_by_label("Kind").select_option("npmi")
    reader.press("Register")
    expect(page.get_by_role("button", name="Remove npmi")).to_be_visible()
    reader.press("Results")
    expect(page.locator("#all-pairs strong")).to_have_count(7)
    expect(page.locator("[data-code=predicts_tags]")).to_be_visible()  # Until then, it may reload.
    shown = page.locator("#verdict").inner_text()

    reader.press("Share")
    with page.expect_download() as download:
        reader.press("Download the bundle")
    bundle = zipfile.ZipFile(download.value.path())
    files = {name.partition("/")[2]: bundle.read(name) for name in bundle.namelist()}
    ratings = relatum.read_ratings(file_of(files["ratings.csv"], "ratings.csv"))
    assert (len(ratings.raters), set(ratings.counts)) == (52, {5})
    stored = {(*ratings.pairs[p].key, x) for p, x in zip(ratings.pair, ratings.value, strict=True)}
    assert {(*pair, value) for (_, *pair), value in given.items()} <= stored

    verdict, means = json.loads(files["verdict.json"]), relatum.Benchmark.of_ratings(ratings)
    assert all(name in shown for name in verdict["contenders"])
    expected = relatum.evaluate(relatum.make_measure("npmi", folksonomy), means).spearman_all
    found = {one["measure"]: one["spearman_all"] for one in verdict["standings"]}
    assert found["npmi"] == pytest.approx(expected.value)


def test_the_tutorial(site: LiveSite, visitor: Callable[..., Page]) -> None:
    posts = real("folksonomies/stackexchange/opendata-Posts.csv")
    folksonomy, given = relatum.read_folksonomy(posts), {}
    guide = relatum.make_measure("tag-cosine", folksonomy)
    page, visited = visitor(site.setup_link, viewport=DESK), set()
    page.on("load", lambda: visited.add(page.url.partition("?")[0]))
    reader = Reader(page)

    import_folksonomy(reader, posts)
    choose_pairs(reader)
    link = launch(reader)
    for seed, device in enumerate([{"viewport": {"width": 640, "height": 480}}, {"phone": True}]):
        rate(reader, visitor(link, **device), guide, given, seed)
        expect(page.get_by_role("heading", name=f"{BATCH * (seed + 1)} of 2,600")).to_be_visible()
    expect(page.locator("#outlook .answer")).to_have_attribute("data-code", "unclear")
    done = command("campaign", "simulate", link, environment=site.environment)
    assert (done.returncode, done.stderr) == (0, "")
    read_results(reader, folksonomy, given)

    text = TUTORIAL.read_text()
    assert re.findall(r"\*\*(.+?)\*\*", text) == list(dict.fromkeys(reader.pressed))
    assert re.findall(r"\]\((images/.+?)\)", text) == reader.pictures
    assert all((TUTORIAL.parent / name).stat().st_size < 80_000 for name in reader.pictures)

    page.set_viewport_size({"width": 360, "height": 640})
    page.emulate_media(color_scheme="dark")
    for url in sorted(visited):
        assert page.goto(url).ok, url
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert fits(page, across_only=True), url
        assert grave_violations(page) == [], url

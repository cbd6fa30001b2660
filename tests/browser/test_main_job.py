"""The seven steps on Last.fm, with nothing but a browser."""

import re

from playwright.sync_api import expect
from scipy.stats import spearmanr

import relatum
from tests.browser.actions import button, click, finish, fits, pair_on, start
from tests.data import lastfm_files, real
from tests.site import EMAIL, PASSWORD


def test_from_a_folksonomy_to_a_leaderboard(site, visitor, lastfm):
    real("nltk_data")
    assignments, tags = lastfm_files()
    page, visited = visitor(site.url), set()
    page.on("load", lambda: visited.add(page.url))

    page.get_by_label("Email").fill(EMAIL)
    page.get_by_label("Password").fill(PASSWORD)
    click(page, "Sign in")
    page.get_by_label("Project name").fill("Music tags")
    click(page, "Create project")

    click(page, "Upload a folksonomy")
    page.get_by_label("Tag assignments").set_input_files(assignments)
    page.get_by_label("Tag names").set_input_files(tags)
    click(page, "Upload and preview")
    expect(page.get_by_label("Resource", exact=True).locator(":checked")).to_have_text("artistID")
    click(page, "Import")
    expect(page.get_by_role("row", name="Assignments")).to_contain_text("186,479")
    expect(page.locator(".chart img")).to_have_js_property("complete", True)
    assert page.locator(".chart img").evaluate("image => image.naturalWidth") > 0

    click(page, "Measures")
    expect(page.get_by_role("button", name="Remove jiang-conrath")).to_be_visible()
    click(page, "1 Folksonomy")
    click(page, "Pick a vocabulary")
    click(page, "Suggest words")
    expect(page.locator("#chosen h2")).to_have_text("122 words chosen")
    page.get_by_label("Search").fill("violin")
    click(page, "Find")
    expect(page.get_by_role("row", name=re.compile(r"^violin \d"))).to_contain_text("yes")
    page.get_by_role("checkbox", name="violin", exact=True).check()
    expect(page.locator("#chosen h2")).to_have_text("123 words chosen")

    click(page, "Generate pairs")
    click(page, "Generate")
    expect(page.locator("tbody tr")).to_have_count(100)
    page.locator("tbody button").last.click()
    expect(page.locator("tbody tr")).to_have_count(99)
    page.get_by_label("First word").fill("cello")
    page.get_by_label("Second word").fill("violin")
    click(page, "Add pair")
    expect(page.locator("tbody tr")).to_have_count(100)

    click(page, "Set up a campaign")
    expect(page.get_by_label("Ratings per pair")).to_have_value("26")
    page.get_by_label("Ratings per pair").fill("2")
    page.get_by_label("Pairs per rater").fill("100")
    click(page, "Save and review")
    click(page, "Preview as a rater")
    start(page).keyboard.press("5")
    expect(page.locator("#place")).to_have_text("2 of 100")
    click(page, "Leave")
    click(page, "Launch")
    link = page.get_by_label("The link for raters").input_value()
    click(page, "Pause")
    expect(visitor(link).locator("#why")).to_contain_text("paused")
    click(page, "Resume")
    click(page, "Dashboard")
    expect(page.get_by_role("heading", name="0 of 200 ratings")).to_be_visible()

    # Both scripted raters follow a measure, so that there is an order to find.
    guide, given = relatum.make_measure("resource-cosine", lastfm), {}

    def rate(rater, choose):
        last = None
        for _ in range(100):
            pair = pair_on(rater)
            value = min(int(12 * guide.score([pair])[0] ** 0.5), 10)
            value = abs(value - 1) if value == last else value  # The same again would be a bounce.
            given.setdefault(pair, []).append(last := value)
            choose(value)
        return finish(rater)

    typist = start(visitor(link))
    first = rate(typist, lambda value: typist.keyboard.press("t" if value == 10 else str(value)))
    expect(page.get_by_role("heading", name="100 of 200 ratings")).to_be_visible()
    phone = start(visitor(link, phone=True))
    places = [point.bounding_box() for point in phone.locator("#scale button").all()]
    second = rate(phone, lambda v: phone.touchscreen.tap(places[v]["x"] + 20, places[v]["y"] + 20))
    assert first != second

    expect(page.get_by_role("link", name="See the leaderboard")).to_be_visible()
    assert float(page.locator("#alpha_interval .value").inner_text()) > 0.9
    expect(page.locator(".histogram")).to_have_count(100)
    click(page, "See the leaderboard")
    expect(page.locator(".leaderboard strong")).to_have_count(6)
    means = {pair: sum(values) / 2 for pair, values in given.items()}
    expected = spearmanr(guide.score(list(means)), list(means.values())).statistic
    expect(page.get_by_role("row", name="Rank resource-cosine")).to_contain_text(f"{expected:.3f}")

    click(page, "Register a measure")
    page.get_by_label("Kind").select_option("path")
    page.get_by_label("Senses").select_option("first")
    button(page, "Register").click()
    click(page, "7 Leaderboard")
    expect(page.locator(".leaderboard strong")).to_have_count(7)
    click(page, "6 Benchmark")
    with page.expect_download() as download:
        click(page, "Benchmark as TSV")
    frozen = relatum.read_benchmark(download.value.path())
    assert dict(zip((pair.key for pair in frozen.pairs), frozen.scores, strict=True)) == means

    click(page, "7 Leaderboard")
    for box in page.get_by_label(re.compile("Rank (path|jiang)")).all():
        box.uncheck()
    click(page, "Rank the ticked measures")
    expect(page.get_by_role("heading", name="On the 100 of 100 pairs")).to_be_visible()

    page.set_viewport_size({"width": 360, "height": 640})
    for url in sorted(visited):
        page.goto(url)
        assert fits(page, across_only=True), url

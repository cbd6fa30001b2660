"""From an empty project to results on a published benchmark, a look-up and the study."""

import re

from playwright.sync_api import expect

from tests.browser.actions import click, fits, sign_in
from tests.data import real
from tests.study import FOLKSONOMY


def test_other_sources_and_the_study(site, visitor, tmp_path):
    real("nltk_data")
    page = visitor(site.url, phone=True)
    page.on("load", lambda: visited.add(page.url))
    visited = set()
    sign_in(page)
    page.get_by_label("Project name").fill("Published data")
    click(page, "Create project")
    click(page, "Import a benchmark")
    page.get_by_label("File").set_input_files(real("benchmarks/EN-RG-65.txt"))
    click(page, "Upload and preview")
    click(page, "Import")
    expect(page.locator("h1")).to_have_text("RG65")

    for tab, file in (
        ("Taxonomy", "taxonomies/DO_cancer_slim.obo"),
        ("Word vectors", "vectors/glove50_4k.txt"),
    ):
        click(page, "Measures")
        click(page, "Add a source")
        click(page, tab)
        page.get_by_label("File").set_input_files(real(file))
        click(page, "Add")
        expect(page.get_by_text("A sample of what was read")).to_be_visible()
    click(page, "Measures")
    page.get_by_label("Measures on WordNet").get_by_role("button", name="Add 8 more").click()
    page.get_by_label("Steps").get_by_role("link", name="Results").click()
    expect(page.locator("#verdict")).to_have_text(re.compile("^(Use|Undecided between) |so close"))
    page.get_by_text("Every benchmark in the project").click()
    expect(page.get_by_role("row", name="sanchez WordNet")).to_contain_text("0.783")

    click(page, "Look up")
    page.get_by_label("A word").fill("cushion")
    page.get_by_label("Another").fill("pillow")
    page.get_by_role("button", name="Look up").click()
    expect(page.get_by_role("row", name=re.compile("^sanchez"))).to_contain_text("0.830")
    expect(page.get_by_role("row", name="shock absorber")).to_be_visible()

    (tmp_path / "tags.csv").write_text(FOLKSONOMY)
    click(page, "Analysis")
    click(page, "Upload one")
    page.get_by_label("Tag assignments").set_input_files(tmp_path / "tags.csv")
    click(page, "Upload and preview")
    click(page, "Import")
    click(page, "Run the Bib100 analysis")
    expect(page.get_by_label("Table 5", exact=True)).to_contain_text("0.781")
    with page.expect_download() as download:
        click(page, "Download as HTML")
    assert "Grounding in WordNet" in download.value.path().read_text()
    for address in list(visited):
        page.goto(address)
        assert fits(page, across_only=True), address

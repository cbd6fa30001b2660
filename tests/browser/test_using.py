"""From an admin's offer of models to a blend, synonyms, suggested tags and merged duplicates."""

import re

from playwright.sync_api import expect

from tests.browser.actions import click, fits, grave_violations, sign_in
from tests.data import file_of
from tests.evaluation.test_using import TAGS, TEXT
from tests.models import tiny_model


def look(page):
    assert fits(page, across_only=True), page.url
    assert grave_violations(page) == []


def test_models_a_blend_and_using_the_winner(site, visitor, stand_in, tmp_path):
    stand_in.rate = lambda question: question[2]
    api, project = site.api, site.api.post("projects/", name="Using")["id"]
    upload = api.upload(project, file_of(TEXT + "u1,a-0,r1\n", "tags.csv"))
    source = api.post("sources/", upload=upload)["id"]
    rows = (f"{a},{b},{8 * (a[0] == b[0]) + int(b[1]) % 3}\n" for a in TAGS for b in TAGS if a < b)
    api.post("benchmarks/", upload=api.upload(project, file_of("".join(rows), "pairs.csv")))
    models, results = (f"{site.url}/projects/{project}/{p}/" for p in ("models/new", "results"))
    page = visitor(models, phone=True)
    sign_in(page)

    click(page, "offer a model")
    page.get_by_label("Name").fill(tiny_model(tmp_path / "tiny"))
    click(page, "Save")
    page.goto(models)
    click(page, "register a model server")
    for label, text in [("Name", "Lab"), ("Address", stand_in.address), ("Chat models", "chatty")]:
        page.get_by_label(label).fill(text)
    click(page, "Save")
    page.goto(models)
    look(page)
    click(page, "Add")
    expect(page.get_by_role("heading", name="Its measures")).to_be_visible()
    page.goto(models)
    page.get_by_label("chatty").check()
    click(page, "Add")
    expect(page.locator("#verdict")).to_be_visible()
    expect(page.locator("[data-code=predicts_tags]")).to_be_visible()
    assert not stand_in.requests
    click(page, "Make 153 calls")
    expect(page.locator("#all-pairs")).to_contain_text("chatty (model-labelled)")
    assert len(stand_in.requests) == 153

    page.get_by_text("Blend the measures").click()
    page.get_by_role("button", name="Fit a blend").click()
    expect(page.locator("#all-pairs")).to_contain_text("blend")
    for fold in ("Both questions", "The blend and its weights"):
        page.get_by_text(fold).click()
    look(page)
    page.get_by_role("link", name=re.compile("^Use ")).click()
    click(page, "Make the list")
    with page.expect_download() as download:
        click(page, "Download synonyms")
    assert re.search(r"^a0 => a0(, a\d){5}", download.value.path().read_text(), re.M)
    look(page)

    page.goto(results)
    click(page, "Try it on your own tags")
    page.get_by_label("A post's tags").fill("c1, c2")
    click(page, "Suggest")
    expect(page.locator("[data-code=suggestions] li").first).to_contain_text("c")
    page.get_by_text("All results in numbers").click()
    look(page)
    page.goto(f"{site.url}/folksonomies/{source}/")
    click(page, "Find duplicate tags")
    look(page)
    click(page, "Merge the ticked tags")
    expect(page.get_by_role("row", name="Tags")).to_contain_text("18")

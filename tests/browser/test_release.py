"""From raters' comments, through their review, to a file; and from a table to its chart."""

from pathlib import Path

from playwright.sync_api import expect

from relatum_site.demo.client import Client
from tests.browser.actions import click, fits, sign_in
from tests.data import real

COMMENTS = ["As a midwife in Leeds, I found it hard.", "Fine. Write to anna@example.org"]


def test_comments_and_a_table_are_released(site, visitor, tmp_path):
    real("nltk_data")
    campaign = site.open_campaign(2, ratings_per_pair=2, ask_comment=True)
    for at, comment in enumerate(COMMENTS):
        joined = Client(site.url).post("join/", code=campaign["code"], participant=f"p{at}")
        rater = Client(site.url, joined["token"])
        for item in joined["items"]:
            rater.post("ratings/", item=item["id"], value=5)
        rater.post("finish/", comment=comment)
    (wordnet,) = site.api.get(f"sources/?project={campaign['project']}")["results"]
    site.api.wait_for_job(wordnet["job"])
    releases = f"{site.url}/projects/{campaign['project']}/releases/"
    page = visitor(releases, phone=True)
    sign_in(page)

    click(page, "Comments")
    page.get_by_label("Sensitive terms").fill("midwife")
    click(page, "Start")
    expect(page.locator("mark", has_text="Leeds")).to_be_visible()
    assert fits(page, across_only=True)
    click(page, "Finish the review")
    with page.expect_download() as download:
        click(page, "Download CSV")
    released = Path(download.value.path()).read_text()
    assert "I found it hard" in released
    assert not any(word in released for word in ("midwife", "Leeds", "anna"))

    (tmp_path / "people.csv").write_text("name,age\nAda,30\nBo,32\nCy,60\nDi,64\n")
    page.goto(releases)
    page.locator("input[type=file]").set_input_files(tmp_path / "people.csv")
    click(page, "Upload and preview")
    page.get_by_role("combobox", name="age", exact=True).select_option("protect")
    page.get_by_label("Smallest group").fill("2")
    click(page, "Anonymise")
    expect(page.get_by_text("Loss against risk")).to_be_visible()
    cells = page.get_by_label("Its first rows").locator("td").all_inner_texts()
    assert sorted(cells) == ["31", "31", "62", "62"]
    assert fits(page, across_only=True)

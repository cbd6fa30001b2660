"""What the researchers' pages do in a browser, off the tutorial's way."""

import re
from collections.abc import Callable

import pytest
from playwright.sync_api import Page, expect

from relatum_site.demo.client import Client
from tests.browser.actions import click, sign_in
from tests.data import lastfm_files
from tests.site import LiveSite

Visit = Callable[..., Page]


@pytest.fixture
def admin(site: LiveSite, visitor: Visit) -> Visit:
    """Opens a path, signed in."""

    def visit(path: str, **options: object) -> Page:
        page = visitor(f"{site.url}/sign-in/?next={path}", **options)
        sign_in(page)
        page.wait_for_url(site.url + path)
        return page

    return visit


def test_a_dump_of_two_files_gives_a_vocabulary_to_prune(site: LiveSite, admin: Visit) -> None:
    assignments, tags = lastfm_files()
    page = admin(f"/projects/{site.api.post('projects/', name='Music tags')['id']}/")
    click(page, "Upload a folksonomy")
    page.get_by_label("Tag assignments").set_input_files(assignments)
    page.get_by_label("Tag names").set_input_files(tags)
    click(page, "Upload and preview")
    expect(page.get_by_label("Resource", exact=True).locator(":checked")).to_have_text("artistID")
    click(page, "Import")
    expect(page.get_by_role("row", name="Assignments")).to_contain_text("186,479")
    click(page, "Pick a vocabulary")
    click(page, "Suggest words")
    expect(page.locator("#chosen h2")).to_have_text("122 words chosen")
    page.wait_for_load_state()

    click(page, "Remove rock")
    expect(page.locator("#chosen h2")).to_have_text("121 words chosen")
    expect(page.get_by_role("checkbox", name="rock", exact=True)).not_to_be_checked()
    assert page.locator("#chosen-words").evaluate("list => list.scrollTop") > 0
    page.get_by_role("checkbox", name="rock", exact=True).check()
    expect(page.locator("#chosen h2")).to_have_text("122 words chosen")

    rock = page.get_by_role("checkbox", name="rock", exact=True)
    page.context.set_offline(True)
    rock.click()
    expect(page.locator("#offline")).to_be_in_viewport()
    expect(rock).to_be_checked()
    page.context.set_offline(False)
    rock.uncheck()
    expect(page.locator("#chosen h2")).to_have_text("121 words chosen")
    click(page, "Generate pairs")
    expect(page.locator("h1")).to_contain_text("Generate")
    page.go_back()
    expect(page.locator("#chosen h2")).to_have_text("121 words chosen")
    expect(rock).not_to_be_checked()

    click(page, "Remove all")
    expect(page.locator("#chosen h2")).to_have_text("0 words chosen")
    click(page, "Undo")
    expect(page.locator("#chosen h2")).to_have_text("121 words chosen")


def test_correcting_the_tag_column_checks_it_again(site: LiveSite, admin: Visit) -> None:
    rows = "".join(f'u{n},{n},r{n % 3},"rock|pop|t{n}"\n' for n in range(9))
    content = f"user,tag,resource,keywords\n{rows}".encode()
    page = admin(f"/projects/{site.api.post('projects/', name='Ids')['id']}/folksonomies/new/")
    file = {"name": "tags.csv", "mimeType": "text/csv", "buffer": content}
    page.get_by_label("Tag assignments").set_input_files(file)
    click(page, "Upload and preview")
    expect(page.locator("#tag-check [data-code=numeric_tags]")).to_be_visible()
    page.get_by_label("Tags in a cell").select_option("none")
    page.get_by_label("Tag", exact=True).select_option("keywords")
    expect(page.locator("#tag-check [data-code]")).to_have_count(0)
    expect(page.locator("#tag-check")).to_contain_text("a|b")
    click(page, "Import")
    expect(page.get_by_role("row", name="Assignments")).to_contain_text("27")


def test_removing_a_pair_keeps_the_place(site: LiveSite, admin: Visit) -> None:
    project = site.api.post("projects/", name="Test")["id"]
    pair_set = site.api.post("pair-sets/", project=project, name="Pairs")["id"]
    pairs = [{"word1": f"a{n}", "word2": f"b{n}"} for n in range(60)]
    site.api.post(f"pair-sets/{pair_set}/add/", pairs=pairs)
    page = admin(f"/pair-sets/{pair_set}/")
    rows = page.locator("tbody tr")

    rows.nth(40).get_by_role("button").press("Enter")
    expect(rows).to_have_count(59)
    expect(rows.nth(40)).to_contain_text("a41")
    expect(rows.nth(40)).to_be_in_viewport()
    expect(rows.nth(40).get_by_role("button")).to_be_focused()

    expect(page.locator(".htmx-settling")).to_have_count(0)
    rows.nth(40).get_by_role("button").dblclick(delay=150)
    page.wait_for_load_state("networkidle")
    page.reload()
    expect(rows).to_have_count(58)


def test_the_dashboard_keeps_the_place_as_ratings_arrive(site: LiveSite, admin: Visit) -> None:
    campaign = site.open_campaign(4, ratings_per_pair=3)
    page = admin(f"/campaigns/{campaign['id']}/agreement/", phone=True)
    page.get_by_text("Every pair, and downloads").click()
    page.get_by_role("link", name="Skips").click()
    page.wait_for_url(re.compile("sort=skipped"))
    table = page.get_by_role("region", name="Pairs")
    expect(table).to_be_in_viewport()
    table.focus()
    table.evaluate("box => box.scrollTo(40, 0)")

    page.get_by_text("Agreement in detail").evaluate("summary => summary.click()")

    joined = Client(site.url).post("join/", code=campaign["code"], participant="p")
    Client(site.url, joined["token"]).post("ratings/", item=joined["items"][0]["id"], value=5)
    expect(page.get_by_role("heading", name="1 of 12 ratings")).to_be_attached()
    expect(table).to_be_focused()
    assert table.evaluate("box => box.scrollLeft") == 40
    expect(page.locator("#agreement")).to_have_attribute("open", "")


def test_a_paused_campaign_says_so(site: LiveSite, admin: Visit, visitor: Visit) -> None:
    page = admin(f"/campaigns/{site.open_campaign(4)['id']}/")
    link = page.get_by_label("The link for raters").input_value()
    click(page, "Pause")
    expect(page.get_by_role("heading", name="Paused", exact=True)).to_be_visible()
    expect(visitor(link).locator("#why")).to_contain_text("paused")
    click(page, "Resume")
    expect(page.get_by_role("heading", name="Open to raters")).to_be_visible()

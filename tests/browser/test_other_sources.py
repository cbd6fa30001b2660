"""From a corpus or a taxonomy to a verdict, with no folksonomy, and what raters see of terms."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.actions import click, fits, grave_violations, on, press, sign_in, start
from tests.data import real

VERDICT = re.compile("^(Use|Undecided between) |so close")


def upload(page, site, kind, file):
    sign_in(page)
    page.get_by_label("Project name").fill(kind)
    click(page, "Create project")
    click(page, f"Upload a {kind}")
    page.get_by_label("File").set_input_files(file)
    click(page, "Add")
    click(page, "Pick a vocabulary")


def launch(page, words):
    page.get_by_label("Fill up to").fill(str(words))
    click(page, "Suggest words")
    expect(page.locator("#chosen h2")).to_have_text(f"{words} words chosen")
    assert grave_violations(page) == [] and fits(page, across_only=True)
    if page.get_by_role("button", name="Show raters the examples").count():
        click(page, "Show raters the examples")
    click(page, "Generate pairs")
    page.get_by_label("Pairs", exact=True).fill("100")
    click(page, "Generate")
    click(page, "Set up a campaign")
    page.get_by_text("More", exact=True).click()
    page.get_by_label("Simulated").check()
    click(page, "Save and review")
    click(page, "Launch")


def preview(page):
    click(page, "Preview as a rater")
    on(start(page), "rating")
    expect(page.locator("#pair .meaning")).to_have_count(2)


def verdict(page):
    click(page, "Leave")
    click(page, "Fill it with simulated raters")
    click(page, "See the results")
    expect(page.locator("#verdict")).to_have_text(VERDICT)
    assert fits(page, across_only=True)


@pytest.fixture
def hobbies(tmp_path):
    """One of Brown's categories, as it is published: with each word's tag."""
    with (
        zipfile.ZipFile(real("nltk_data/corpora/brown.zip")) as brown,
        zipfile.ZipFile(tmp_path / "hobbies.zip", "w") as category,
    ):
        for name in filter(re.compile(r"brown/ce\d\d").fullmatch, brown.namelist()):
            category.writestr(name, brown.read(name))
    return tmp_path / "hobbies.zip"


def test_a_category_of_brown_gives_a_verdict(site, visitor, hobbies):
    page = visitor(site.url)
    upload(page, site, "corpus", hobbies)
    page.get_by_role("searchbox").fill("drill")
    click(page, "Find")
    page.get_by_role("checkbox", name="drill press").check()
    expect(page.locator("#chosen h2")).to_have_text("1 word chosen")
    launch(page, 60)
    preview(page)
    expect(page.locator("#pair mark")).to_have_count(2)
    verdict(page)


def test_a_branch_of_the_disease_ontology_gives_a_verdict(site, visitor):
    page = visitor(site.url, phone=True)
    upload(page, site, "taxonomy", real("taxonomies/DO_cancer_slim.obo"))
    page.get_by_label("Go to a branch").fill("Hematologic cancer")
    click(page, "Go")
    expect(page.locator("#branch h2")).to_contain_text("Under “hematologic cancer”")
    first = page.locator("tbody tr").first
    first.get_by_role("checkbox").check()
    definition = first.locator(".sense").inner_text().strip()
    expect(page.locator("#chosen-words li")).to_have_attribute("title", definition)
    launch(page, 40)
    preview(page)
    verdict(page)
    run = page.locator("#all-pairs a", has_text="path on DO_cancer_slim").first
    page.goto(site.url + run.get_attribute("href"))
    expect(page.locator("[data-code=meanings]")).to_contain_text("the concept of 40")


@pytest.mark.parametrize(("language", "word"), [("en", "sentence "), ("ar", "جملة طويلة ")])
def test_the_longest_sentences_can_be_read_and_rated_on_a_phone(site, visitor, language, word):
    pairs = [(f"{word * 200}"[:997] + f"{n}a.", f"{word * 200}"[:997] + f"{n}b.") for n in range(2)]
    campaign = site.open_campaign(pairs, language=language, pairs_per_rater=2)
    page = visitor(campaign["url"], phone=True)
    page.locator("section:not([hidden]) button.primary").click()
    on(page, "rating")
    first = page.locator("#pair bdi").first
    direction = first.evaluate("one => getComputedStyle(one).direction")
    assert direction == {"en": "ltr", "ar": "rtl"}[language]
    page.locator("#scale [data-value='5']").scroll_into_view_if_needed()
    shown = press(page, "5")
    assert shown in pairs
    expect(first).not_to_have_text(re.compile(f"{shown[0][-3]}[ab].$"))
    assert page.evaluate("scrollY") == 0

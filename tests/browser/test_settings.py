"""Editing a campaign's lists in rows, and a study in a translation."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import click, fits, grave_violations, on, sign_in


def draft(site, **settings):
    pair_set = site.open_campaign(6)["pair_set"]
    return site.api.post("campaigns/", pair_set=pair_set, name="Draft", **settings)


def test_rows_are_added_corrected_and_removed_by_keyboard_on_a_phone(site, visitor):
    campaign = draft(site)
    page = visitor(f"{site.url}/campaigns/{campaign['id']}/edit/steps/", phone=True)
    sign_in(page)
    page.get_by_label("Remove this example").first.press("Enter")
    expect(page.get_by_label("Remove this example").first).to_be_focused()
    check = page.get_by_role("group", name="Comprehension check")
    check.get_by_role("button", name="Add question").press("Enter")
    page.keyboard.type("What counts?")
    check.get_by_role("textbox", name="Option").nth(0).fill("Colour")
    check.get_by_role("textbox", name="Option").nth(1).fill("Spelling")
    check.get_by_role("button", name="Add option").press("Enter")
    page.keyboard.type("Meaning")
    page.keyboard.press("Enter")
    expect(check.locator("[data-code=no_right_option]")).to_be_visible()
    expect(check.get_by_role("textbox", name="Question")).to_be_focused()
    assert grave_violations(page) == [] and fits(page, across_only=True)
    check.get_by_role("radio").nth(2).check()
    check.get_by_label("Remove this option").first.click()
    click(page, "Save")
    expect(page.locator("[data-code=saved]")).to_be_visible()
    saved = site.api.get(f"campaigns/{campaign['id']}/")
    assert [entry["word1"] for entry in saved["examples"]] == ["pencil", "pillow"]
    assert saved["comprehension"] == [
        {"question": "What counts?", "options": ["Spelling", "Meaning"], "answer": 1}
    ]


@pytest.mark.parametrize("language", ["ar", "zh"])
def test_a_translated_study_shows_no_english(site, visitor, language):
    campaign = site.open_campaign([("كلب", "猫")], language=language, ask_comment=True)
    page = on(visitor(campaign["url"], phone=True), "intro")
    everything = """[document.title, document.querySelector("main").textContent,
        ...[...document.querySelectorAll("[aria-label]")].map(e => e.ariaLabel)].join(" ")"""
    text = re.sub("</?p>|JavaScript", "", page.evaluate(everything))
    assert re.findall("[A-Za-z]{2,}", text) == []
    page.keyboard.press("Enter")
    assert fits(on(page, "rating"))

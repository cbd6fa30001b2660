"""Each outcome of a paid study. `on` runs axe on every screen that is reached."""

import re

import pytest
from playwright.sync_api import expect

from annotate.material.templates import default_comprehension
from annotate.material.wording import COMMON, fill
from annotate.models import Campaign
from relatum.judgments.material import QUESTIONS
from tests.browser.actions import BOUNCE, button, click, fits, on, press, sign_in
from tests.study import pid

PAID = {"recruiter": "prolific", "consent": "We store your answers.\n\nYou can withdraw."}
CHECK = default_comprehension("relatedness")


def arrive(visitor, campaign, participant="p1", **options):
    given = pid(participant) if participant.isalnum() else participant
    return visitor(f"{campaign['url']}?PROLIFIC_PID={given}&SESSION_ID=s1", **options)


def begin(page):
    page.locator("#agree").click()
    expect(page.locator("#intro")).to_be_visible()
    page.keyboard.press("Enter")
    return page


def leaves_with(page, campaign, outcome):
    code = campaign["exits"][outcome]["code"]
    expect(page.locator("#code")).to_have_text(code)
    expect(page.locator("#return")).to_have_attribute(
        "href", f"https://app.prolific.com/submissions/complete?cc={code}"
    )
    assert fits(on(page, "exit"))


def answer_check(page, right):
    page.get_by_label("How related the words' meanings are").check()
    page.get_by_label("Yes" if right else "No", exact=True).check()
    page.locator("#check button").click()


def rate_all(page, count, *, attentive):
    for _ in range(count):
        asked = re.search(r"choose (\d+)", page.locator("#pair").inner_text())
        value = (int(asked[1]) + (not attentive)) % 11 if asked else 4
        page.wait_for_timeout(BOUNCE)
        page.keyboard.press("t" if value == 10 else str(value))


def test_completed_and_then_withdrawn(site, visitor):
    campaign = site.open_campaign(
        2,
        **PAID,
        practice=Campaign().template.practice[:2],
        comprehension=CHECK,
        attention_checks=2,
        background=[{"question": "Age", "options": ["18-40", "41+"]}, {"question": "Town"}],
        ask_comment=True,
    )
    path = f"campaigns/{campaign['id']}/"
    page = on(arrive(visitor, campaign, phone=True), "consent")
    button(page, "I agree").tap()
    assert fits(on(page, "intro"))
    button(page, "Start").tap()
    wrong = fill(COMMON["practice_wrong"], {"answer": "6–10"})
    feedback = campaign["practice"][1]["feedback"]
    for key, verdict in (("9", COMMON["practice_right"]), ("1", f"{wrong} {feedback}")):
        press(on(page, "rating"), key)
        expect(page.locator("#verdict")).to_contain_text(verdict)
        assert fits(on(page, "rating"))
        page.keyboard.press("Enter")
    expect(on(page, "check").locator("#check")).to_contain_text(QUESTIONS["relatedness"].meaning)
    answer_check(page, right=True)
    rate_all(on(page, "rating"), 4, attentive=True)
    on(page, "last").get_by_label("Age").select_option("41+")
    page.get_by_label("Anything that").press_sequentially("Fine 7x")
    page.keyboard.press("Backspace")
    page.reload()
    button(page, "Finish").tap()
    leaves_with(page, campaign, "completed")
    (rater,) = site.api.get(path + "raters/")["results"]
    assert (rater["background"], rater["comment"]) == (["41+", ""], "Fine 7")
    assert rater["attention"]["passed"] == 2 and rater["pace"] >= BOUNCE / 1000
    assert site.api.get(path + "progress/")["counted"] == 2

    button(page, "Withdraw").tap()
    button(on(page, "leaving"), "Delete my answers").tap()
    expect(page.locator("#why")).to_have_text(COMMON["withdrawn"])
    leaves_with(page, campaign, "completed")
    assert "Fine" not in page.evaluate("JSON.stringify([localStorage, history.state])")
    assert site.api.get(path + "progress/")["counted"] == 0
    (paid,) = site.api.get(path + "payments/")["results"]
    assert (paid["participant"], paid["submission"], paid["pay"]) == (pid("p1"), "s1", "approved")


def test_a_missing_id_is_asked_for_and_no_consent_stores_nothing(site, visitor):
    campaign = site.open_campaign(1, **PAID)
    page = on(visitor(campaign["url"], color_scheme="dark"), "identify")
    page.get_by_role("textbox").fill(pid("p9"))
    page.keyboard.press("Enter")
    button(on(page, "consent"), "I do not agree").click()
    leaves_with(page, campaign, "no_consent")
    assert site.api.get(f"campaigns/{campaign['id']}/raters/")["count"] == 0

    page = arrive(visitor, campaign, "{{%PROLIFIC_PID%}}")
    expect(page.locator("#id-wrong")).to_have_text(COMMON["id_wrong"])


def test_failed_comprehension_with_a_reload_between_the_tries(site, visitor):
    campaign = site.open_campaign(1, **PAID, comprehension=CHECK)
    page = begin(arrive(visitor, campaign))
    answer_check(page, right=False)
    expect(page.locator("#check-wrong")).to_have_text(COMMON["check_wrong"])
    page.reload()
    expect(on(page, "check").locator("#check-wrong")).to_have_text(COMMON["check_wrong"])
    answer_check(page, right=False)
    leaves_with(page, campaign, "failed_comprehension")
    elsewhere = arrive(visitor, campaign)
    elsewhere.locator("#agree").click()
    leaves_with(elsewhere, campaign, "failed_comprehension")


def test_failed_attention(site, visitor):
    campaign = site.open_campaign(1, **PAID, attention_checks=2)
    page = on(begin(arrive(visitor, campaign, color_scheme="dark")), "rating")
    rate_all(page, 3, attentive=False)
    page.route("**/finish/", lambda route: route.abort())
    page.keyboard.press("Enter")
    on(page, "saving").unroute("**/finish/")
    leaves_with(page, campaign, "failed_attention")


def test_held_then_full_then_closed(site, visitor):
    campaign = site.open_campaign(1, **PAID, ratings_per_pair=1)
    first = on(begin(arrive(visitor, campaign)), "rating")
    late = arrive(visitor, campaign, "p2", phone=True)
    expect(late.locator("#why")).to_have_text(COMMON["held"])
    leaves_with(late, campaign, "full")
    press(first, "3")
    first.keyboard.press("Enter")
    leaves_with(first, campaign, "completed")
    button(late, "Try again").click()
    expect(late.locator("#why")).to_have_text(COMMON["full"])
    site.api.post(f"campaigns/{campaign['id']}/close/")
    expect(arrive(visitor, campaign, "p3").locator("#why")).to_have_text(COMMON["closed"])
    assert site.api.get(f"campaigns/{campaign['id']}/raters/")["count"] == 1


def test_withdrawing_in_mid_batch(site, visitor):
    campaign = site.open_campaign(2, **PAID)
    page = on(begin(arrive(visitor, campaign)), "rating")
    press(page, "3")
    for name in ("Instructions", "Withdraw", "Delete my answers"):
        button(page, name).click()
    leaves_with(page, campaign, "no_consent")
    assert site.api.get(f"campaigns/{campaign['id']}/progress/")["counted"] == 0


def test_a_study_in_hebrew_shows_no_english_and_runs_right_to_left(site, visitor):
    texts = dict.fromkeys(COMMON, "טקסט") | {"attention": "בחרו {answer}", "place": "{number}"}
    settings = {"language": "he", "texts": texts, "examples": [], "scale_min": 1, "scale_max": 7}
    campaign = site.open_campaign([("כלב", "חתול"), ("ים", "שמש")], ask_comment=True, **settings)
    page = on(visitor(campaign["url"], phone=True), "intro")
    everything = """[document.title, document.querySelector("main").textContent,
        ...[...document.querySelectorAll("[aria-label]")].map(e => e.ariaLabel)].join(" ")"""
    assert re.findall("[A-Za-z]{2,}", page.evaluate(everything).replace("<p>טקסט</p>", "")) == []
    page.keyboard.press("Enter")
    low, *_, high = (
        b.bounding_box()["x"] for b in on(page, "rating").locator("#scale button").all()
    )
    assert low > high
    for key in ("0", "8", "7", "ArrowRight"):
        press(page, key)
    expect(page.locator("#place")).to_have_text("1")
    expect(page.locator("[aria-pressed=true]")).to_have_text("7")


@pytest.mark.parametrize("phone", [False, True], ids=["keyboard", "touch"])
def test_comparing(site, visitor, phone):
    pairs = [("cup", "mug"), ("cup", "tea"), ("cup", "moon")]
    campaign = site.open_campaign(pairs, kind="comparison", ratings_per_pair=2)
    page = on(visitor(campaign["url"], phone=phone), "intro")
    page.keyboard.press("Enter")
    assert fits(on(page, "rating"))
    for _ in range(3):
        sides = [side.inner_text() for side in page.locator("#scale button").all()]
        ranks = [next(at for at, pair in enumerate(pairs) if pair[1] in side) for side in sides]
        closer = ranks.index(min(ranks))
        page.wait_for_timeout(BOUNCE)
        if phone:
            page.locator("#scale button").nth(closer).tap()
        else:
            page.keyboard.press(str(closer + 1))
    page.keyboard.press("Enter")
    on(page, "exit")
    shown = site.api.get(f"campaigns/{campaign['id']}/agreement/")["pairs"]
    assert [pair["mean"] for pair in shown] == [1, 0.5, 0]


def test_a_researcher_sets_up_a_prolific_study_and_reviews_a_rater(site, visitor):
    page = visitor(f"{site.url}/pair-sets/{site.open_campaign(1)['pair_set']}/")
    sign_in(page)
    click(page, "Set up a campaign")
    page.get_by_label("Raters come from").select_option("prolific")
    click(page, "Save and review")
    expect(button(page, "Launch")).to_be_disabled()
    click(page, "Change")
    page.get_by_label("Consent form").fill("Ask us at study@example.org.")
    for _ in range(3):
        page.get_by_label("Remove this practice item").first.click()
    click(page, "Save")
    click(page, "Preview as a rater")
    answer_check(begin(page), right=True)
    expect(page.locator("#place")).to_have_text("1 of 3")
    click(page, "Leave")
    click(page, "Launch")
    link = page.get_by_label("The link for raters").input_value()

    rater = begin(visitor(re.sub(r"\{\{%(\w+)%\}\}", pid("p1"), link)))
    answer_check(rater, right=True)
    rate_all(on(rater, "rating"), 3, attentive=True)
    button(rater, "Finish").click()
    assert on(rater, "exit").locator("#code").inner_text() in page.content()

    click(page, "Raters")
    page.get_by_label("All on this page").check()
    click(page, "Exclude")
    expect(page.get_by_text("1 rater excluded.")).to_be_visible()
    click(page, "Pay")
    with page.expect_download() as download:
        click(page, "Approval list")
    assert download.value.path().read_text() == pid("p1") + "\n"


def test_a_lost_reply_to_joining_skips_no_instructions_and_keeps_the_right_to_withdraw(
    site, visitor
):
    page = arrive(visitor, site.open_campaign(1, **PAID))
    page.route("**/join/", lambda route: (route.fetch(), route.abort()), times=1)
    page.locator("#agree").click()
    expect(page.locator("#intro [data-withdraw]")).to_be_visible()

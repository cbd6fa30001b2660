"""Signs of automation on the site. The raters are simulated."""

import csv
import io
from datetime import timedelta

import numpy as np
import pytest

from annotate.actions import campaigns
from annotate.material import templates
from annotate.material.languages import LANGUAGES, translate
from annotate.models import Campaign, Rater, Rating
from evaluation.actions import publishing
from evaluation.models import Benchmark
from relatum.judgments.ratings.simulate import SimulatedRater
from relatum.judgments.signs import SIGNS
from tests.annotate.test_quality import reports
from tests.evaluation.test_models import add, register
from tests.messages import holds, says
from tests.study import Person, add_source, open_campaign, refusal, sweep, work

SIZE = 30
TRUTH, SHEET = np.random.default_rng(0).integers(0, 11, (2, SIZE))
HUMAN = {"automated": False, "real_input": True}
CONSENT = templates.default_consent(contact="us")
EARLIER_CONSENT = CONSENT.replace(templates.RECORDING + "\n\n", "")


def take_part(campaign, name, values=None, *, consent=None, **last):
    if values is None:
        values = SimulatedRater.draw(list(name.encode())).rate_all(TRUTH.astype(float))
    person = Person(campaign, name, consent=consent)
    person.answer_all(lambda pair: int(values[int(pair[0][1:])]))
    person.api.post("finish/", **last)
    return person


def signs(team, campaign):
    return {
        name: found
        for name, row in reports(team, campaign).items()
        if (found := [flag["code"] for flag in row["flags"] if flag["code"] in SIGNS])
    }


def methods():
    return publishing.methods(Benchmark.objects.order_by("version").last(), None)


def test_scripts_are_flagged_everywhere_and_the_results_are_shown_without_them(team):
    campaign = open_campaign(team.project, SIZE, ratings_per_pair=16)
    for name, values in (("people", TRUTH), ("programs", SHEET)):
        rows = "".join(f"a{n},b{n},{value}\n" for n, value in enumerate(values))
        add_source(team, "scores", "word1,word2,score\n" + rows, f"{name}.csv")
    editor, api = team.client("editor"), team.api("editor")
    path = f"campaigns/{campaign.id}/automation/"
    assert says(editor.get(f"/{path}"), "none_flagged")
    scripts = [take_part(campaign, f"s{n}", SHEET) for n in range(12)]
    for name in ("ann", "bob", "cy", "di"):
        take_part(campaign, name)
    assert signs(team, campaign) == {f"s{n}": ["same-answers"] for n in range(12)}
    assert says(editor.get(f"/{path}"), "not_frozen")
    sweep()
    work()
    assert set(Rater.objects.values_list("excluded", "pay")) == {(False, "approved")}

    rater, explanation = scripts[0].rater, SIGNS["same-answers"].explanation
    for address in (f"/campaigns/{campaign.id}/raters/?show=automation", f"/raters/{rater.id}/"):
        page = editor.get(address).text
        assert says(page, "same-answers", SIZE, 10, 10 * SIZE) and explanation in page
    assert reports(team, campaign)["s0"]["flags"][-1]["explanation"] == explanation
    file = editor.get(f"/campaigns/{campaign.id}/raters.csv").content.decode("utf-8-sig")
    row = next(row for row in csv.DictReader(io.StringIO(file)) if row["rater"] == rater.pseudonym)
    assert holds(row["evidence"], SIZE, 10 * SIZE) and explanation in row["explanation"]

    found = api.get(path)
    assert [one["raters"] for one in found["signs"]] == [12, None, 0, None]
    assert (found["agreement_with"]["raters"], found["agreement_without"]["raters"]) == (16, 4)
    verdicts = found["verdicts"]
    assert (verdicts["first"]["best"], verdicts["second"]["best"]) == ("programs", "people")
    assert says(editor.get(f"/{path}"), "verdict_changed")
    assert says(
        team.client("viewer").get(f"/projects/{team.project.id}/results/"), "automation", 12
    )
    assert f"12 for {SIGNS['same-answers'].counted_as}" in methods()
    assert SIGNS["browser"].counted_as not in methods()

    api.post(f"campaigns/{campaign.id}/exclude/", ids=[one.rater.id for one in scripts])
    api.post(f"campaigns/{campaign.id}/close/")
    sweep()
    assert api.get(path)["agreement_without"] is None and len(signs(team, campaign)) == 12
    assert Benchmark.objects.get(version=2).procedure["automation"]["excluded"] == 12


def test_a_campaign_of_scripts_alone(team):
    campaign = open_campaign(team.project, SIZE, ratings_per_pair=12)
    for number in range(12):
        take_part(campaign, f"s{number}", SHEET)
    sweep()
    path = f"campaigns/{campaign.id}/automation/"
    assert says(team.client("owner").get(f"/{path}"), "all_flagged")
    found = team.api("owner").get(path)
    assert (len(found["flagged"]), found["agreement_without"]["icc_1_k"]) == (12, None)


@pytest.mark.parametrize("kind", ["comparison", "best-worst"])
def test_choices_have_the_signs_and_both_results_too(team, kind):
    campaign = open_campaign(team.project, 12, kind=kind, ratings_per_pair=12, pairs_per_rater=12)
    names = []
    while campaign.units.short().exists():
        names.append(f"p{len(names)}")
        person = Person(campaign, names[-1])
        for at in range(len(person.items)):
            person.rate(at, campaign.answers[at % 2])
        person.api.post("finish/", browser=HUMAN | {"automated": len(names) == 1})
    sweep()
    assert signs(team, campaign) == {"p0": ["browser"]}
    found = team.api("editor").get(f"campaigns/{campaign.id}/automation/")
    assert found["agreement_without"]["raters"] == len(names) - 1
    assert says(team.client("editor").get(f"/campaigns/{campaign.id}/automation/"), "no_measures")


def test_browser_and_timing_flag_and_withdrawing_erases_the_record(team):
    campaign = open_campaign(team.project, SIZE, ratings_per_pair=5)
    take_part(campaign, "ann", browser=HUMAN | {"screen": "1280x800"})
    driven = take_part(campaign, "driven", browser=HUMAN | {"automated": True})
    take_part(campaign, "pasted", browser=HUMAN | {"real_input": False})
    take_part(campaign, "bare")
    timer = take_part(campaign, "timer", browser=HUMAN).rater
    for at, rating in enumerate(Rating.objects.filter(item__batch__rater=timer)):
        rating.created_at = timer.created_at + timedelta(seconds=3 * at)
        rating.save()
    expected = {name: ["browser"] for name in ("driven", "pasted", "bare")}
    assert signs(team, campaign) == expected | {"timer": ["regular-timing"]}
    assert reports(team, campaign)["ann"]["browser"] == HUMAN
    wrong = driven.api.request("post", "finish/", browser={"automated": "maybe"})
    assert refusal(wrong)[0] == 400
    sweep()
    assert f"3 for {SIGNS['browser'].counted_as}" in methods()
    driven.api.post("withdraw/")
    assert Rater.objects.get(participant="driven").browser is None
    assert "driven" not in signs(team, campaign)
    assert f"2 for {SIGNS['browser'].counted_as}" in methods()
    assert "automation" not in Benchmark.objects.get(version=1).procedure


def test_only_those_who_agreed_to_it_are_recorded(team):
    campaign = open_campaign(team.project, SIZE, consent=EARLIER_CONSENT)
    assert says(team.client("editor").get(f"/campaigns/{campaign.id}/automation/"), "not_recorded")
    early = Person(campaign, "early", consent=1)
    campaigns.edit_campaign(campaign=campaign, consent=CONSENT)
    early.answer_all()
    early.api.post("finish/", browser=HUMAN | {"automated": True})
    take_part(campaign, "late", consent=2, browser=HUMAN)
    assert dict(Rater.objects.values_list("participant", "browser")) == {
        "early": None,
        "late": HUMAN,
    }
    assert signs(team, campaign) == {}


@pytest.mark.parametrize(
    ("settings", "is_told"),
    [({}, True), ({"template_version": 2}, False), ({"language": "fi"}, False)],
)
def test_without_a_consent_form_the_instructions_tell(team, settings, is_told):
    campaign = open_campaign(team.project, SIZE)
    Campaign.objects.update(**settings)
    page = team.client("anonymous").get(campaign.rater_path).text
    assert (templates.RECORDING in page) == is_told
    assert take_part(campaign, "ann", browser=HUMAN).rater.browser == (HUMAN if is_told else None)


def test_every_default_consent_says_it_and_an_earlier_one_is_still_the_templates():
    assert len({translate(templates.RECORDING, tag) for tag in LANGUAGES}) == len(LANGUAGES)
    assert all(
        templates.mentions_recording(templates.default_consent("words", t)) for t in LANGUAGES
    )
    assert templates.mentions_recording(CONSENT.replace(", ", ",\r\n"))
    assert templates.contact_in(EARLIER_CONSENT, "words", "en") == "us"


def test_a_judges_kept_replies_flag_who_repeats_them_and_cost_no_call(team, stand_in):
    register(team, stand_in)
    campaign = open_campaign(team.project, SIZE, ratings_per_pair=5)
    take_part(campaign, "asked", TRUTH)
    for name in ("ann", "bob", "cy", "di"):
        take_part(campaign, name)
    sweep()
    stand_in.rate = lambda question: str(TRUTH[int(question.split('"')[1][1:])])
    run = add(team, "judge").runs.get()
    assert signs(team, campaign) == {} and not stand_in.requests
    team.api("editor").post(f"runs/{run.id}/calls/", calls=SIZE)
    work()
    assert signs(team, campaign) == {"asked": ["model-like"]} and len(stand_in.requests) == SIZE
    assert f"1 for {SIGNS['model-like'].counted_as}" in methods()

"""Rater texts follow a campaign's language, and whether it judges words or sentences."""

import re
from itertools import product

import pytest

from annotate.actions import campaigns, pair_sets
from annotate.actions.material import safeguards
from annotate.material.instructions import judge_instructions
from annotate.material.languages import locale_of
from annotate.material.templates import default_consent
from annotate.models import Campaign
from annotate.queries.checklist import problems
from relatum.errors import RelatumError
from relatum.judgments.kinds import KINDS
from relatum.judgments.material import QUESTIONS, words_of
from relatum.words import WordPair, are_sentences
from tests.annotate.test_campaigns import FORM
from tests.annotate.test_material import blocking, save
from tests.messages import says
from tests.study import draft_campaign, open_campaign

TAGS = ["de", "es", "fr", "pt-BR", "zh-CN", "ar"]
SENTENCES = [WordPair(f"The dog number {n} barks.", f"A cat of {n} years sleeps.") for n in "1234"]


def material(**settings):
    """The safeguards, as a researcher leaves them who only fills in the blank."""
    campaign = Campaign(**settings)
    consent = default_consent(campaign.items, campaign.language, "Ana (ana@example.org)")
    return safeguards(campaign) | {"consent": consent}


def stored(campaign):
    return {name: getattr(campaign, name) for name in material()}


def all_texts(campaign):
    def texts(value):
        if isinstance(value, dict | list):
            for one in value.values() if isinstance(value, dict) else value:
                yield from texts(one)
        elif isinstance(value, str):
            yield from filter(None, value.splitlines())

    return set(texts([campaign.wording, campaign.shown_examples, safeguards(campaign)]))


@pytest.mark.parametrize(
    ("tag", "locale"),
    [
        *[("pt-BR", "pt"), ("DE-at", "de"), ("en-GB", "en"), ("he", None), ("ara", None)],
        *[("zh", "zh_Hans"), ("zh-Hans-HK", "zh_Hans"), ("zh-TW", None), ("zh-Hant", None)],
    ],
)
def test_a_tag_finds_its_texts(tag, locale):
    assert locale_of(tag) == locale


@pytest.mark.parametrize("tag", TAGS)
def test_no_english_is_left_in_any_task(tag):
    for kind, question, items in product(KINDS, QUESTIONS, Campaign.Items.values):
        task = {"kind": kind, "question": question, "items": items}
        campaign = Campaign(language=tag, **task)
        texts = all_texts(campaign)
        assert texts & all_texts(Campaign(**task)) <= {"No", "glacier"}
        assert not re.search("{(low|high|top_label|meaning|contact)}", " ".join(texts))
        for entry in (*campaign.template.examples, *campaign.template.practice):
            words = words_of(entry)
            assert len(set(words)) == len(words) and are_sentences(words) == (items == "sentences")
            quotes = re.findall(r"[“„«]\s?(.+?)\s?[”“»]", entry.get("feedback", ""))
            assert {quote.lower() for quote in quotes} <= {word.lower() for word in words}


@pytest.mark.parametrize("tag", TAGS)
def test_a_translated_study_can_be_launched_and_its_owner_is_warned(team, tag):
    campaign = draft_campaign(team.project, language=tag, **material(language=tag))
    assert [(one.code, one.blocks) for one in problems(campaign)] == [("model_translated", False)]
    for path in ("", "edit/wording/", "edit/steps/"):
        assert says(
            team.client("owner").get(campaign.get_absolute_url() + path), "model_translated"
        )
    campaigns.edit_campaign(campaign=campaign, consent=default_consent("words", tag))
    assert [one.code for one in blocking(campaign)] == ["consent_unfinished"]


def test_the_template_follows_the_language_and_own_edits_stay(team):
    given = material()
    own = {"word1": "Sonne", "word2": "Mond", "low": 5, "high": 9, "feedback": "Himmel"}
    given["practice"] = [given["practice"][0] | {"low": 7}, own]
    campaign = draft_campaign(team.project, texts={"start": "Los!"}, **given)
    save(team, campaign, "wording", language="de", text_finish="Fertig")
    assert campaign.texts == {"start": "Los!", "finish": "Fertig"}
    assert campaign.wording["title"] == "Wie stark hängen diese Wörter zusammen?"
    german = material(language="de")
    assert stored(campaign) == german | {"practice": [german["practice"][0] | {"low": 7}, own]}
    assert blocking(campaign) == [] and campaign.written_for == {}
    save(team, campaign, "wording", language="en")
    assert stored(campaign) == given and campaign.texts == {"start": "Los!", "finish": "Fertig"}


def test_language_question_items_and_kind_can_change_at_once(team):
    campaign = draft_campaign(team.project, 6, language="fr", **material(language="fr"))
    task = {"language": "ar", "question": "similarity", "items": "sentences", "kind": "comparison"}
    team.api("editor").request("patch", f"campaigns/{campaign.id}/", **task)
    campaign.refresh_from_db()
    assert stored(campaign) == material(**task) | {"attention_checks": 2}
    assert campaign.wording == Campaign(**task).wording and campaign.written_for == {}


def test_an_edited_consent_form_stays_and_blocks_in_the_wrong_language(team):
    consent = material(language="de")["consent"] + "\n\nMehr dazu."
    campaign = draft_campaign(team.project, language="de", consent=consent)
    save(team, campaign, "wording", language="fr")
    (problem,) = blocking(campaign)
    assert campaign.consent == consent and says(problem, "untranslated", "German", "consent")


def test_the_other_questions_key_is_caught_in_a_translation(team):
    check = material(language="es")["comprehension"][1:]
    campaign = draft_campaign(
        team.project, language="es", question="similarity", comprehension=check
    )
    assert [one.code for one in blocking(campaign)] == ["other_task"]


def test_after_launch_texts_and_consent_follow_but_lists_stay(team):
    campaign = open_campaign(team.project, **material())
    save(team, campaign, "wording", language="es")
    assert campaign.wording["start"] == "Empezar" and campaign.practice == material()["practice"]
    assert [one.text for one in campaign.consents.all()] == [
        material(language=tag)["consent"] for tag in ("en", "es")
    ]
    assert "untranslated" in {one.code for one in problems(campaign)}


def test_a_campaign_launched_before_its_language_had_texts_keeps_its_own(team):
    campaign = open_campaign(team.project)
    before = campaign.wording, campaign.shown_examples
    Campaign.objects.update(language="de")
    save(team, campaign, "wording")
    assert (campaign.wording, campaign.shown_examples) == before
    assert [one.code for one in problems(campaign)] == ["untranslated"] * 2


def test_the_browsers_language_changes_nothing(team):
    campaign, asks = open_campaign(team.project, language="ar"), {"Accept-Language": "de"}
    page = team.client("anonymous").get(campaign.rater_path, headers=asks).text
    assert '<html lang="ar" dir="rtl">' in page and "أوافق على المشاركة" in page
    url = f"/campaigns/{campaign.id}/edit/design/"
    assert "This field is required" in team.client("editor").post(url, {}, headers=asks).text


def test_a_wrong_tag_is_refused(project):
    with pytest.raises(RelatumError) as error:
        draft_campaign(project, language="German (Austria)")
    assert error.value.code == "bad_language"


@pytest.fixture
def sentences(project):
    return pair_sets.create_pair_set(project=project, name="S", pairs=SENTENCES)


def test_sentences_are_recognised_unless_the_researcher_says_otherwise(team, sentences):
    api, client = team.api("editor"), team.client("editor")
    assert draft_campaign(team.project).items == "words"
    assert api.post("campaigns/", pair_set=sentences.id, name="x")["items"] == "sentences"
    made = api.post("campaigns/", pair_set=sentences.id, name="x", items="words")
    assert campaigns.copy_campaign(campaign=Campaign.objects.get(pk=made["id"])).items == "words"
    url = f"/pair-sets/{sentences.id}/campaigns/new/"
    assert client.get(url).context["form"]["items"].value() == "sentences"
    client.post(url, FORM | {"name": "page", "language": "pt-BR", "recruiter": "prolific"})
    campaign = Campaign.objects.get(name="page")
    assert "significado de frases" in campaign.consent
    assert campaign.wording["skip"] == "Não entendo uma frase"


def test_texts_for_sentences_do_not_ask_about_words():
    for kind, question in product(KINDS, QUESTIONS):
        campaign = Campaign(kind=kind, question=question, items="sentences")
        texts = [*campaign.wording.values(), safeguards(campaign)["consent"]]
        assert not re.search(r"(?<!Sharing a )\bwords?\b", " ".join(texts))


def test_material_follows_a_change_to_sentences_and_own_practice_must_be_reread(team):
    own = [{"word1": "sun", "word2": "moon", "low": 5, "high": 9, "feedback": ""}]
    campaign = draft_campaign(team.project, **material() | {"practice": own})
    assert says(save(team, campaign, "design", items="sentences"), "other_task")
    assert stored(campaign) == material(items="sentences") | {"practice": own}
    assert campaign.written_for == {"practice": "relatedness by rating"}


@pytest.mark.parametrize("kind", KINDS)
def test_a_judge_gets_the_instructions_for_sentences_in_their_language(kind):
    instructions, _ = judge_instructions(Campaign(kind=kind, items="sentences", language="de"))
    assert instructions.startswith("Wie stark hängen diese Sätze zusammen?")
    assert '"Die Katze schläft."' in instructions

"""A campaign that is set up through the pages, the API or the command meets the same rules."""

import html
import json
from collections import defaultdict
from contextlib import suppress

import pytest

from annotate.material.templates import default_consent
from annotate.models import Campaign
from annotate.problem import Problem
from relatum.errors import Message
from relatum_site.cli import main
from tests.annotate.test_campaigns import FORM
from tests.forms import as_posted
from tests.study import import_table, upload

PAIRS = "cat,dog\nbus,car\ncup,mug\n"
SECTIONS = {"consent": "steps", "attention_checks": "quality", "repeats": "quality"}


def by_page(team, pairs, settings, **_):
    client = team.client("editor")
    shown = import_table(client, f"/projects/{team.project.id}/pair-sets/new/", pairs)
    text = shown.text
    if "pair_set" in shown.context:
        address = f"/pair-sets/{shown.context['pair_set'].id}/campaigns/new/"
        text += client.post(address, FORM | settings).text
    if campaign := Campaign.objects.first():
        for name in settings.keys() & SECTIONS:
            address = f"/campaigns/{campaign.id}/edit/{SECTIONS[name]}/"
            client.post(address, as_posted(client.get(address).context["form"]) | settings)
        text += client.post(
            f"/campaigns/{campaign.id}/state/", {"step": "launch"}, follow=True
        ).text
    return html.unescape(text)


def by_api(team, pairs, settings, **_):
    api = team.api("editor")
    pair_set = api.post("pair-sets/", project=team.project.id, name="Pairs")["id"]
    replies = [api.client.post(f"/api/v1/pair-sets/{pair_set}/upload/", {"file": upload(pairs)})]
    given = {"pair_set": pair_set, "name": "First", "with_safeguards": True}
    replies.append(api.request("post", "campaigns/", **given, **settings))
    if campaign := Campaign.objects.first():
        replies.append(api.request("post", f"campaigns/{campaign.id}/launch/"))
    return json.dumps([reply.json() for reply in replies], ensure_ascii=False)


def by_command(team, pairs, settings, *, folder, capsys):
    (folder / "pairs.csv").write_text(pairs)
    arguments = ["campaign", "create", folder / "pairs.csv", "--project", team.project.id]
    for name, value in settings.items():
        if name == "consent" and value:
            (folder / "consent.txt").write_text(value)
            arguments += ["--consent", folder / "consent.txt", "--safeguards"]
        elif value:
            arguments += [f"--{name.replace('_', '-')}", value]
    with suppress(SystemExit):
        main(list(map(str, arguments)))
    return "".join(capsys.readouterr())


PAID = {"recruiter": "prolific", "consent": "We store your answers."}
# The pairs, the settings, what the researcher is told, and what is launched, if anything.
RULES = {
    "one word in two cases": (PAIRS + "Jazz,jazz\n", {}, "same_word", {"pairs": 3}),
    "one pair in two cases": (PAIRS + "Dog,Cat\n", {}, "repeated_pair", {"pairs": 3}),
    "no pair left": ("Jazz,jazz\nPop,pop\n", {}, "same_word", None),
    "no consent": (PAIRS, PAID | {"consent": ""}, "no_consent", {"consent": ""}),
    "no checks": (
        PAIRS,
        PAID | {"consent": "", "attention_checks": 0},
        "no_checks",
        {},
    ),
    "unfinished consent": (
        PAIRS,
        PAID | {"consent": default_consent()},
        "consent_unfinished",
        None,
    ),
    "no room for repeats": (PAIRS, {"repeats": 9}, "no_room_for_repeats", None),
    "a language": (PAIRS, {"language": "pt-BR"}, "model_translated", {"language": "pt-BR"}),
    "no language": (PAIRS, {"language": "Old Norse"}, None, None),
    "sentences": ("It is raining.,We stay in.\n", {}, None, {"items": "sentences"}),
    "safeguards": (PAIRS, PAID, None, {"attention_checks": 2, "comprehension": 2, "practice": 3}),
}


@pytest.fixture
def made(monkeypatch):
    """By code, the texts of the messages and problems that were made, whichever way shows them."""
    texts = defaultdict(list)

    def record(kind, text_of):
        def make(code, *more, **options):
            found = kind(code, *more, **options)
            texts[code].append(text_of(found))
            return found

        return make

    monkeypatch.setattr("annotate.actions.pair_sets.Message", record(Message, str))
    for module in ("checklist", "material"):
        problem = record(Problem, lambda one: one.detail)
        monkeypatch.setattr(f"annotate.queries.{module}.Problem", problem)
    return texts


@pytest.mark.parametrize("way", [by_page, by_api, by_command])
@pytest.mark.parametrize("rule", RULES)
def test_the_rule_holds_on_every_way_in(team, tmp_path, capsys, monkeypatch, made, way, rule):
    monkeypatch.setattr("relatum_site.commands.campaign.prepare_site", lambda: None)
    pairs, settings, code, expected = RULES[rule]
    shown = way(team, pairs, settings, folder=tmp_path, capsys=capsys)
    assert code is None or any(text in shown for text in made[code])
    launched = Campaign.objects.filter(state="open").first()
    assert (launched is None) == (expected is None)
    for name, value in (expected or {}).items():
        found = list(launched.pairs.all()) if name == "pairs" else getattr(launched, name)
        assert (len(found) if isinstance(found, list) else found) == value

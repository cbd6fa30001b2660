"""Making and changing campaigns."""

from collections.abc import Iterable, Sequence
from copy import copy
from decimal import Decimal
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Q

from annotate.actions import slots
from annotate.actions.material import (
    add_safeguards,
    follow_language,
    follow_task,
    require_language,
    require_scale,
)
from annotate.actions.pair_sets import keep_new_pairs, require_generated, store_pairs
from annotate.actions.stopping import apply_rule
from annotate.actions.units import mark_retired, plan_units
from annotate.models import Campaign, CampaignPair, Consent, Event, PairSet, Vocabulary
from annotate.models.words import MAX_PAIRS, PairFields, pair_columns
from annotate.queries.checklist import require_workable
from annotate.queries.design import planned_settings, project_design
from annotate.queries.material import items_of
from annotate.queries.prolific import require_nothing_left
from annotate.recruiters import RECRUITERS
from annotate.recruiters.base import usual_minimum
from annotate.recruiters.exits import carry_exits, default_exits, merge_exits
from projects.errors import Refusal
from projects.locks import lock
from projects.models import User
from projects.staging import bring_in, discard, staged
from relatum.design.pilot import pilot_pairs
from relatum.errors import RelatumError, quoted
from relatum.judgments import kinds
from relatum.words import WordPair

STOPPING = ("stop_rule", "min_ratings", "target_reliability", "target_margin")
# What may change under the raters' feet. The rest would make early and late answers differ.
LIVE_SETTINGS = (
    *STOPPING,
    *("name", "ratings_per_pair", "lease_minutes", "language", "texts", "consent"),
    *("exits", "reward", "currency", "minimum_hourly", "replace_skips", "max_skips"),
    "proof_of_work",
)
SETTINGS = (
    *LIVE_SETTINGS,
    *("kind", "question", "items", "pairs_per_rater", "pad_batches", "simulated"),
    *("scale_min", "scale_max", "labels", "examples", "practice", "comprehension"),
    *("background", "ask_comment", "recruiter", "id_parameter"),
    *("attention_checks", "failure_threshold", "exclude_failed"),
    *("gold", "gold_per_batch", "repeats"),
)
_ORIGINS = ("pair_set", "pilot_of")


def changeable(campaign: Campaign) -> tuple[str, ...]:
    if campaign.imported:
        return ("name",)
    settings = SETTINGS if campaign.state == Campaign.State.DRAFT else LIVE_SETTINGS
    fixed = campaign.recruiting.fixed_settings(campaign)
    return tuple(name for name in settings if name not in fixed)


def create_campaign(
    *, pair_set: PairSet, follow_plan: bool = False, with_safeguards: bool = False, **settings: Any
) -> Campaign:
    """Make a draft with its own copy of the pairs.

    `settings` are among `SETTINGS`. With `follow_plan`, the others come from the project's plan.
    `with_safeguards` gives a campaign on a recruiting service those that `settings` do not name.
    """
    if follow_plan:
        design = project_design(pair_set.project)
        settings = planned_settings(design, settings.get("ratings_per_pair")) | settings
    require_generated(PairSet.objects.get(pk=pair_set.pk))
    pairs = list(pair_set.pairs.all())
    if not pairs:
        raise RelatumError("A campaign needs at least one pair.", code="no_pairs")
    settings.setdefault("items", items_of(pair.words for pair in pairs))
    recruiter = settings.get("recruiter", "open")
    settings.setdefault("pad_batches", RECRUITERS[recruiter].is_service)
    settings["exits"] = merge_exits(default_exits(recruiter), settings.get("exits", {}))
    settings.setdefault("minimum_hourly", usual_minimum(settings.get("currency", "")))
    campaign = Campaign(project=pair_set.project, pair_set=pair_set, **settings)
    if with_safeguards:
        add_safeguards(campaign, apart_from=settings)
    return _create(campaign, pairs)


def create_pilot(*, vocabulary: Vocabulary, proof_of_work: bool = False) -> Campaign:
    """Make a draft in which each word is shown three times, to find those that raters skip."""
    design = project_design(vocabulary.project)
    pairs = pilot_pairs(vocabulary.texts, np.random.default_rng())
    if len(pairs) > MAX_PAIRS:
        raise RelatumError(
            f"A pilot takes at most {MAX_PAIRS * 2 // 3:,} words.", code="too_many_words"
        )
    pilot = Campaign(
        project=vocabulary.project,
        pilot_of=vocabulary,
        name=f"Pilot of {vocabulary}"[:100],
        ratings_per_pair=1,
        max_skips=1,
        pairs_per_rater=design.pairs_per_rater,
        reward=design.reward,
        proof_of_work=proof_of_work,
    )
    return _create(pilot, [CampaignPair(**pair_columns(pair)) for pair in pairs])


def copy_campaign(*, campaign: Campaign, proof_of_work: bool = False) -> Campaign:
    """A draft with the same pairs and settings, and codes of its own. Raters stay behind.

    `proof_of_work` is for the copy of imported ratings, which had no link to set it for.
    """
    settings = {name: getattr(campaign, name) for name in SETTINGS}
    # Earlier raters know the old codes, and a service's exit URLs belong to one study.
    settings |= {"name": f"Copy of {campaign}"[:100], "exits": default_exits(campaign.recruiter)}
    if campaign.examples == campaign.template.examples:
        settings["examples"] = None  # So that they follow the copy's question and scale.
    if campaign.imported:
        settings["proof_of_work"] = proof_of_work
    if campaign.imported and not 0 <= campaign.scale_min < campaign.scale_max <= 10:
        settings |= {"scale_min": 0, "scale_max": 10}
    distinct = {p.words.key: p for p in campaign.pairs.all() if not p.words.is_identical}
    origin = ("project", "pair_set", "pilot_of", "template_version", "written_for")
    draft = Campaign(**{name: getattr(campaign, name) for name in origin}, **settings)
    return _create(draft, list(distinct.values()))


@transaction.atomic
def edit_campaign(
    *, campaign: Campaign, by: User | None = None, with_safeguards: bool = False, **settings: Any
) -> None:
    """Change settings. `texts` and `exits` are merged into those there; an empty entry resets.

    `with_safeguards` gives a draft that moves to a recruiting service those that it lacks.
    """
    locked, given = lock(campaign), {*settings, *settings.get("texts", ())}
    _tidy(locked)  # A text that Relatum has gained since the launch is no change of the user's.
    settings["texts"] = locked.texts | settings.get("texts", {})
    settings["exits"] = merge_exits(locked.exits, settings.get("exits", {}))
    before = {name: getattr(locked, name) for name in SETTINGS}
    earlier = copy(locked)
    for name, value in settings.items():
        setattr(locked, name, value)
    translated = follow_language(locked, earlier)
    _tidy(locked)
    follow_task(locked, translated, given=given)
    if (
        with_safeguards
        and not earlier.recruiting.is_service
        and locked.state == Campaign.State.DRAFT
    ):
        add_safeguards(locked, apart_from=given)
    if "minimum_hourly" not in given and earlier.minimum_hourly == usual_minimum(earlier.currency):
        locked.minimum_hourly = usual_minimum(locked.currency)
    changed = [name for name in SETTINGS if getattr(locked, name) != before[name]]
    free = changeable(earlier)
    if fixed := [name for name in changed if name not in free]:
        cause = f"After launch, these cannot be changed: {', '.join(fixed)}. Copy the campaign."
        raise Refusal("launched", cause)
    if "recruiter" in changed:
        moved = (before["recruiter"], locked.recruiter)
        locked.exits = carry_exits(before["exits"], locked.exits, *moved)
        if "pad_batches" not in changed:
            locked.pad_batches |= locked.recruiting.is_service
    locked.save()
    if locked.reward is not None:  # Those who joined before it was entered were promised no other.
        locked.raters.filter(reward=None).update(reward=locked.reward, currency=locked.currency)
    if {"ratings_per_pair", "kind"} & set(changed):
        plan_units(locked, rng=np.random.default_rng())
    elif "max_skips" in changed:
        mark_retired(locked)
        slots.unsettle(locked)
    if changed and locked.state != Campaign.State.DRAFT and not locked.imported:
        require_workable(locked)
        fix_material(locked)
        if set(STOPPING) & set(changed):
            apply_rule(locked)
        detail = ", ".join(
            f"{name} from {before[name]} to {getattr(locked, name)}"
            if isinstance(before[name], int | float | Decimal)
            else name
            for name in changed
        )
        Event.objects.create(campaign=locked, by=by, action="changed", detail=detail)
    campaign.refresh_from_db()


@transaction.atomic
def add_campaign_pairs(
    *, campaign: Campaign, pairs: Iterable[WordPair], by: User | None = None
) -> list[str]:
    """Add the pairs that are new, at once, and say why each of the others was left out."""
    campaign = lock(campaign)
    if campaign.imported:
        raise Refusal("imported", "Imported ratings take no further pairs. Copy the campaign.")
    added, left_out = keep_new_pairs(pairs, present=campaign.pairs.all(), origin=campaign.pair_set)
    if added:
        CampaignPair.objects.bulk_create(
            CampaignPair(campaign=campaign, **pair_columns(pair)) for pair in added
        )
        plan_units(campaign, rng=np.random.default_rng())
        if campaign.state != Campaign.State.DRAFT:
            require_workable(campaign)
            Event.objects.create(
                campaign=campaign, by=by, action="added", detail=f"pairs: {len(added)}"
            )
    return left_out


@transaction.atomic
def set_retired(
    *, campaign: Campaign, pair: WordPair, retired: bool, by: User | None = None
) -> None:
    """Stop asking for a pair, such as one that nobody knows, or ask again. Its answers stay."""
    campaign = lock(campaign)
    either_way = Q(word1=pair.word1, word2=pair.word2) | Q(word1=pair.word2, word2=pair.word1)
    senses = list(campaign.pairs.filter(either_way))
    meant = [one.pk for one in senses if one.words.key == pair.key]
    if not meant and len(senses) > 1:
        cause = f"{quoted(' / '.join(pair))} has several senses here. Give its meanings too."
        raise RelatumError(cause, code="several_senses")
    named = campaign.pairs.filter(pk__in=meant or [one.pk for one in senses])
    if not named.update(retired=retired, kept=not retired):
        raise RelatumError(
            f"This campaign has no pair {quoted(' / '.join(pair))}.", code="unknown_pair"
        )
    mark_retired(campaign)
    apply_rule(campaign)
    slots.unsettle(campaign)
    action = "retired" if retired else "restored"
    Event.objects.create(campaign=campaign, by=by, action=action, detail=" / ".join(pair))


@transaction.atomic
def delete_draft(*, campaign: Campaign) -> None:
    campaign = lock(campaign)
    if campaign.state != Campaign.State.DRAFT:
        raise Refusal("launched", "A campaign that has been launched cannot be deleted.")
    require_nothing_left(campaign)
    rows = campaign.pairs.count() + 2 * campaign.units.count()
    discard(campaign, rows=rows, **dict.fromkeys(_ORIGINS))


def fix_material(campaign: Campaign) -> None:
    """Store what raters will see, so that neither a new template nor an edit rewrites the past."""
    campaign.texts = campaign.default_texts | campaign.texts
    campaign.examples = campaign.shown_examples
    campaign.save(update_fields=["texts", "examples"])
    latest = campaign.consents.last()
    if campaign.consent and (latest is None or latest.text != campaign.consent):
        version = latest.version + 1 if latest else 1
        Consent.objects.create(campaign=campaign, version=version, text=campaign.consent)


def rows_needed(pairs: int, kind: str, each: int) -> int:
    """Roughly, for a draft: its pairs, its units, and a row for each pair in each unit."""
    return 3 * pairs if kinds.KINDS[kind].has_scale else pairs + 3 * pairs * each // 2


def _create(campaign: Campaign, pairs: Sequence[PairFields]) -> Campaign:
    _tidy(campaign)
    project, origins = campaign.project, {name: getattr(campaign, name) for name in _ORIGINS}
    with staged(
        project, rows=rows_needed(len(pairs), campaign.kind, campaign.ratings_per_pair)
    ) as stage:
        campaign.project, campaign.pair_set, campaign.pilot_of = stage, None, None
        campaign.save()
        store_pairs(CampaignPair, pairs, campaign=campaign.pk)
        plan_units(campaign, rng=np.random.default_rng())
        with transaction.atomic():
            bring_in(stage, project)
            for name, origin in origins.items():  # Either may have been deleted meanwhile.
                if origin and type(origin).objects.filter(pk=origin.pk, project=project).exists():
                    Campaign.objects.filter(pk=campaign.pk).update(**{name: origin})
    campaign.refresh_from_db()
    return campaign


def _tidy(campaign: Campaign) -> None:
    require_scale(campaign)
    require_language(campaign)
    defaults = campaign.default_texts
    own = {
        key: text
        for key, text in campaign.texts.items()
        if text and text != defaults.get(key, text)
    }
    is_fixed = campaign.state != Campaign.State.DRAFT and not campaign.imported
    campaign.texts = defaults | own if is_fixed else own
    campaign.exits = {
        outcome: {"code": given.get("code", ""), "url": given.get("url", "")}
        for outcome, given in campaign.exits.items()
        if any(given.values())
    }

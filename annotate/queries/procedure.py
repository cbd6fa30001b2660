"""How a campaign was run, for the record that a benchmark version keeps."""

from collections.abc import Iterator

from django.db.models import Count, Q, Sum

from annotate.models import Campaign, Rater, Unit
from annotate.queries.automation import find_automation
from annotate.queries.origins import campaign_sampling, campaign_vocabulary
from annotate.queries.pay import pay_summary, payments, promised_rewards
from annotate.queries.plan import campaign_plan
from annotate.queries.rater_page import scale_points
from relatum.judgments.material import Entry, in_pairs, words_of
from relatum.publishing.bundle.dataset import Procedure


def campaign_procedure(campaign: Campaign) -> Procedure:
    raters = list(campaign.raters.values_list("outcome", "excluded", "withdrawn_at"))
    stayed = [(outcome, excluded) for outcome, excluded, withdrew in raters if not withdrew]
    admitted = [row for row in stayed if row[0] != Rater.Outcome.FAILED_COMPREHENSION]
    excluded = [outcome for outcome, is_excluded in admitted if is_excluded]
    automation = find_automation(campaign).record
    if campaign.imported:
        withdrew = len(raters) - len(stayed)
        return Procedure(
            True,
            len(raters),
            len(excluded),
            withdrew=withdrew,
            items=campaign.items,
            automation=automation,
        )
    pay, money = pay_summary(campaign, payments(campaign)), f"{campaign.currency} {{:,.2f}}".format
    return Procedure(
        imported=False,
        joined=len(raters),
        excluded=len(excluded),
        failed_attention=excluded.count(Rater.Outcome.FAILED_ATTENTION),
        failed_comprehension=len(stayed) - len(admitted),
        withdrew=len(raters) - len(stayed),
        service=campaign.recruiting.name if campaign.recruiting.is_service else None,
        language=campaign.language,
        items=campaign.items,
        instructions="\n\n".join(_instructions(campaign)) + "\n",
        batch=campaign_plan(campaign).batch,
        attention_checks=campaign.attention_checks,
        failure_threshold=campaign.failure_threshold,
        stop_rule=" ".join(filter(None, [_stop_rule(campaign), *_skip_rules(campaign)])),
        reward=promised_rewards(campaign),
        hourly=money(pay.hourly) if pay.hourly and not campaign.simulated else None,
        median_minutes=None if campaign.simulated else pay.median_minutes,
        automation=automation,
        vocabulary=campaign_vocabulary(campaign),
        sampling=campaign_sampling(campaign),
        skips=_skips(campaign),
    )


def _skips(campaign: Campaign) -> dict[str, int]:
    found = campaign.units.aggregate(
        times=Sum("skips", default=0),
        units=Count("pk", filter=Q(skips__gt=0)),
        by_skips=Count("pk", filter=Q(retired=Unit.Retired.BY_SKIPS)),
    )
    found["retired"] = found.pop("by_skips")
    return found | {"pairs_retired": campaign.pairs.filter(retired=True).count()}


def _stop_rule(campaign: Campaign) -> str:
    limits = f"with {campaign.min_ratings} to {campaign.ratings_per_pair} ratings per pair."
    if campaign.stop_rule == Campaign.StopRule.RELIABILITY:
        return f"Rating was to stop at a reliability of {campaign.target_reliability:g}, {limits}"
    if campaign.stop_rule == Campaign.StopRule.PRECISION:
        margin = f"±{campaign.target_margin:g}"
        return f"A pair was to be retired once its 95% interval was within {margin}, {limits}"
    return ""


def _skip_rules(campaign: Campaign) -> Iterator[str]:
    if campaign.replace_skips:
        yield "Raters who skipped pairs were given others instead."
    if campaign.max_skips:
        yield f"A pair was no longer given out once {campaign.max_skips} raters had skipped it."


def _instructions(campaign: Campaign) -> Iterator[str]:
    """Without the right answers to checks, which a reopened campaign still needs."""
    wording = campaign.wording
    yield from (wording["title"], wording["instructions"])
    if campaign.recording_notice:
        yield campaign.recording_notice
    if campaign.judgment.has_scale:
        yield "\n".join(f"{point} = {label}" for point, label in scale_points(campaign) if label)
    if campaign.shown_examples:
        yield "\n".join([f"[{wording['examples']}]", *map(_example, campaign.shown_examples)])
    if campaign.practice:
        shown = (f"{_example(one)}  {one.get('feedback', '')}".strip() for one in campaign.practice)
        yield "\n".join(["[Practice]", *shown])
    for entry in campaign.comprehension:
        options = (f"- {option}" for option in entry["options"])
        yield "\n".join([f"[{wording['check_title']}]", entry["question"], *options])
    for consent in campaign.consents.filter(raters__isnull=False).distinct():
        yield f"[Consent form, version {consent.version}]\n{consent.text}"


def _example(entry: Entry) -> str:
    text = " > ".join(map(" / ".join, in_pairs(words_of(entry))))
    return f"{text}: {entry['rating']}" if "rating" in entry else text

"""The check before launch. What cannot work blocks it; what is merely unwise is a warning."""

from collections.abc import Iterator
from ipaddress import ip_address
from urllib.parse import urlsplit

from annotate.models import Campaign
from annotate.problem import Problem
from annotate.queries.admission import exit_for
from annotate.queries.material import material_problems
from annotate.queries.plan import Plan, campaign_plan
from annotate.recruiters.exits import OUTCOMES, WITH_OWN_CODE
from projects.errors import Refusal
from relatum.design.batches import REPEAT_GAP


def problems(
    campaign: Campaign, *, link: str | None = None, plan: Plan | None = None
) -> list[Problem]:
    if campaign.imported:
        return []
    plan = plan or campaign_plan(campaign)
    found = [
        *_design(campaign, plan),
        *material_problems(campaign),
        *_recruiting(campaign, plan),
        *_fairness(campaign, plan),
    ]
    if link and is_local(link) and campaign.recruiting.needs_public_address:
        detail = "Raters cannot reach this address. Serve Relatum in public, and set RELATUM_URL."
        found.append(Problem("local_address", "", detail, blocks=False))
    return sorted(found, key=lambda problem: not problem.blocks)


def require_workable(campaign: Campaign) -> None:
    if blocking := [problem.detail for problem in problems(campaign) if problem.blocks]:
        raise Refusal("cannot_work", " ".join(blocking))


def require_showable(campaign: Campaign) -> None:
    """Refuse a preview of material that does not fit the task."""
    if campaign.imported:
        raise Refusal("imported", "Imported ratings have no page for raters.")
    for problem in material_problems(campaign):
        if problem.code in ("wrong_words", "off_the_scale"):
            raise Refusal("cannot_work", problem.detail)


def is_local(link: str) -> bool:
    host = urlsplit(link).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _design(campaign: Campaign, plan: Plan) -> Iterator[Problem]:
    if plan.batch == 0:
        yield Problem("too_few_pairs", "design", "There are too few pairs for this task.")
    if 0 < campaign.attention_checks < campaign.failure_threshold:
        detail = (
            f"Failing takes {campaign.failure_threshold} missed attention checks, but a batch "
            f"holds only {campaign.attention_checks}."
        )
        yield Problem("too_few_checks", "quality", detail)
    elif (
        len(campaign.answers) == 2
        and 0 < campaign.attention_checks < 2 * campaign.failure_threshold
    ):
        detail = "One key pressed throughout passes half the checks, so it would fail nobody."
        yield Problem("checks_too_easy", "quality", detail, blocks=False)
    if campaign.stop_rule and not campaign.judgment.has_scale:
        yield Problem("no_rule_for_comparisons", "design", "Stopping rules need a rating scale.")
    elif campaign.stop_rule and campaign.min_ratings >= campaign.ratings_per_pair:
        detail = "The fewest ratings are no fewer than the target, so the rule can save nothing."
        yield Problem("rule_saves_nothing", "stopping", detail, blocks=False)
    if campaign.gold_per_batch > len(campaign.gold):
        detail = (
            f"Each batch should hold {campaign.gold_per_batch} gold pairs, but the list has "
            f"{len(campaign.gold)}."
        )
        yield Problem("too_little_gold", "quality", detail)
    if campaign.gold and not campaign.gold_per_batch:
        detail = "There are gold pairs, but no batch will hold any."
        yield Problem("unused_gold", "quality", detail, blocks=False)
    if campaign.repeats and plan.batch < REPEAT_GAP + campaign.repeats:
        detail = (
            f"Repeats come {REPEAT_GAP} pairs apart, so {campaign.repeats} of them need a batch of "
            f"{REPEAT_GAP + campaign.repeats}. Yours has {plan.batch}."
        )
        yield Problem("no_room_for_repeats", "quality", detail)


def _recruiting(campaign: Campaign, plan: Plan) -> Iterator[Problem]:
    done = exit_for(campaign, "completed", "ID")
    if campaign.recruiting.is_service and "completed" not in campaign.exits:
        detail = (
            f"There is no code or URL for completion, so {campaign.recruiting.name} cannot pay."
        )
        yield Problem("no_exit", "recruiting", detail)
    for outcome, given in campaign.exits.items():
        name, other = OUTCOMES[outcome][0], exit_for(campaign, outcome, "ID")
        has_own = outcome in WITH_OWN_CODE and campaign.recruiting.takes_own_codes
        if "{code}" in given["url"] and not (given["code"] or has_own):
            yield Problem("no_code", "recruiting", f"The URL for “{name}” needs a code.")
        elif outcome != "completed" and any(
            done[k] and other[k] == done[k] for k in ("code", "url")
        ):
            # Those who fail attention did the work, and a researcher may choose to pay them.
            detail = f"“{name}” has the same exit as “Completed”, so it would be paid."
            yield Problem("same_exit", "recruiting", detail, blocks=outcome != "failed_attention")
    possible = {"no_consent": campaign.consent, "failed_comprehension": campaign.comprehension}
    possible |= {"failed_attention": bool(campaign.attention_checks), "full": True}
    lacking = [
        OUTCOMES[key][0]
        for key, can in possible.items()
        if can and key not in (*campaign.exits, *campaign.recruiting.unpaid_without_exit)
    ]
    for outcome in campaign.recruiting.unpaid_without_exit:
        if any(campaign.exits.get(outcome, {}).values()):
            detail = (
                f"“{OUTCOMES[outcome][0]}” has an exit. If it is a screen-out, "
                f"{campaign.recruiting.name} pays these people. Leave it empty."
            )
            yield Problem("paid_exit", "recruiting", detail, blocks=False)
    if lacking and campaign.recruiting.is_service:
        detail = f"These outcomes do not lead back to the service: {', '.join(lacking).lower()}."
        yield Problem("missing_exits", "recruiting", detail, blocks=False)
    yield from campaign.recruiting.problems(campaign, plan)


def _fairness(campaign: Campaign, plan: Plan) -> Iterator[Problem]:
    if plan.hourly is not None and plan.hourly < campaign.lowest_hourly:
        detail = (
            f"At an estimated {plan.minutes:.1f} minutes, the reward is {campaign.currency} "
            f"{plan.hourly:.2f} an hour, below the minimum of {campaign.lowest_hourly:.2f}."
        )
        yield Problem("low_pay", "recruiting", detail, blocks=False)
    if not campaign.recruiting.is_service:
        return
    if not campaign.consent:
        yield Problem("no_consent", "steps", "Raters are not asked for consent.", blocks=False)
    if not campaign.attention_checks:
        lacking = "attention" if campaign.comprehension else "attention or comprehension"
        detail = f"There are no {lacking} checks, so you have no reason to refuse careless work."
        yield Problem("no_checks", "quality", detail, blocks=False)
    if plan.is_uneven and not campaign.pad_batches:
        detail = "The last raters will get less work for the same pay. Give everyone equal work."
        yield Problem("unequal_work", "design", detail, blocks=False)

"""The check before launch. What cannot work blocks it; what is merely unwise is a warning."""

from collections.abc import Iterator
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from annotate.models import Campaign
from annotate.queries.admission import exit_for
from annotate.queries.plan import Plan, campaign_plan
from annotate.study.recruiters import OUTCOMES, WITH_OWN_CODE, failures_to_refuse_pay
from annotate.study.shapes import words_of
from annotate.study.templates import CONTACT_BLANK
from projects.errors import Refusal
from relatum.errors import quoted
from relatum.pairs.batch import REPEAT_GAP
from relatum.words import WordPair


@dataclass(frozen=True)
class Problem:
    code: str
    section: str
    """The part of the settings that mends it."""
    detail: str
    blocks: bool = True


def problems(campaign: Campaign, *, link: str | None = None) -> list[Problem]:
    if campaign.imported:
        return []
    plan = campaign_plan(campaign)
    found = [
        *_design(campaign, plan),
        *_material(campaign),
        *_recruiting(campaign, plan),
        *_fairness(campaign, plan),
    ]
    if link and is_local(link) and campaign.recruiter != "open":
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
    for problem in _material(campaign):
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
    elif campaign.is_comparative and 0 < campaign.attention_checks < 2 * campaign.failure_threshold:
        detail = "One key pressed throughout passes half the checks, so it would fail nobody."
        yield Problem("checks_too_easy", "quality", detail, blocks=False)
    if campaign.stop_rule and campaign.is_comparative:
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


def _material(campaign: Campaign) -> Iterator[Problem]:
    studied = {_key(*pair) for pair in campaign.pairs.values_list("word1", "word2")}
    low, high = campaign.scale_min, campaign.scale_max
    for what, section, entries, numbers in (
        ("example", "steps", campaign.shown_examples, ("rating",)),
        ("practice pair", "steps", campaign.practice, ("low", "high")),
        ("gold pair", "quality", campaign.gold, ("low", "high")),
    ):
        seen = set()
        for entry in entries:
            words = words_of(entry)
            name = f"The {what} {quoted(' / '.join(words))}"
            key = frozenset(map(_key, words[::2], words[1::2]))
            if len(words) != (4 if campaign.is_comparative else 2):
                needed = "four words to compare" if campaign.is_comparative else "two words"
                yield Problem("wrong_words", section, f"{name} needs {needed}.")
            elif key in seen:
                yield Problem("listed_twice", section, f"{name} is listed twice.")
            elif not campaign.is_comparative:
                if any(entry.get(number) not in campaign.scale for number in numbers):
                    detail = f"{name} needs ratings from {low} to {high}."
                    yield Problem("off_the_scale", section, detail)
                if key <= studied:
                    detail = f"{name} is also one of the study's pairs."
                    yield Problem("in_the_study", section, detail, blocks=section == "quality")
            seen.add(key)
    if any(int(point) not in range(low, high + 1) for point in campaign.labels):
        yield Problem("label_off_the_scale", "design", f"A label lies outside {low} to {high}.")
    if CONTACT_BLANK in campaign.consent:
        detail = f"The consent form still says {CONTACT_BLANK}."
        yield Problem("consent_unfinished", "steps", detail)
    defaults = campaign.default_texts
    if not campaign.replace_skips:
        del defaults["instead"]
    english = sum(campaign.texts.get(key, text) == text for key, text in defaults.items())
    if english and campaign.language.lower().partition("-")[0] != "en":
        detail = f"{english} of the {len(defaults)} texts are still in English."
        yield Problem("untranslated", "wording", detail, blocks=False)


def _recruiting(campaign: Campaign, plan: Plan) -> Iterator[Problem]:
    done = exit_for(campaign, "completed", "ID")
    if campaign.preset.is_service and "completed" not in campaign.exits:
        detail = f"There is no code or URL for completion, so {campaign.preset.name} cannot pay."
        yield Problem("no_exit", "recruiting", detail)
    elif campaign.recruiter == "sona" and "{id}" not in campaign.exits["completed"]["url"]:
        detail = "SONA's completion URL must hold survey_code={id}, or nobody gets credit."
        yield Problem("no_id_in_exit", "recruiting", detail)
    for outcome, given in campaign.exits.items():
        name, other = OUTCOMES[outcome][0], exit_for(campaign, outcome, "ID")
        has_own = outcome in WITH_OWN_CODE and campaign.recruiter != "prolific"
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
        OUTCOMES[key][0] for key, can in possible.items() if can and key not in campaign.exits
    ]
    if lacking and campaign.preset.is_service:
        detail = f"These outcomes do not lead back to the service: {', '.join(lacking).lower()}."
        yield Problem("missing_exits", "recruiting", detail, blocks=False)
    if campaign.recruiter == "invitations" and (count := campaign.invitees.count()) < plan.places:
        detail = f"It takes {plan.places} raters to fill the campaign; {count} are invited."
        yield Problem("too_few_invited", "", detail, blocks=False)


def _fairness(campaign: Campaign, plan: Plan) -> Iterator[Problem]:
    if plan.hourly is not None and plan.hourly < campaign.minimum_hourly:
        detail = (
            f"At a guess of {plan.minutes:.1f} minutes, the reward is {campaign.currency} "
            f"{plan.hourly:.2f} an hour, below your minimum of {campaign.minimum_hourly}."
        )
        yield Problem("low_pay", "recruiting", detail, blocks=False)
    if not campaign.preset.is_service:
        return
    if not campaign.consent:
        yield Problem("no_consent", "steps", "Raters are not asked for consent.", blocks=False)
    if plan.is_uneven and not campaign.pad_batches:
        detail = "The last raters will get less work for the same pay. Give everyone equal work."
        yield Problem("unequal_work", "design", detail, blocks=False)
    strict = campaign.failure_threshold < failures_to_refuse_pay(plan.minutes)
    if campaign.recruiter == "prolific" and campaign.attention_checks and strict:
        detail = "In a study of five minutes or more, Prolific asks for two missed checks."
        yield Problem("too_strict", "quality", detail, blocks=False)


def _key(word1: str, word2: str) -> tuple[str, str]:
    return WordPair(word1.casefold(), word2.casefold()).key

"""Adding the pairs that an undecided verdict asks for."""

from dataclasses import dataclass, replace

from django.db import transaction

from annotate.actions.extending import are_given_out, extend_campaign, take_back_pairs
from annotate.actions.pair_sets import usable_measures
from annotate.models import Campaign
from annotate.queries.design import project_design
from annotate.queries.further import Price, draw_further_pairs, price_of, room_for_pairs
from annotate.queries.stamps import campaign_stamp, is_small
from evaluation.models import Benchmark, Extension
from evaluation.queries.verdicts import Finding, find_verdict
from projects import jobs
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Job, User
from projects.results import Stored
from relatum.errors import Message, RelatumError
from relatum.evaluation.verdict import Verdict

EXTEND_CAMPAIGN = "extend-campaign"


@dataclass(frozen=True)
class Offer:
    verdict: Verdict
    """With the cost of the further pairs in this campaign."""
    price: Price | None = None
    """Of the pairs that can be added: those needed, or as many as there is room for."""
    obstacle: str | None = None
    """Why an undecided verdict cannot be followed up here."""


def offer_for(finding: Finding) -> Offer:
    verdict, campaign = finding.verdict, finding.benchmark.campaign
    if not verdict.pairs_needed:
        return Offer(verdict)
    if (obstacle := _obstacle(finding.benchmark)) or campaign is None:
        return Offer(verdict, obstacle=obstacle)
    needed, possible = _prices(campaign, verdict.pairs_needed)
    verdict = replace(verdict, cost=needed.in_words)
    if possible is None:
        return Offer(verdict, obstacle="The campaign's words give no further pairs.")
    return Offer(verdict, possible)


def _price(campaign: Campaign, pairs: int) -> tuple[Price, Price | None]:
    """Of so many pairs, and of as many of them as there is room for."""
    price, room = price_of(campaign, pairs), _room(campaign)
    return price, None if room < 1 else price if pairs <= room else price_of(campaign, room)


def _price_inputs(campaign: Campaign, pairs: int) -> object:
    return campaign_stamp(campaign), project_design(campaign.project).fee_percent


_prices = Stored[Campaign, tuple[Price, Price | None]](
    "price", "Pricing the further pairs", _price, is_small, _price_inputs
)
_room = Stored[Campaign, int]("room", "Counting pairs", room_for_pairs, is_small, campaign_stamp)


def extension_of(benchmark: Benchmark) -> Extension | None:
    return Extension.objects.filter(benchmark=benchmark).select_related("job").first()


def can_take_back(extension: Extension) -> bool:
    return extension.job.state == Job.State.DONE and not are_given_out(extension.added)


def start_extension(
    *, benchmark: Benchmark, by: User | None, pairs: int | None = None
) -> Extension:
    """Start a job that adds `pairs`, or those that the verdict needs, and reopens the campaign."""
    if pairs is None:
        pairs = _pairs_offered(benchmark)
    room = _room(benchmark.campaign) if benchmark.campaign and not _obstacle(benchmark) else 0
    with transaction.atomic():
        _locked_campaign(benchmark)
        if (earlier := extension_of(benchmark)) and earlier.job.state != Job.State.FAILED:
            raise Refusal("extended", "Pairs have been added for this version already.")
        if not 1 <= pairs <= room:
            raise RelatumError(
                f"There is room for {room:,} further pairs, not {pairs:,}.",
                code="no_room_for_pairs",
            )
        Extension.objects.filter(benchmark=benchmark).delete()
        job = jobs.enqueue(project=benchmark.project, kind=EXTEND_CAMPAIGN)
        return Extension.objects.create(benchmark=benchmark, job=job, by=by, count=pairs)


def extend(attempt: jobs.Attempt) -> None:
    extension = Extension.objects.filter(job=attempt.job_id).first()
    if extension is None or (campaign := extension.benchmark.campaign) is None:
        raise RelatumError("A later request has taken the place of this one.", code="superseded")
    attempt.report(0.2, "Drawing further pairs")
    vocabulary = campaign.pair_set.vocabulary if campaign.pair_set else None
    measures = usable_measures(campaign.project, vocabulary)
    seed = extension.benchmark.version
    chosen = draw_further_pairs(campaign, measures, count=extension.count, seed=seed)
    with attempt.commit():
        extension.added, extension.state_before = extend_campaign(
            campaign=_locked_campaign(extension.benchmark), chosen=chosen, by=extension.by
        )
        extension.save(update_fields=["added", "state_before"])


@transaction.atomic
def take_back(*, benchmark: Benchmark, by: User | None) -> None:
    """Remove the added pairs and leave the campaign as it was, if no rater has had any."""
    campaign = benchmark.campaign and lock(benchmark.campaign)
    extension = extension_of(benchmark)
    if campaign is None or extension is None or extension.job.state != Job.State.DONE:
        raise Refusal("not_extended", "No pairs have been added for this version.")
    take_back_pairs(campaign=campaign, pairs=extension.added, state=extension.state_before, by=by)
    extension.delete()


def _pairs_offered(benchmark: Benchmark) -> int:
    if obstacle := _obstacle(benchmark):
        raise Refusal("cannot_extend", obstacle)
    finding = find_verdict(benchmark)
    if finding.waiting:
        raise Refusal("scoring", "Wait until every measure is scored.")
    offer = offer_for(finding)
    if offer.price is None:
        raise Refusal("not_needed", offer.obstacle or "This verdict needs no further pairs.")
    return offer.price.pairs


def _locked_campaign(benchmark: Benchmark) -> Campaign:
    """Its campaign, if that can take further pairs now."""
    campaign = benchmark.campaign = benchmark.campaign and lock(benchmark.campaign)
    if (obstacle := _obstacle(benchmark)) or campaign is None:
        raise Refusal("cannot_extend", obstacle or "")
    return campaign


def _obstacle(benchmark: Benchmark) -> str | None:
    campaign = benchmark.campaign
    if campaign is None or campaign.imported:
        return Message(
            "imported", "These ratings were gathered elsewhere, so pairs cannot be added here."
        )
    if benchmark.retired_at or campaign.benchmarks.filter(version__gt=benchmark.version).exists():
        return "This is not the campaign's current version."
    if not campaign.settled:
        return "The campaign is running again. Its next version will bring a new verdict."
    return None

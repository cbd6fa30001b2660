"""A campaign's results with and without the raters who show signs of automation."""

from dataclasses import dataclass
from functools import lru_cache

from annotate.models import Campaign
from annotate.queries.agreement import counted_judgments
from annotate.queries.automation import Automation, find_automation
from evaluation.models import Benchmark, FrozenRating
from evaluation.queries.benchmarks import SEED, frozen_judgments
from evaluation.queries.contrasts import Comparison
from relatum.errors import Message, RelatumError
from relatum.estimate import Estimate
from relatum.evaluation.contrast.contrast import Contrast, Shared
from relatum.evaluation.contrast.sides import Side
from relatum.judgments.summary import Summary

NAMES = ("all raters", "those not flagged")
_MAIN_STATISTICS = 3


@dataclass(frozen=True)
class WithAndWithout:
    campaign: Campaign
    automation: Automation
    summaries: tuple[Summary, ...] = ()
    """Of the answers that count now, with and without. Empty if no flagged rater has any."""
    benchmark: Benchmark | None = None
    contrast: Contrast | None = None
    """Of that version, which is the newest."""
    why_no_verdicts: str = ""

    @property
    def statistics(self) -> list[tuple[str, str, Estimate, Estimate]]:
        """The name and title of the main ones, each with its two values."""
        first, second = (one.statistics for one in self.summaries)
        main = list(self.campaign.judgment.statistics.items())[:_MAIN_STATISTICS]
        return [(name, title, first[name], second[name]) for name, (title, _) in main]

    @property
    def reliability(self) -> list[Estimate]:
        return [one.statistics[self.campaign.judgment.reliability] for one in self.summaries]


def with_and_without(campaign: Campaign) -> WithAndWithout:
    """This is for editors and owners, as flags are. It changes nothing."""
    automation, kind = find_automation(campaign), campaign.judgment
    everyone, flagged = counted_judgments(campaign), frozenset(automation.flags)
    if flagged.isdisjoint(everyone.raters):
        why = Message(
            "none_flagged", "No flagged rater's answers count, so the results are the same."
        )
        return WithAndWithout(campaign, automation, why_no_verdicts=why)
    rest = kind.collect(
        everyone.pairs, (row for row in kind.rows(everyone) if row[0] not in flagged)
    )
    found = (campaign, automation, (kind.summarise(everyone), kind.summarise(rest)))
    benchmark = campaign.benchmarks.order_by("version").last()
    if benchmark is None or benchmark.retired_at:
        why = Message("not_frozen", "The verdicts come when the campaign is full or closed.")
        return WithAndWithout(*found, why_no_verdicts=why)
    if (
        not FrozenRating.objects.filter(pair__benchmark=benchmark)
        .exclude(rater__in=flagged)
        .exists()
    ):
        why = Message("all_flagged", "Every rater is flagged, so there is no verdict without them.")
        return WithAndWithout(*found, benchmark, why_no_verdicts=why)
    try:
        contrast = _compare(benchmark, flagged).with_verdicts()
    except RelatumError as error:
        return WithAndWithout(*found, benchmark, why_no_verdicts=Message(error.code, error.message))
    why = Message("no_measures", "The project has no measures yet, and so no verdict.")
    return WithAndWithout(*found, benchmark, contrast, "" if contrast.verdicts else why)


# A benchmark's answers never change.
@lru_cache(maxsize=4)
def _compare(benchmark: Benchmark, flagged: frozenset[str]) -> Comparison:
    first, second = (
        Side.of_judgments(
            benchmark.judgment,
            frozen_judgments(benchmark, without=without),
            name=name,
            simulated=benchmark.simulated,
        )
        for name, without in zip(NAMES, ((), flagged), strict=True)
    )
    shared, why = Shared.of(first, second), Message("same_raters", "The two share their raters.")
    return Comparison((benchmark, benchmark), shared, shared.contrast(seed=SEED, why_untested=why))

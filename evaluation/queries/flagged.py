"""A campaign's results with and without the raters who show signs of automation."""

from dataclasses import dataclass

from annotate.models import Campaign
from annotate.queries.agreement import counted_judgments
from annotate.queries.automation import Automation
from annotate.queries.quality import campaign_quality, quality_stamp
from annotate.queries.stamps import is_small
from evaluation.models import Benchmark
from evaluation.queries.contrasts import Comparison
from evaluation.queries.frozen import frozen_raters
from projects.results import Stored
from relatum.errors import Message, RelatumError
from relatum.estimate import Estimate
from relatum.evaluation.contrast.contrast import Contrast
from relatum.judgments.summary import Summary

_MAIN_STATISTICS = 3


@dataclass(frozen=True)
class Totals:
    """A summary without its pairs."""

    raters: int
    statistics: dict[str, Estimate]


@dataclass(frozen=True)
class WithAndWithout:
    campaign: Campaign
    automation: Automation
    summaries: tuple[Totals, ...] = ()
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
    automation, summaries = _summaries(campaign)
    flagged = tuple(sorted(automation.flags))
    if not summaries:
        why = Message(
            "none_flagged", "No flagged rater's answers count, so the results are the same."
        )
        return WithAndWithout(campaign, automation, why_no_verdicts=why)
    found = (campaign, automation, summaries)
    benchmark = campaign.benchmarks.order_by("version").last()
    if benchmark is None or benchmark.retired_at:
        why = Message("not_frozen", "The verdicts come when the campaign is full or closed.")
        return WithAndWithout(*found, why_no_verdicts=why)
    if not set(frozen_raters(benchmark)).difference(flagged):
        why = Message("all_flagged", "Every rater is flagged, so there is no verdict without them.")
        return WithAndWithout(*found, benchmark, why_no_verdicts=why)
    try:
        contrast = Comparison(benchmark, ("flagged", flagged)).with_verdicts(in_brief=True)
    except RelatumError as error:
        return WithAndWithout(*found, benchmark, why_no_verdicts=Message(error.code, error.message))
    why = Message("no_measures", "The project has no measures yet, and so no verdict.")
    return WithAndWithout(*found, benchmark, contrast, "" if contrast.verdicts else why)


def _summarise(campaign: Campaign) -> list[Summary]:
    kind, flagged = campaign.judgment, campaign_quality(campaign).automation.flags.keys()
    if not flagged or flagged.isdisjoint((everyone := counted_judgments(campaign)).raters):
        return []
    rest = kind.collect(
        everyone.pairs, (row for row in kind.rows(everyone) if row[0] not in flagged)
    )
    return [kind.summarise(everyone), kind.summarise(rest)]


def _in_brief(campaign: Campaign) -> tuple[Automation, tuple[Totals, ...]]:
    totals = tuple(Totals(one.raters, one.statistics) for one in _summarise(campaign))
    return campaign_quality(campaign).automation, totals


_TITLE = "Looking for signs of automation"
_summaries = Stored[Campaign, tuple[Automation, tuple[Totals, ...]]](
    "with and without", _TITLE, _in_brief, is_small, quality_stamp
)
agreement_with_and_without = Stored[Campaign, list[dict[str, object]]](
    "whole with and without",
    _TITLE,
    lambda campaign: [one.as_json() for one in _summarise(campaign)],
    is_small,
    quality_stamp,
)
"""The whole summaries as JSON, or none if no flagged rater's answers count."""

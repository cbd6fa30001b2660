"""Who is owed what. Only here do the ids that raters came with leave the database."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from statistics import median

from annotate.models import Batch, Campaign, Rater, Rating
from annotate.queries.quality import seconds_taken
from annotate.study.recruiters import failures_to_refuse_pay
from relatum.tables.write import write_table


@dataclass(frozen=True)
class Payment:
    rater: Rater
    minutes: float | None
    needs_review: bool
    """Nothing is decided, though they finished, or left ratings that count."""

    @property
    def code(self) -> str:
        return self.rater.completion_code


@dataclass(frozen=True)
class PaySummary:
    approved: int
    declined: int
    to_review: int
    median_minutes: float | None
    hourly: float | None
    top_up: Decimal | None
    """The bonus for each rater that would bring the median up to the minimum."""
    bonuses: Decimal
    total: Decimal | None
    failures_to_refuse: int | None

    @property
    def below_minimum(self) -> bool:
        return bool(self.top_up)


def payments(campaign: Campaign) -> list[Payment]:
    used = set(
        Rating.objects.of(campaign)
        .counted()
        .values_list("item__batch__rater", flat=True)
        .distinct()
    )
    rows = []
    for rater in campaign.raters.select_related("batch", "consent"):
        seconds, state = seconds_taken(rater), rater.batch.state
        worked = state == Batch.State.FINISHED or (
            state == Batch.State.EXPIRED and rater.id in used
        )
        rows.append(Payment(rater, seconds and seconds / 60, worked and not rater.pay))
    return rows


def pay_summary(campaign: Campaign, rows: Sequence[Payment]) -> PaySummary:
    finished = [row for row in rows if row.rater.batch.state == Batch.State.FINISHED]
    times = [row.minutes for row in finished if row.minutes]
    minutes, reward = median(times) if times else None, campaign.reward
    hourly = float(reward) * 60 / minutes if minutes and reward is not None else None
    top_up = None
    if minutes and reward is not None:
        fair = campaign.minimum_hourly * Decimal(round(minutes * 60_000)) / 3_600_000
        top_up = max(fair - reward, Decimal(0)).quantize(Decimal("0.01"), "ROUND_UP")
    approved = sum(row.rater.pay == Rater.Pay.APPROVED for row in rows)
    bonuses = sum(
        (row.rater.bonus for row in rows if row.rater.pay != Rater.Pay.DECLINED), Decimal(0)
    )
    return PaySummary(
        approved=approved,
        declined=sum(row.rater.pay == Rater.Pay.DECLINED for row in rows),
        to_review=sum(row.needs_review for row in rows),
        median_minutes=minutes,
        hourly=hourly,
        top_up=top_up,
        bonuses=bonuses,
        total=None if reward is None else reward * approved + bonuses,
        failures_to_refuse=failures_to_refuse_pay(minutes) if minutes else None,
    )


def approval_list(campaign: Campaign) -> bytes:
    """One id a line, to paste into the recruiter's site."""
    return _lines(campaign.raters.filter(pay=Rater.Pay.APPROVED).values_list("participant"))


def bonus_list(campaign: Campaign) -> bytes:
    """Lines of `id,amount`, in pounds or dollars and not in cents."""
    owed = campaign.raters.filter(bonus__gt=0).exclude(pay=Rater.Pay.DECLINED)
    return _lines((rater.participant, f"{rater.bonus:.2f}") for rater in owed)


def payment_sheet(campaign: Campaign) -> bytes:
    header = (
        *("participant", "submission", "outcome", "code", "minutes", "pay", "bonus"),
        *("consent_version", "consented_at", "withdrawn_at"),
    )
    rows = []
    for row in payments(campaign):
        r = row.rater
        times = (f"{t:%Y-%m-%dT%H:%M:%SZ}" if t else "" for t in (r.consented_at, r.withdrawn_at))
        money = (row.minutes and round(row.minutes, 2), r.pay, float(r.bonus))
        version = r.consent.version if r.consent else None
        rows.append((r.participant, r.submission, r.outcome, row.code, *money, version, *times))
    return write_table(header, rows, style="xlsx", simulated=campaign.simulated)


def _lines(rows: Iterable[Sequence[str]]) -> bytes:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(rows)
    return out.getvalue().encode()


PAY_FILES = {
    "approve": (approval_list, "txt"),
    "bonuses": (bonus_list, "txt"),
    "payments": (payment_sheet, "xlsx"),
}

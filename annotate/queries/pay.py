"""Who is owed what. The ids that raters came with are shown for payment alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from statistics import median

from django.db.models import Count, Exists, OuterRef, Q, Sum

from annotate.models import Batch, Campaign, Rater, Rating
from annotate.queries.prolific import bonuses_paid
from annotate.queries.quality import seconds_taken
from annotate.queries.stamps import campaign_stamp
from projects.results import Stored
from relatum.errors import Message
from relatum.files.write import write_rows, write_table

_FEW_RATERS = 2_000


@dataclass(frozen=True)
class Payment:
    rater: Rater
    minutes: float | None
    needs_review: bool
    """Nothing is decided, though they finished, or left ratings that count."""

    @property
    def code(self) -> str:
        return self.rater.completion_code

    @property
    def remark(self) -> str:
        return bonus_remark(self.rater)


@dataclass(frozen=True)
class PaySummary:
    approved: int
    declined: int
    to_review: int
    median_minutes: float | None
    hourly: float | None
    """The median reward over the median time, without bonuses."""
    shortfalls: dict[str, Decimal]
    """By id, what each approved rater lacks of the minimum for the median time, after any bonus."""
    bonuses: Decimal
    totals: dict[str, Decimal]
    """By currency, the approved rewards and the bonuses. It is empty if no reward is known."""
    failures_to_refuse: int | None
    review_by: datetime | None
    """When the recruiter approves the first work that is not approved here."""

    @property
    def below_minimum(self) -> bool:
        return bool(self.shortfalls)

    @property
    def top_up(self) -> Decimal | None:
        """The most that any rater lacks."""
        return None if self.hourly is None else max(self.shortfalls.values(), default=Decimal(0))

    @property
    def top_up_total(self) -> Decimal:
        return sum(self.shortfalls.values(), Decimal(0))

    @property
    def total(self) -> Decimal | None:
        return next(iter(self.totals.values())) if len(self.totals) == 1 else None


def bonus_remark(rater: Rater) -> str:
    """What whoever pays this rater's bonus should know, if anything."""
    if not rater.bonus:
        return ""
    if not rater.bonus_due:
        return "not paid: declined"
    if rater.withdrawn_at:
        return "withdrew"
    if rater.pay == Rater.Pay.RETURN:
        return "asked to return"
    if rater.outcome == Rater.Outcome.COMPLETED:
        return ""
    return rater.get_outcome_display().lower() if rater.outcome else "did not finish"


def bonus_notes(raters: Iterable[Rater]) -> list[str]:
    """Sentences on those of `raters` whose bonus may have been given by mistake."""
    bonuses = [rater for rater in raters if rater.bonus]
    notes: list[str] = []
    if remarks := Counter(filter(None, (bonus_remark(one) for one in bonuses if one.bonus_due))):
        who = ", ".join(f"{remark} ({count:,})" for remark, count in remarks.items())
        notes.append(
            Message(
                "check_bonuses",
                f"Check these on the bonus list: {who}. A bonus of 0 takes someone off it.",
            )
        )
    if declined := sum(not rater.bonus_due for rater in bonuses):
        notes.append(
            Message(
                "declined_bonuses",
                f"The bonus list leaves out those whose pay is declined ({declined:,}).",
            )
        )
    return notes


def pay_notes(campaign: Campaign, raters: Sequence[Rater]) -> list[str]:
    """What whoever pays from the lists should check first."""
    notes = bonus_notes(raters)
    ids = Counter(
        campaign.recruiting.listed_id(one.participant)
        for one in raters
        if one.pay != Rater.Pay.DECLINED
    )
    if twice := [one for one, count in ids.items() if count > 1]:
        notes.append(
            Message(
                "id_twice", f"Decline one row of each id that is here twice: {', '.join(twice)}."
            )
        )
    if others := sorted({rater.currency for rater in raters} - {"", campaign.currency}):
        notes.append(
            Message(
                "other_currency",
                f"Some rewards are in {' or '.join(others)}. Those raters' bonuses are too, "
                "also on the bonus list, and their pay is not compared with the minimum.",
            )
        )
    return notes


def payments(campaign: Campaign, raters: Iterable[Rater] | None = None) -> list[Payment]:
    """For `raters`, who come with their batches, or else for all."""
    counted = Rating.objects.counted().filter(item__batch=OuterRef("pk"))
    left = campaign.batches.filter(Exists(counted), state=Batch.State.EXPIRED)
    used, rows = set(left.values_list("rater", flat=True)), []
    for rater in campaign.raters.select_related("batch", "consent") if raters is None else raters:
        seconds, state = seconds_taken(rater), rater.batch.state
        worked = state == Batch.State.FINISHED or (
            state == Batch.State.EXPIRED and rater.id in used
        )
        rows.append(Payment(rater, seconds and seconds / 60, worked and not rater.pay))
    return rows


def pay_summary(campaign: Campaign, rows: Sequence[Payment]) -> PaySummary:
    raters = [row.rater for row in rows]
    finished = [row for row in rows if row.rater.batch.state == Batch.State.FINISHED]
    times = [row.minutes for row in finished if row.minutes]
    minutes, fair = median(times) if times else None, None
    rewards = _rewards(campaign, (row.rater for row in finished))
    if minutes and rewards:
        exact = campaign.lowest_hourly * Decimal(round(minutes * 60_000)) / 3_600_000
        fair = exact.quantize(Decimal("0.01"), "ROUND_UP")
    approved = [rater for rater in raters if rater.pay == Rater.Pay.APPROVED]
    return PaySummary(
        approved=len(approved),
        declined=sum(rater.pay == Rater.Pay.DECLINED for rater in raters),
        to_review=sum(row.needs_review for row in rows),
        median_minutes=minutes,
        hourly=float(median(rewards.values())) * 60 / minutes if minutes and rewards else None,
        shortfalls={
            rater.id: lacking
            for rater in approved
            if fair and rater.id in rewards
            if (lacking := fair - rewards[rater.id] - rater.bonus) > 0
        },
        bonuses=sum((rater.bonus_due for rater in raters), Decimal(0)),
        totals=_totals(campaign, raters),
        failures_to_refuse=campaign.recruiting.failures_to_refuse_pay(minutes) if minutes else None,
        review_by=_review_by(campaign, raters),
    )


def pay_overview(campaign: Campaign) -> tuple[PaySummary, list[str]]:
    """The summary and the notes. With many raters, a job adds them up."""
    return _overview(campaign) if _has_few_raters(campaign) else _stored_overview(campaign)


def find_raters(campaign: Campaign, wanted: str) -> list[str]:
    """The ids of those whose own id or completion code holds `wanted`."""
    rows = campaign.raters.values_list("pk", "participant", "completion_code")
    return [pk for pk, who, code in rows if wanted.casefold() in f"{who} {code}".casefold()]


def _overview(campaign: Campaign) -> tuple[PaySummary, list[str]]:
    rows = payments(campaign)
    return pay_summary(campaign, rows), pay_notes(campaign, [row.rater for row in rows])


def _has_few_raters(campaign: Campaign) -> bool:
    return campaign.batches.count() <= _FEW_RATERS


def _pay_stamp(campaign: Campaign) -> object:
    decided = campaign.raters.values_list("pay").order_by("pay")
    return campaign_stamp(campaign), list(
        decided.annotate(Count("pk"), Sum("bonus"), Sum("reward"))
    )


_stored_overview = Stored[Campaign, tuple[PaySummary, list[str]]](
    "pay", "Adding up the pay", _overview, _has_few_raters, _pay_stamp
)


def promised_rewards(campaign: Campaign) -> str | None:
    """What those who finished were promised, as in `GBP 0.75` or `GBP 0.75 to 0.90`."""
    finished = campaign.raters.filter(batch__state=Batch.State.FINISHED).exclude(reward=None)
    amounts = defaultdict(set)
    for currency, reward in finished.values_list("currency", "reward").order_by().distinct():
        amounts[currency].add(reward or 0)
    if not amounts and campaign.reward is not None:
        amounts[campaign.currency].add(campaign.reward)
    ranges = (
        f"{currency} " + " to ".join(f"{end:,.2f}" for end in sorted({min(found), max(found)}))
        for currency, found in sorted(amounts.items())
    )
    return " or ".join(ranges) or None


def approval_list(campaign: Campaign) -> bytes:
    """One id a line, to paste into the recruiter's site."""
    return _lines(_ids(campaign, Q(pay=Rater.Pay.APPROVED)))


def rejection_list(campaign: Campaign) -> bytes:
    """Those who finished, and whose pay is declined."""
    return _unapproved_ids(campaign, Q(pay=Rater.Pay.DECLINED, batch__state=Batch.State.FINISHED))


def return_list(campaign: Campaign) -> bytes:
    """Those to ask to return the study. Whoever did not finish is never rejected."""
    stopped = Q(batch__state=Batch.State.STOPPED)
    declined = Q(pay=Rater.Pay.DECLINED) & ~Q(batch__state=Batch.State.FINISHED)
    return _unapproved_ids(campaign, Q(pay=Rater.Pay.RETURN) | stopped | declined)


def bonus_list(campaign: Campaign) -> bytes:
    """Lines of `id,amount`, in pounds or dollars, less what is known to have been paid."""
    paid = bonuses_paid(campaign)
    rows = (
        (campaign.recruiting.listed_id(rater.participant), f"{owed:.2f}")
        for rater in campaign.raters.filter(bonus__gt=0)
        if (owed := rater.bonus_due - paid.get(rater.id, 0)) > 0
    )
    return write_rows(rows, file_format="csv", free_text=True)


def payment_sheet(campaign: Campaign) -> bytes:
    header = (
        *("participant", "submission", "outcome", "code", "minutes", "pay", "bonus"),
        *("consent_version", "consented_at", "withdrawn_at"),
        *("reward", "currency", "bonus_remark"),
    )
    rows = []
    for row in payments(campaign):
        r = row.rater
        times = (f"{t:%Y-%m-%dT%H:%M:%SZ}" if t else "" for t in (r.consented_at, r.withdrawn_at))
        money = (row.minutes and round(row.minutes, 2), r.pay, float(r.bonus))
        version = r.consent.version if r.consent else None
        promised = (None if r.reward is None else float(r.reward), r.currency, row.remark)
        who = (r.participant, r.submission, r.outcome, row.code)
        rows.append((*who, *money, version, *times, *promised))
    return write_table(header, rows, file_format="xlsx", simulated=campaign.simulated)


def _ids(campaign: Campaign, which: Q) -> dict[str, None]:
    given = campaign.raters.filter(which).values_list("participant", flat=True)
    return dict.fromkeys(campaign.recruiting.listed_id(one) for one in given)


def _unapproved_ids(campaign: Campaign, which: Q) -> bytes:
    """Someone who is stored twice, and approved once, is approved."""
    approved = _ids(campaign, Q(pay=Rater.Pay.APPROVED))
    return _lines(one for one in _ids(campaign, which) if one not in approved)


def _lines(ids: Iterable[str]) -> bytes:
    return write_rows(([one] for one in ids), file_format="csv", free_text=True)


def _rewards(campaign: Campaign, raters: Iterable[Rater]) -> dict[str, Decimal]:
    """By id, the rewards that are in the campaign's currency, as its minimum is."""
    return {
        rater.id: rater.reward
        for rater in raters
        if rater.reward is not None and rater.currency == campaign.currency
    }


def _totals(campaign: Campaign, raters: Sequence[Rater]) -> dict[str, Decimal]:
    if campaign.reward is None and all(rater.reward is None for rater in raters):
        return {}
    totals = defaultdict[str, Decimal](Decimal)
    for rater in raters:
        reward = rater.reward if rater.pay == Rater.Pay.APPROVED else None
        if due := (reward or 0) + rater.bonus_due:
            totals[rater.currency or campaign.currency] += due
    return dict(totals) or {campaign.currency: Decimal("0.00")}


def _review_by(campaign: Campaign, raters: Sequence[Rater]) -> datetime | None:
    unapproved = (rater.batch for rater in raters if rater.pay != Rater.Pay.APPROVED)
    ends = [batch.finished_at for batch in unapproved if batch.finished_at]
    days = campaign.recruiting.review_days
    return min(ends) + timedelta(days=days) if days and ends else None


PAY_FILES = {
    "approve": (approval_list, "txt"),
    "reject": (rejection_list, "txt"),
    "return": (return_list, "txt"),
    "bonuses": (bonus_list, "txt"),
    "payments": (payment_sheet, "xlsx"),
}

"""Files of pairs and of what raters answered. Raters appear under their pseudonyms."""

from collections.abc import Callable

from annotate.models import Campaign, Item, PairSet, Rating
from annotate.queries.agreement import counted_judgments
from annotate.queries.quality import rater_reports
from relatum.files.write import write_table
from relatum.judgments.files import answer_columns, write_judgments, write_layout


def pair_set_file(pair_set: PairSet, file_format: str) -> bytes:
    rows = [(*pair.words, pair.chosen_by, pair.band_name) for pair in pair_set.pairs.all()]
    return write_table(("word1", "word2", "chosen_by", "band"), rows, file_format=file_format)


def campaign_ratings_file(campaign: Campaign, file_format: str, layout: str | None = None) -> bytes:
    """The answers that count, in Relatum's own layout or in another of their kind's."""
    kind, judgments = campaign.judgment, counted_judgments(campaign)
    if layout:
        return write_layout(
            kind, judgments, layout, file_format=file_format, simulated=campaign.simulated
        )
    return write_judgments(kind, judgments, file_format=file_format, simulated=campaign.simulated)


def answer_status(item: Item, *, excluded: bool) -> str:
    """Why an answer counts or does not."""
    if item.role not in Item.WORK:
        return item.role
    if item.rating.value is None:
        return "skipped"
    return "counted" if item.holds_slot else "excluded" if excluded else "surplus"


def campaign_answers_file(campaign: Campaign, file_format: str) -> bytes:
    """Everything that raters answered, each with its status. A choice's pairs stand as shown."""
    items = Item.objects.filter(rating__in=Rating.objects.of(campaign)).with_words()
    items = items.select_related("rating", "batch__rater")
    kind, columns = campaign.judgment, answer_columns(campaign.judgment)
    rows = [
        (
            item.batch.rater.pseudonym,
            *((item.words if kind.has_scale else item.shown) or [""] * (2 * kind.size)),
            item.rating.value,
            answer_status(item, excluded=item.batch.rater.excluded),
            item.lapsed,
            None if campaign.imported else item.position + 1,
            item.rating.seconds,
        )
        for item in items.order_by("batch__rater__pseudonym", "position").iterator(5000)
    ]
    header = ("rater", *columns, "status", "late", "position", "seconds")
    return write_table(header, rows, file_format=file_format, simulated=campaign.simulated)


def campaign_raters_file(campaign: Campaign, file_format: str) -> bytes:
    """Each rater's quality, background answers and comment."""
    questions = [entry["question"] for entry in campaign.background]
    mark = {"simulated": True} if campaign.simulated else {}  # Where release 0.1.0 had it.
    header = (
        *("rater", "outcome", "excluded", "withdrawn", "consent_version", "answered", "skipped"),
        *("seconds", "attention_passed", "attention_checks", "gold_passed", "gold_pairs"),
        *("spread", "consistency", "agreement", "flags", *questions, "comment", *mark),
        *("browser_automated", "browser_real_input", "evidence", "explanation"),
    )
    rows = [
        (
            *(r.rater.pseudonym, r.rater.outcome, r.rater.excluded, bool(r.rater.withdrawn_at)),
            *(r.rater.consent and r.rater.consent.version, r.answered, r.skipped, r.seconds),
            *(*r.attention, *r.gold, r.spread, r.consistency, r.agreement),
            " ".join(flag.code for flag in r.flags),
            *(r.rater.background or [""] * len(questions)),
            *(r.rater.comment, *mark.values()),
            *map((r.rater.browser or {}).get, ("automated", "real_input")),
            " ".join(f"{flag.code}: {flag.reason}" for flag in r.flags),
            " ".join(f"{flag.code}: {flag.explanation}" for flag in r.signs),
        )
        for r in sorted(rater_reports(campaign), key=lambda report: report.rater.pseudonym)
    ]
    return write_table(header, rows, file_format=file_format, free_text=True)


CAMPAIGN_FILES: dict[str, Callable[[Campaign, str], bytes]] = {
    "ratings": campaign_ratings_file,
    "answers": campaign_answers_file,
}

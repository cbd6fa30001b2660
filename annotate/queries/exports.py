"""Files of pairs and of what raters answered. Raters appear under their pseudonyms."""

import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from sys import intern
from typing import IO, Any

from annotate.models import Campaign, Item, PairSet, UnitPair
from annotate.models.raters import shuffled
from annotate.models.words import PAIR_COLUMNS, stored_pair
from annotate.queries.agreement import counted_judgments
from annotate.queries.pair_sets import has_few_pairs, pair_set_stamp
from annotate.queries.quality import quality_stamp, rater_reports
from annotate.queries.stamps import campaign_stamp, is_small
from projects.stored_files import StoredFile
from relatum.files.write import Cell, stream_table, write_table
from relatum.judgments.files import answer_columns, write_judgments, write_layout
from relatum.terms import meaning_of

_ANSWER_FIELDS = (
    *("batch__rater__pseudonym", "batch__rater__excluded", "unit", "expected", "role"),
    *("holds_slot", "lapsed", "position", "flipped", "pair_order"),
    *("rating__value", "rating__seconds"),
)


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


def answer_status(role: str, value: float | None, *, holds_slot: bool, excluded: bool) -> str:
    """Why an answer counts or does not."""
    if role not in Item.WORK:
        return role
    if value is None:
        return "skipped"
    return "counted" if holds_slot else "excluded" if excluded else "surplus"


def campaign_answers_file(campaign: Campaign, file_format: str) -> IO[bytes]:
    """Everything that raters answered, each with its status. A choice's pairs stand as shown."""
    kind, words = campaign.judgment, _words_by_unit(campaign)
    header = ("rater", *answer_columns(kind), "status", "late", "position", "seconds")
    like: Iterable[Sequence[Cell]] = ()
    if any(meaning_of(word) for unit in words.values() for word in unit):
        like = _answer_rows(campaign, words)
    out = io.BytesIO() if is_small(campaign) else tempfile.TemporaryFile()  # noqa: SIM115
    rows, simulated = _answer_rows(campaign, words), campaign.simulated
    stream_table(out, header, rows, like=like, file_format=file_format, simulated=simulated)
    out.seek(0)
    return out


def _words_by_unit(campaign: Campaign) -> dict[int, tuple[str, ...]]:
    members: Any = UnitPair.objects.filter(unit__campaign=campaign)
    columns = (f"pair__{name}" for name in PAIR_COLUMNS)
    found: dict[int, tuple[str, ...]] = {}
    for unit, *pair in members.values_list("unit", *columns).iterator():
        pair[:2] = map(intern, pair[:2])  # A word is in many pairs, and is kept once.
        found[unit] = (*found.get(unit, ()), *stored_pair(*pair))
    return found


def _answer_rows(campaign: Campaign, words: dict[int, tuple[str, ...]]) -> Iterator[Sequence[Cell]]:
    kind, is_imported = campaign.judgment, campaign.imported
    items = Item.objects.filter(batch__campaign=campaign, rating__isnull=False)
    rows: Any = items.order_by("batch__rater__pseudonym", "position").values_list(*_ANSWER_FIELDS)
    for name, excluded, unit, check, role, held, late, place, *how, value, took in rows.iterator():
        if (shown := words.get(unit) if unit else check["words"]) is None:
            continue  # Its pair was added after the file was begun.
        if not kind.has_scale:
            shown = shuffled(shown, flipped=how[0], order=how[1])
        status = answer_status(role, value, holds_slot=held, excluded=excluded)
        position = None if is_imported else place + 1
        yield name, *(shown or [""] * 2 * kind.size), value, status, late, position, took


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


CAMPAIGN_FILES = {
    "ratings": StoredFile[Campaign](
        "ratings file", campaign_ratings_file, is_quick=is_small, inputs=campaign_stamp
    ),
    "answers": StoredFile[Campaign](
        "answers file", campaign_answers_file, is_quick=is_small, inputs=campaign_stamp
    ),
}
RATERS_FILE = StoredFile[Campaign](
    "raters file", campaign_raters_file, is_quick=is_small, inputs=quality_stamp
)
PAIRS_FILE = StoredFile[PairSet](
    "pairs file", pair_set_file, is_quick=has_few_pairs, inputs=pair_set_stamp
)

"""Files of pairs and of raw ratings."""

from annotate.models import Campaign, PairSet, Rating
from annotate.queries.agreement import counted_ratings
from relatum.ratings.write import write_ratings
from relatum.tables.write import write_table


def pair_set_file(pair_set: PairSet, style: str) -> bytes:
    rows = [(*pair.words, pair.chosen_by, pair.band_name) for pair in pair_set.pairs.all()]
    return write_table(("word1", "word2", "chosen_by", "band"), rows, style=style)


def campaign_ratings_file(campaign: Campaign, style: str) -> bytes:
    """The ratings that count, under pseudonyms."""
    return write_ratings(counted_ratings(campaign), style=style, simulated=campaign.simulated)


def campaign_answers_file(campaign: Campaign, style: str) -> bytes:
    """Everything that raters did, with skips and surplus ratings, each marked."""
    answers = Rating.objects.of(campaign).select_related("item__pair", "item__batch__rater")
    rows = [
        (
            answer.item.batch.rater.pseudonym,
            *answer.item.pair.words,
            answer.value,
            "skipped"
            if answer.value is None
            else "counted"
            if answer.item.holds_slot
            else "surplus",
            answer.item.lapsed,
            answer.item.position + 1,
        )
        for answer in answers.order_by("item__batch__rater__pseudonym", "item__position")
    ]
    header = ("rater", "word1", "word2", "rating", "status", "late", "position")
    return write_table(header, rows, style=style, simulated=campaign.simulated)


CAMPAIGN_FILES = {"ratings": campaign_ratings_file, "answers": campaign_answers_file}

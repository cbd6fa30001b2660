"""What a measure's list of closest words can be made from, and its files."""

from dataclasses import dataclass
from itertools import islice
from typing import cast

import numpy as np

from evaluation.models import Run, WordList
from evaluation.queries.benchmarks import is_quick_run, leading_benchmark, scored_pairs
from evaluation.queries.lookup import project_words
from measures.models import RegisteredMeasure
from measures.queries import build_measure, folksonomies, load_source
from projects.errors import Refusal
from projects.results import Stored
from relatum.errors import RelatumError
from relatum.evaluation.threshold import Threshold, suggest_threshold
from relatum.measures.served.metered import MeteredMeasure
from relatum.publishing.related import related_table, solr_synonyms

MOST_WORDS = 10_000
PROJECT_WORDS = "project"
SYNONYMS = "txt"
_PAIR_BY_PAIR = ("taxonomy", "plugin", "scores", "blend")


@dataclass(frozen=True)
class WordChoice:
    key: str
    """A source's id, or `PROJECT_WORDS`."""
    label: str
    words: list[str]
    calls: int
    """To a model server, if the measure has one."""


def word_choices(measure: RegisteredMeasure) -> list[WordChoice]:
    """The vocabularies that `measure` can search, with the likeliest first."""
    if measure.model_labelled:
        return []
    own = [measure.source] * (measure.definition.needs in ("folksonomy", "vectors", "corpus"))
    found = {}
    for source in (*own, *folksonomies(measure.source.project).exclude(checksum="")):
        assert source.definition.words
        words = list(islice(source.definition.words(load_source(source))[0], MOST_WORDS))
        found[source.id] = f"The {len(words):,} most used words of {source.name}", words
    words = project_words(measure.project_id)
    label = f"The {len(words):,} words of the project's vocabularies and benchmarks"
    rated = {PROJECT_WORDS: (label, words)} if words else {}
    found = rated | found if measure.definition.needs in _PAIR_BY_PAIR else found | rated
    return [
        WordChoice(key, label, words, _calls(measure, words))
        for key, (label, words) in found.items()
    ]


def word_list_of(measure: RegisteredMeasure) -> WordList | None:
    lists = WordList.objects.select_related("job").defer("words", "related")
    return lists.filter(measure=measure).first()


def suggested_threshold(measure: RegisteredMeasure) -> Threshold | None:
    """From the scores of `measure` on the benchmark whose verdict stands for the project."""
    benchmark = leading_benchmark(measure.project)
    scored = Run.objects.filter(benchmark=benchmark, measure=measure, pairs_scored__isnull=False)
    run = scored.defer("scores").first()
    if run is None or run.benchmark.simulated:  # Simulated ratings say nothing about real words.
        return None
    return _threshold(run)


def _suggest(run: Run) -> Threshold | None:
    return suggest_threshold(np.array(run.scores, dtype=np.float64), scored_pairs(run.benchmark))


_threshold = Stored[Run, Threshold | None](
    "threshold", "Finding a threshold", _suggest, is_quick_run
)


def word_list_file(measure: RegisteredMeasure, file_format: str, threshold: float | None) -> bytes:
    """The list of `measure` as a table or, in the `file_format` txt, as synonyms.

    Synonyms score at least `threshold` or, without one, what the ratings suggest.
    """
    made = word_list_of(measure)
    if made is None or made.related is None:
        raise Refusal("not_done", "The closest words have not been listed yet.")
    related = dict(made.related)
    if file_format != SYNONYMS:
        return related_table(related, file_format)
    if threshold is None:
        if (suggested := suggested_threshold(measure)) is None:
            raise RelatumError(
                "The ratings suggest no threshold, so give one.", code="no_threshold"
            )
        threshold = suggested.score
    return solr_synonyms(related, threshold)


def _calls(measure: RegisteredMeasure, words: list[str]) -> int:
    if not measure.definition.is_metered:
        return 0
    return cast(MeteredMeasure, build_measure(measure)).calls_for([(word, word) for word in words])

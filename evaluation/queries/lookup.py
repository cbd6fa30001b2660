"""Any two words under a measure, and a word's neighbours, while the user waits."""

from collections.abc import Iterable
from dataclasses import replace

from annotate.models import Word
from evaluation.models import BenchmarkPair
from measures.models import RegisteredMeasure
from measures.queries import build_measure, load_source
from relatum.estimate import number_or_none
from relatum.measures.neighbours import nearest_neighbours
from relatum.measures.outside.outside import OutsideMeasure, time_limit
from relatum.measures.protocol import Measure
from relatum.measures.registry import OWN

_SECONDS = 60
_MOST_WORDS = 5_000


def pair_score(
    measure: RegisteredMeasure, word1: str, word2: str, *, calls: int = 0
) -> float | None:
    """`calls` is how many the user allows to a model server. Kept replies need none."""
    return number_or_none(_prompt(measure, calls).score([(word1, word2)])[0])


def neighbours(measure: RegisteredMeasure, word: str) -> tuple[list[tuple[str, float]], str]:
    """The closest words, and which were searched."""
    words, searched = _candidates(measure)
    return nearest_neighbours(_prompt(measure), word, words), searched


def _prompt(measure: RegisteredMeasure, calls: int = 0) -> Measure:
    built = build_measure(measure, calls_allowed=calls)
    if isinstance(built, OutsideMeasure):
        return replace(built, seconds=min(_SECONDS, time_limit()))
    return built


def _candidates(measure: RegisteredMeasure) -> tuple[Iterable[str], str]:
    own_words = measure.source.definition.words
    if own_words and (measure.kind in OWN or not measure.definition.costly):
        return own_words(load_source(measure.source))
    words = project_words(measure.project_id)
    return words, f"{len(words):,} words of the project's vocabularies and benchmarks"


def project_words(project: str) -> list[str]:
    """The words of the vocabularies and benchmarks in the project with the id `project`."""
    chosen = Word.objects.filter(vocabulary__project=project).values_list("text", flat=True)
    rated = BenchmarkPair.objects.filter(benchmark__project=project, benchmark__retired_at=None)
    words = dict.fromkeys(chosen.order_by("pk"))
    for pair in rated.values_list("word1", "word2"):
        if len(words) >= _MOST_WORDS:
            break
        words |= dict.fromkeys(pair)
    return list(words)[:_MOST_WORDS]

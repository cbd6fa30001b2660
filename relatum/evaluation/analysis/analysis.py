"""Running the analysis, and storing its result."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, cast

import numpy as np

from relatum.errors import Message, RelatumError
from relatum.estimate import number_or_none
from relatum.evaluation.analysis import tables
from relatum.evaluation.analysis.grounding import Grounding, Tabled
from relatum.files.input_file import TableLike
from relatum.files.results import ResultTable
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.measures.registry import make_measure
from relatum.sources.folksonomy.folksonomy import Folksonomy
from relatum.sources.folksonomy.given import as_folksonomy
from relatum.sources.taxonomy.taxonomy import Taxonomy
from relatum.version import __version__
from relatum.words import WordPair

FORMAT_VERSION = 2
MEASURES = ("tag-cosine", "tag-cosine-diagonal", "resource-cosine", "user-cosine", "cooccurrence")


@dataclass(frozen=True)
class Analysis:
    name: str
    tables: Sequence[ResultTable]
    figures: Sequence[Benchmark]
    """The benchmarks whose deviations are known, each of which gives a figure 1."""
    notes: Sequence[str] = ()
    library_version: str = __version__

    @property
    def simulated(self) -> bool:
        return any(table.simulated for table in self.tables)

    def as_json(self) -> dict[str, Any]:
        figures = [
            {
                "name": one.name,
                "scale": one.bounds,
                "simulated": one.simulated,
                "pairs": one.pairs,
                "scores": one.scores.tolist(),
                "deviations": list(map(number_or_none, cast(np.ndarray, one.deviations))),
            }
            for one in self.figures
        ]
        parts = {"tables": [asdict(table) for table in self.tables], "figures": figures}
        return {"format_version": FORMAT_VERSION, **vars(self), **parts}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Analysis":
        if stored["format_version"] > FORMAT_VERSION:
            raise RelatumError(
                "This analysis was made by a newer Relatum. Upgrade to open it.",
                code="newer_format",
            )
        figures = [
            Benchmark(
                [WordPair(*pair) for pair in one["pairs"]],
                np.array(one["scores"]),
                name=one["name"],
                scale=tuple(one["scale"]),
                deviations=np.array(one["deviations"], dtype=np.float64),
                simulated=one["simulated"],
            )
            for one in stored["figures"]
        ]
        results = [ResultTable(**table) for table in stored["tables"]]
        return cls(stored["name"], results, figures, stored["notes"], stored["library_version"])


def study_folksonomy(
    folksonomy: Folksonomy | TableLike,
    wordnet: Taxonomy,
    benchmarks: Sequence[Benchmark] = (),
    *,
    name: str = "The folksonomy",
    progress: Callable[[float, str], None] = lambda share, step: None,
) -> Analysis:
    """Repeat the analysis of the Bib100 paper on a folksonomy.

    Args:
        folksonomy: The one to analyse. A data frame or a list of tuples will do.
        wordnet: As `load_wordnet` gives it.
        benchmarks: Without any, only the tables on size and WordNet are made.
        name: What the captions call the folksonomy.
        progress: Called with the share that is done, and the step under way.

    Returns:
        Tables 1 to 6 and 8 and figure 1 of the paper, as far as the benchmarks allow.

    Examples:
        >>> folksonomy = relatum.read_folksonomy("tags.csv")
        >>> len(relatum.study_folksonomy(folksonomy, relatum.load_wordnet()).tables)
        3
    """
    folksonomy = as_folksonomy(folksonomy)
    measures = {kind: make_measure(kind, folksonomy) for kind in MEASURES}
    progress(0.1, "Finding the tags in WordNet")
    grounding, grounded = Grounding(folksonomy, wordnet), {}
    for done, (kind, measure) in enumerate(measures.items()):
        progress(0.3 + 0.6 * done / len(measures), f"Grounding {kind}")
        grounded[kind] = grounding.of(cast(Tabled, measure))
    results = [
        tables.sizes(folksonomy),
        tables.wordnet_overlap(folksonomy, wordnet),
        tables.wordnet_grounding(grounding, grounded),
    ]
    if not benchmarks:
        return Analysis(
            name,
            results,
            [],
            [Message("no_benchmark", "Tables 2, 5, 6 and 8 and figure 1 need a benchmark.")],
        )

    progress(0.9, "Scoring the benchmarks")
    on_wordnet = {kind: make_measure(kind, wordnet) for kind in ("jiang-conrath", "path")}
    results.insert(1, tables.benchmark_statistics(benchmarks))
    results += [
        tables.against_people("table-5", "WordNet measures against people", on_wordnet, benchmarks),
        tables.against_people(
            "table-6", "Folksonomy measures against people", measures, benchmarks
        ),
        tables.benchmark_overlap(folksonomy, benchmarks),
    ]
    figures = [b for b in benchmarks if b.deviations is not None and (b.deviations >= 0).any()]
    lacking = "Figure 1 needs ratings, or a benchmark that gives each pair's deviation."
    return Analysis(name, results, figures, [] if figures else [lacking])

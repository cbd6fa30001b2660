"""Word relatedness from folksonomies and taxonomies, judged against people's ratings.

The public interface is the names in `__all__`. Each is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from relatum.version import __version__

if TYPE_CHECKING:
    from relatum.comparisons.comparisons import Comparisons
    from relatum.comparisons.design import plan_comparisons
    from relatum.comparisons.summary import summarise_comparisons
    from relatum.distributional.corpus import Corpus
    from relatum.distributional.read_corpus import read_corpus
    from relatum.distributional.read_vectors import read_vectors
    from relatum.distributional.vectors import Vectors
    from relatum.errors import InputError, RelatumError
    from relatum.estimate import Estimate
    from relatum.folksonomy.filters import Filters
    from relatum.folksonomy.folksonomy import Folksonomy
    from relatum.folksonomy.layout import Columns
    from relatum.folksonomy.read import read_folksonomy
    from relatum.folksonomy.suggest import suggest_vocabulary
    from relatum.measure import Measure
    from relatum.neighbours import nearest_neighbours
    from relatum.own.outside import OutsideMeasure
    from relatum.own.scores import read_scores
    from relatum.pairs.benchmark import Benchmark
    from relatum.pairs.generate import generate_pairs
    from relatum.pairs.read import read_benchmark
    from relatum.privacy.columns import Protected
    from relatum.privacy.documents import microaggregate_documents
    from relatum.privacy.microdata import Microdata, read_microdata
    from relatum.privacy.operators import Semantics
    from relatum.privacy.read_sets import tag_sets
    from relatum.privacy.release import Release
    from relatum.privacy.sanitise import Sanitiser, apply_changes
    from relatum.privacy.sets import anonymise_sets
    from relatum.privacy.table import anonymise_table
    from relatum.ratings.agreement import Agreement, agreement
    from relatum.ratings.enough import forecast
    from relatum.ratings.planning import Assumptions, best_design, plan_study
    from relatum.ratings.rater_model import fit_rater_model
    from relatum.ratings.ratings import Ratings
    from relatum.ratings.read import read_ratings
    from relatum.ratings.screening import screen_ratings
    from relatum.registry import make_measure
    from relatum.scoring.evaluate import Evaluation, evaluate, worst_pairs
    from relatum.scoring.ranking import rank_measures
    from relatum.scoring.verdict import Verdict, choose_measure
    from relatum.study.study import study_folksonomy
    from relatum.tables.table import TableFormat
    from relatum.taxonomy.counts import read_counts
    from relatum.taxonomy.outline import build_taxonomy
    from relatum.taxonomy.read import read_taxonomy
    from relatum.taxonomy.taxonomy import Taxonomy
    from relatum.taxonomy.wordnet import load_wordnet
    from relatum.words import WordPair

_MODULES = {
    "comparisons.comparisons": ("Comparisons",),
    "comparisons.design": ("plan_comparisons",),
    "comparisons.summary": ("summarise_comparisons",),
    "distributional.corpus": ("Corpus",),
    "distributional.read_corpus": ("read_corpus",),
    "distributional.read_vectors": ("read_vectors",),
    "distributional.vectors": ("Vectors",),
    "errors": ("InputError", "RelatumError"),
    "estimate": ("Estimate",),
    "folksonomy.filters": ("Filters",),
    "folksonomy.folksonomy": ("Folksonomy",),
    "folksonomy.layout": ("Columns",),
    "folksonomy.read": ("read_folksonomy",),
    "folksonomy.suggest": ("suggest_vocabulary",),
    "measure": ("Measure",),
    "neighbours": ("nearest_neighbours",),
    "own.outside": ("OutsideMeasure",),
    "own.scores": ("read_scores",),
    "pairs.benchmark": ("Benchmark",),
    "pairs.generate": ("generate_pairs",),
    "pairs.read": ("read_benchmark",),
    "privacy.columns": ("Protected",),
    "privacy.documents": ("microaggregate_documents",),
    "privacy.microdata": ("Microdata", "read_microdata"),
    "privacy.operators": ("Semantics",),
    "privacy.read_sets": ("tag_sets",),
    "privacy.release": ("Release",),
    "privacy.sanitise": ("Sanitiser", "apply_changes"),
    "privacy.sets": ("anonymise_sets",),
    "privacy.table": ("anonymise_table",),
    "ratings.agreement": ("Agreement", "agreement"),
    "ratings.enough": ("forecast",),
    "ratings.planning": ("Assumptions", "best_design", "plan_study"),
    "ratings.rater_model": ("fit_rater_model",),
    "ratings.ratings": ("Ratings",),
    "ratings.read": ("read_ratings",),
    "ratings.screening": ("screen_ratings",),
    "registry": ("make_measure",),
    "scoring.evaluate": ("Evaluation", "evaluate", "worst_pairs"),
    "scoring.ranking": ("rank_measures",),
    "scoring.verdict": ("Verdict", "choose_measure"),
    "study.study": ("study_folksonomy",),
    "tables.table": ("TableFormat",),
    "taxonomy.counts": ("read_counts",),
    "taxonomy.outline": ("build_taxonomy",),
    "taxonomy.read": ("read_taxonomy",),
    "taxonomy.taxonomy": ("Taxonomy",),
    "taxonomy.wordnet": ("load_wordnet",),
    "words": ("WordPair",),
}

__all__ = [
    "Agreement",
    "Assumptions",
    "Benchmark",
    "Columns",
    "Comparisons",
    "Corpus",
    "Estimate",
    "Evaluation",
    "Filters",
    "Folksonomy",
    "InputError",
    "Measure",
    "Microdata",
    "OutsideMeasure",
    "Protected",
    "Ratings",
    "RelatumError",
    "Release",
    "Sanitiser",
    "Semantics",
    "TableFormat",
    "Taxonomy",
    "Vectors",
    "Verdict",
    "WordPair",
    "__version__",
    "agreement",
    "anonymise_sets",
    "anonymise_table",
    "apply_changes",
    "best_design",
    "build_taxonomy",
    "choose_measure",
    "evaluate",
    "fit_rater_model",
    "forecast",
    "generate_pairs",
    "load_wordnet",
    "make_measure",
    "microaggregate_documents",
    "nearest_neighbours",
    "plan_comparisons",
    "plan_study",
    "rank_measures",
    "read_benchmark",
    "read_corpus",
    "read_counts",
    "read_folksonomy",
    "read_microdata",
    "read_ratings",
    "read_scores",
    "read_taxonomy",
    "read_vectors",
    "screen_ratings",
    "study_folksonomy",
    "suggest_vocabulary",
    "summarise_comparisons",
    "tag_sets",
    "worst_pairs",
]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"relatum.{module}"), name)
    raise AttributeError(f"module 'relatum' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

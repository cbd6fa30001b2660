"""Every kind of measure, by name: what it needs, what it can be told, and how to make it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from relatum.errors import RelatumError, unknown
from relatum.measures import first_order
from relatum.measures import folksonomy as tags
from relatum.measures.blend import BlendedMeasure
from relatum.measures.given_scores import GivenScores
from relatum.measures.options import Option, OptionValue
from relatum.measures.outside.outside import OutsideMeasure
from relatum.measures.protocol import Measure
from relatum.measures.second_order import ContextVectors, gloss_vectors
from relatum.measures.served.embeddings import ServerCosine
from relatum.measures.served.judge import Judge
from relatum.measures.served.metered import MeteredMeasure
from relatum.measures.taxonomy import formulas
from relatum.measures.taxonomy.information import INTRINSIC, Counts
from relatum.measures.taxonomy.measures import InformationMeasure, TaxonomyMeasure
from relatum.measures.vectors import VectorCosine
from relatum.sources.corpus.corpus import Corpus
from relatum.sources.folksonomy.folksonomy import Folksonomy
from relatum.sources.taxonomy.taxonomy import Taxonomy
from relatum.sources.taxonomy.wordnet import CORPORA
from relatum.sources.vectors.vectors import Vectors

Source = (
    Folksonomy
    | Taxonomy
    | Sequence[Taxonomy]
    | Corpus
    | Vectors
    | GivenScores
    | OutsideMeasure
    | BlendedMeasure
    | MeteredMeasure
)
NEEDS: dict[str, tuple[type, str]] = {
    "folksonomy": (Folksonomy, "a folksonomy"),
    "taxonomy": (Taxonomy, "a taxonomy"),
    "corpus": (Corpus, "a text corpus"),
    "vectors": (Vectors, "word vectors"),
    "scores": (GivenScores, "a file of scores"),
    "plugin": (OutsideMeasure, "a plug-in"),
    "model": (OutsideMeasure, "an embedding model"),
    "server-model": (ServerCosine, "calls to a model server"),
    "judge": (Judge, "a call to a model server for each pair"),
    "blend": (BlendedMeasure, "all the measures in it"),
}


@dataclass(frozen=True)
class MeasureKind:
    name: str
    needs: str
    description: str
    make: Callable[..., Measure]
    options: tuple[Option, ...] = ()
    usual: bool = False
    """Whether a new source gets it automatically."""
    costly: bool = False
    """Whether it is too slow, or too sparse, to try a word against a whole vocabulary."""

    @property
    def is_metered(self) -> bool:
        """Whether it makes calls that may cost money."""
        return issubclass(NEEDS[self.needs][0], MeteredMeasure)

    @property
    def running_cost(self) -> str:
        """What it takes to use the measure, to follow the word “needs”."""
        is_slow = self.costly and self.needs not in ("scores", "blend") and not self.is_metered
        return NEEDS[self.needs][1] + " and more time" * is_slow

    def takes(self, option: str) -> bool:
        return any(known.name == option for known in self.options)

    def complete(self, given: Mapping[str, Any]) -> dict[str, OptionValue]:
        """Check the given options, and add the defaults of the others."""
        known = {option.name: option for option in self.options}
        for name in given.keys() - known.keys():
            if not known:
                raise RelatumError(f"The measure {self.name} takes no options.", code="no_options")
            raise unknown(f"{self.name} option", name, known)
        return {name: one.checked(given.get(name, one.default)) for name, one in known.items()}


_MIN_USES = Option("min_uses", "Fewest uses", "Words used less often are not covered.", 1)
_BINARY = Option("binary", "Ignore counts", "Only whether a context occurs matters.", False)
_OVER = Option("context", "Over", "What two tags share.", "post", ("post", "resource", "user"))
_DIMENSIONS = Option("dimensions", "Dimensions", "How many the SVD keeps.", 100, most=500)
_SENSES = Option(
    "senses", "Senses", "The best of all senses, or the commonest.", "all", ("all", "first")
)
_MATCHING = Option(
    "matching",
    "Matching",
    "Between several taxonomies: ancestors by their labels, or also by their descendants.",
    "labels",
    ("labels", "structure"),
)
_ALPHA = Option("alpha", "Alpha", "The weight of the larger difference. 0.5 gives Dice.", 0.5)
_IC = Option(
    "ic",
    "Information content",
    "From the taxonomy's shape, or from one of WordNet's corpora. Auto is brown for WordNet alone, "
    "and otherwise sanchez.",
    "auto",
    ("auto", *INTRINSIC, *CORPORA),
)
_ADD_ONE = Option("add_one", "Add one", "Counts every concept once more, so none is unseen.", False)
_WINDOW = Option("window", "Window", "Words on either side.", 5, most=50)
_COMPOSE = Option("compose", "Compose phrases", "A missing phrase is the sum of its words.", False)


def _on_tags(
    name: str, description: str, make: Callable[..., Measure], *more: Option, usual: bool = False
) -> MeasureKind:
    return MeasureKind(name, "folksonomy", description, make, (_MIN_USES, *more), usual)


def _cosine(name: str, description: str, *, usual: bool = True, **fixed: Any) -> MeasureKind:
    return _on_tags(name, description, partial(tags.ContextCosine, **fixed), _BINARY, usual=usual)


def _on_shape(
    name: str, description: str, formula: Callable[..., Any], *more: Option, usual: bool = False
) -> MeasureKind:
    make = partial(TaxonomyMeasure, formula=formula)
    return MeasureKind(name, "taxonomy", description, make, (*more, _SENSES, _MATCHING), usual)


def _on_content(
    name: str, description: str, formula: Callable[..., Any], *, usual: bool = False
) -> MeasureKind:
    make, options = (
        partial(InformationMeasure, formula=formula),
        (_IC, _ADD_ONE, _SENSES, _MATCHING),
    )
    return MeasureKind(name, "taxonomy", description, make, options, usual)


def _on_documents(
    name: str, description: str, formula: Callable[..., Any], *, usual: bool = False
) -> MeasureKind:
    make = partial(first_order.DocumentCounts, formula=formula)
    return MeasureKind(name, "corpus", description, make, (_MIN_USES,), usual)


def _own(name: str, description: str) -> MeasureKind:
    return MeasureKind(name, name, description, lambda measure: measure, usual=True, costly=True)


_KINDS = (
    _on_tags("cooccurrence", "How many posts hold both tags.", tags.Cooccurrence, usual=True),
    _cosine("tag-cosine", "Whether the two are posted with the same other tags.", context="tag"),
    _cosine(
        "resource-cosine", "Whether the two are given to the same resources.", context="resource"
    ),
    _cosine("user-cosine", "Whether the two are used by the same people.", context="user"),
    _cosine(
        "tag-cosine-diagonal",
        "As tag-cosine, but each tag also counts as its own company.",
        diagonal=True,
        usual=False,
    ),
    _on_tags("jaccard", "Of the posts with either tag, the share with both.", tags.Jaccard, _OVER),
    _on_tags("npmi", "How far above chance the two share a post.", tags.NormalisedPmi),
    _on_tags(
        "ppmi-cosine",
        "Whether the same other tags are typical of both.",
        partial(tags.ContextCosine, weighted=True),
    ),
    _on_tags(
        "ppmi-svd", "As ppmi-cosine, in a few smoothed dimensions.", tags.PpmiSvd, _DIMENSIONS
    ),
    _on_shape("path", "How few is-a links lie between the two.", formulas.path, usual=True),
    _on_shape(
        "wu-palmer",
        "The path, against the depth at which it turns.",
        formulas.wu_palmer,
    ),
    _on_shape(
        "leacock-chodorow", "The path, against the taxonomy's depth.", formulas.leacock_chodorow
    ),
    _on_shape("li", "A short path that turns deep in the taxonomy.", formulas.li),
    _on_shape("sanchez", "How few of their ancestors are unshared.", formulas.sanchez),
    _on_shape("tversky", "Shared ancestors, against each one's own.", formulas.tversky, _ALPHA),
    _on_content("resnik", "How informative their best common ancestor is.", formulas.resnik),
    _on_content("lin", "The share of their information that they have in common.", formulas.lin),
    _on_content(
        "jiang-conrath",
        "How little information separates the two from a common ancestor.",
        formulas.jiang_conrath,
        usual=True,
    ),
    MeasureKind(
        "gloss-vector",
        "taxonomy",
        "Whether the words of their definitions keep the same company.",
        gloss_vectors,
        (_SENSES,),
        costly=True,
    ),
    _on_documents(
        "corpus-pmi", "How far above chance the two share a document.", first_order.pmi, usual=True
    ),
    _on_documents(
        "corpus-ngd",
        "How nearly the commoner word's documents also hold the other.",
        first_order.normalised_distance,
    ),
    MeasureKind(
        "context-cosine",
        "corpus",
        "Whether the two stand near the same other words.",
        ContextVectors,
        (_WINDOW, _MIN_USES),
        usual=True,
    ),
    MeasureKind(
        "vector-cosine",
        "vectors",
        "The cosine of the two words' vectors.",
        VectorCosine,
        (_COMPOSE,),
        usual=True,
    ),
    _own("scores", "Scores that were computed elsewhere."),
    _own("plugin", "A measure from an installed Python package."),
    _own("model", "The cosine of the two words' embeddings in a pretrained model."),
    _own("server-model", "The cosine of the two words' embeddings from a model server."),
    _own("judge", "A language model's rating, given the raters' instructions: model-labelled."),
    _own("blend", "Several measures, weighted to follow the ratings."),
)
OWN = ("scores", "plugin", "model", "server-model", "judge", "blend")
"""The kinds whose source is itself the measure."""
MEASURE_KINDS = {kind.name: kind for kind in _KINDS}


def register(kind: MeasureKind, *, source: tuple[type, str] | None = None) -> None:
    """Add a kind of measure. If it needs a new kind of `source`, give that one's type and name."""
    MEASURE_KINDS[kind.name] = kind
    if source:
        NEEDS[kind.needs] = source


def measure_kind(name: str) -> MeasureKind:
    if name not in MEASURE_KINDS:
        raise unknown("measure", name, MEASURE_KINDS)
    return MEASURE_KINDS[name]


def make_measure(name: str, source: Source, **options: OptionValue | Counts) -> Measure:
    """Make one of the built-in measures.

    Args:
        name: Such as `tag-cosine`, `path` or `vector-cosine`.
        source: What it is computed from. A taxonomy measure takes one taxonomy, or a list of
            several.
        **options: The measure's own. `ic` also takes a corpus, a folksonomy or the result of
            `read_counts`.

    Returns:
        The measure.

    Raises:
        RelatumError: If the name or an option is unknown, or the source is of the wrong kind.

    Examples:
        >>> measure = relatum.make_measure("path", relatum.read_taxonomy("taxonomy.csv"))
        >>> measure.score([("cat", "dog"), ("cat", "unicorn")]).round(2).tolist()
        [0.33, nan]
    """
    kind = measure_kind(name)
    needed, described = NEEDS[kind.needs]
    parts = source if isinstance(source, Sequence) and needed is Taxonomy else [source]
    if not parts or not all(isinstance(part, needed) for part in parts):
        raise RelatumError(f"The measure {name} needs {described}.", code="wrong_source")
    counted = {"ic": options.pop("ic")} if isinstance(options.get("ic"), Counts) else {}
    if counted and not kind.takes("ic"):
        raise RelatumError(f"The measure {name} uses no counts.", code="no_counts_used")
    return kind.make(source, **kind.complete(options) | counted)

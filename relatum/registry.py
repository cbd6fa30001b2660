"""Every kind of measure, by name: what it needs, what it can be told, and how to make it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from relatum.errors import RelatumError, unknown
from relatum.folksonomy.folksonomy import Folksonomy
from relatum.folksonomy.measures import ContextCosine, Cooccurrence
from relatum.measure import Measure
from relatum.taxonomy.measures import JiangConrath, PathSimilarity
from relatum.taxonomy.taxonomy import Taxonomy
from relatum.taxonomy.wordnet import CORPORA

Needs = Literal["folksonomy", "taxonomy"]
OptionValue = bool | int | str


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    help: str
    default: OptionValue
    choices: tuple[str, ...] = ()

    def check(self, value: object) -> None:
        if self.choices and value not in self.choices:
            raise unknown(f"{self.name} option", str(value), self.choices)
        if isinstance(self.default, bool) and not isinstance(value, bool):
            raise RelatumError(f"The option {self.name} must be true or false.")
        if type(self.default) is int and (type(value) is not int or not 1 <= value < 2**31):
            raise RelatumError(f"The option {self.name} must be a whole number, at least 1.")


@dataclass(frozen=True)
class MeasureKind:
    name: str
    needs: Needs
    description: str
    make: Callable[..., Measure]
    options: tuple[Option, ...]

    def complete(self, given: Mapping[str, Any]) -> dict[str, OptionValue]:
        """Check the given options, and add the defaults of the others."""
        known = {option.name: option for option in self.options}
        for name, value in given.items():
            if name not in known:
                raise unknown(f"{self.name} option", name, known)
            known[name].check(value)
        return {name: given.get(name, option.default) for name, option in known.items()}


_MIN_USES = Option("min_uses", "Fewest uses", "Tags used less often are not covered.", 1)
_BINARY = Option("binary", "Ignore counts", "Only whether a context occurs matters.", False)
_SENSES = Option(
    "senses", "Senses", "The best of all senses, or the commonest.", "all", ("all", "first")
)
_IC = Option("ic", "Corpus", "Where information content is counted.", "brown", CORPORA)

MEASURE_KINDS = {
    kind.name: kind
    for kind in (
        MeasureKind(
            "cooccurrence",
            "folksonomy",
            "How many posts hold both tags.",
            Cooccurrence,
            (_MIN_USES,),
        ),
        MeasureKind(
            "tag-cosine",
            "folksonomy",
            "Whether the two are posted with the same other tags.",
            partial(ContextCosine, context="tag"),
            (_MIN_USES, _BINARY),
        ),
        MeasureKind(
            "resource-cosine",
            "folksonomy",
            "Whether the two are given to the same resources.",
            partial(ContextCosine, context="resource"),
            (_MIN_USES, _BINARY),
        ),
        MeasureKind(
            "user-cosine",
            "folksonomy",
            "Whether the two are used by the same people.",
            partial(ContextCosine, context="user"),
            (_MIN_USES, _BINARY),
        ),
        MeasureKind(
            "path",
            "taxonomy",
            "How few is-a links lie between the two.",
            PathSimilarity,
            (_SENSES,),
        ),
        MeasureKind(
            "jiang-conrath",
            "taxonomy",
            "How little information separates the two from a common ancestor.",
            JiangConrath,
            (_IC, _SENSES),
        ),
    )
}


def measure_kind(name: str) -> MeasureKind:
    if name not in MEASURE_KINDS:
        raise unknown("measure", name, MEASURE_KINDS)
    return MEASURE_KINDS[name]


def make_measure(name: str, source: Folksonomy | Taxonomy, **options: OptionValue) -> Measure:
    """Make a measure by name, on a folksonomy or a taxonomy."""
    kind = measure_kind(name)
    if not isinstance(source, Folksonomy if kind.needs == "folksonomy" else Taxonomy):
        raise RelatumError(f"The measure {name} needs a {kind.needs}.")
    return kind.make(source, **kind.complete(options))

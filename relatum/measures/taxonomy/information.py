"""The information content (IC) of concepts, from counts or from the taxonomy's own shape."""

from collections.abc import Callable
from typing import Protocol, runtime_checkable

import numpy as np

from relatum.arrays import Floats
from relatum.errors import RelatumError, unknown
from relatum.sources.taxonomy.taxonomy import Taxonomy


@runtime_checkable
class Counts(Protocol):
    """A corpus, a folksonomy or a file of counts."""

    def concept_counts(self, taxonomy: Taxonomy) -> Floats:
        """How often each concept occurs, its descendants included."""


def seco(taxonomy: Taxonomy) -> Floats:
    """1 - ln(descendants + 1) / ln(all concepts), after Seco, Veale and Hayes (2004)."""
    return 1 - np.log(taxonomy.subsumed) / np.log(len(taxonomy))


def zhou(taxonomy: Taxonomy) -> Floats:
    """The mean of Seco's IC and ln(depth) / ln(greatest depth), after Zhou, Wang and Gu (2008).

    The root has depth 1.
    """
    return (seco(taxonomy) + np.log1p(taxonomy.depths) / np.log1p(taxonomy.max_depth)) / 2


def sanchez(taxonomy: Taxonomy) -> Floats:
    """-ln((leaves below / subsumers + 1) / (all leaves + 1)), after Sánchez et al. (2011)."""
    is_leaf = (taxonomy.subsumed == 1).astype(np.float64)
    leaves = taxonomy.summed_below(is_leaf) - is_leaf
    return np.log((is_leaf.sum() + 1) / (leaves / taxonomy.subsumers + 1))


INTRINSIC: dict[str, Callable[[Taxonomy], Floats]] = {
    "seco": seco,
    "zhou": zhou,
    "sanchez": sanchez,
}


def check_available(taxonomy: Taxonomy, ic: str | Counts) -> None:
    if not isinstance(ic, str) or ic in INTRINSIC or ic in taxonomy.counts:
        return
    if taxonomy.origin != "WordNet":
        raise RelatumError(
            f"The counts {ic} are WordNet's. For another taxonomy, take the information content "
            f"from {', '.join(INTRINSIC)}, or from counts of your own.",
            code="counts_are_wordnets",
        )
    if not taxonomy.counts:
        raise RelatumError(
            "WordNet's corpus counts are missing. Run `relatum fetch wordnet`.",
            code="no_wordnet_counts",
        )
    raise unknown("corpus of counts", ic, taxonomy.counts)


def information_content(taxonomy: Taxonomy, ic: str | Counts, *, add_one: bool = False) -> Floats:
    """From counts it is -ln(the concept's share), and NaN for a concept that was never seen."""
    check_available(taxonomy, ic)
    if isinstance(ic, str) and ic in INTRINSIC:
        return INTRINSIC[ic](taxonomy)
    counts = taxonomy.counts[ic] if isinstance(ic, str) else ic.concept_counts(taxonomy)
    if add_one and counts.any():
        counts = counts + taxonomy.subsumed
    return np.log(counts[taxonomy.root] / np.where(counts > 0, counts, np.nan))

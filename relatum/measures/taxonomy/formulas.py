"""The similarity of two concepts. Each formula is symmetric, and higher for closer concepts."""

from dataclasses import dataclass

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.measures.taxonomy.common_ancestors import CommonAncestors

_LI_LENGTH, _LI_DEPTH = 0.2, 0.6


def path(common: CommonAncestors) -> Floats:
    """1 / (1 + the edges on the shortest path through a common ancestor), up to 1."""
    return common.links.best(1 / (1 + common.edges))


def wu_palmer(common: CommonAncestors) -> Floats:
    """2d / (2d + edges) at the best common ancestor, whose depth d is 1 at the root (1994)."""
    twice = 2 * (_depths(common) + 1)
    return common.links.best(twice / (twice + common.edges))


def leacock_chodorow(common: CommonAncestors) -> Floats:
    """-ln((1 + edges) / 2D), where D is the taxonomy's depth in edges (1998)."""
    return np.log(path(common) * 2 * max(common.left.max_depth, common.right.max_depth))


def li(common: CommonAncestors) -> Floats:
    """exp(-0.2 edges) tanh(0.6 depth of the ancestor), after Li, Bandar and McLean (2003)."""
    closeness = np.exp(-_LI_LENGTH * common.edges) * np.tanh(_LI_DEPTH * _depths(common))
    return common.links.best(closeness)


def sanchez(common: CommonAncestors) -> Floats:
    """1 - log2(1 + unshared ancestors / all ancestors), from 0 to 1 (Sánchez et al. 2012)."""
    shared, only_a, only_b = common.features
    return 1 - np.log2(1 + (only_a + only_b) / (shared + only_a + only_b))


def tversky(common: CommonAncestors, *, alpha: float) -> Floats:
    """Tversky's ratio (1977) of ancestors, from 0 to 1.

    It is made symmetric by giving the weight `alpha` to the larger of the two differences.
    """
    shared, *apart = common.features
    return shared / (shared + alpha * np.maximum(*apart) + (1 - alpha) * np.minimum(*apart))


def _depths(common: CommonAncestors) -> Ints:
    links = common.links
    return np.maximum(common.left.depths[links.left], common.right.depths[links.right])


@dataclass(frozen=True)
class Information:
    """The IC of each pair's concepts, NaN if never seen, and of their most informative ancestor."""

    a: Floats
    b: Floats
    shared: Floats
    same: np.ndarray


def resnik(ic: Information) -> Floats:
    """The IC of the most informative common ancestor, from 0 (1995)."""
    return ic.shared


def lin(ic: Information) -> Floats:
    """2 IC(ancestor) / (IC1 + IC2), from 0 to 1 (1998)."""
    total = ic.a + ic.b
    share = np.minimum(2 * ic.shared / np.where(total > 0, total, np.inf), 1)
    return np.where(ic.same, 1.0, share)


def jiang_conrath(ic: Information) -> Floats:
    """1 / (1 + IC1 + IC2 - 2 IC(ancestor)), from 0 to 1 (1997)."""
    distance = np.maximum(ic.a + ic.b - 2 * ic.shared, 0)
    return np.where(ic.same, 1.0, np.nan_to_num(1 / (1 + distance)))

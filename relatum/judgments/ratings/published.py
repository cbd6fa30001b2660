"""Agreement in well-known benchmarks, to set one's own beside."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Published:
    benchmark: str
    source: str
    spearman_pairwise: float | None = None
    reliability: float | None = None


PUBLISHED = (
    Published("WS-353, set 1", "From the 13 raters of Finkelstein et al. 2002", 0.68, 0.96),
    Published("WS-353, set 2", "From their 16 raters", 0.56, 0.94),
    Published("SimLex-999", "Hill et al. 2015", 0.67),
    Published("MEN", "Between two of its authors; Bruni et al. 2014", 0.68),
    Published("MTurk-771", "0.896 between halves, stepped up; Halawi et al. 2012", None, 0.94),
)
SPREAD_CAVEAT = (
    "Spreading pairs over the whole scale raises agreement and correlations, so these numbers "
    "describe this set of pairs, not pairs drawn at random."
)

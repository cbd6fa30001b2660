"""What every relatedness measure is."""

from collections.abc import Sequence
from typing import Protocol

from relatum.arrays import Floats


class Measure(Protocol):
    def score(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """One finite value per pair, higher meaning closer; NaN where a word is not covered."""

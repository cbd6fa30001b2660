"""Pearson's r under weights."""

from functools import cached_property

import numpy as np

from relatum.arrays import Floats
from relatum.evaluation.weighted.correlations import Correlations, Weights, ratio


class Pearsons(Correlations):
    @cached_property
    def _terms(self) -> Floats:
        y, *rows = ((v - v.mean()) / (v.std() or 1) for v in (self.people, *self.measures))
        return np.array([y, y * y, *(term for x in rows for term in (x, x * x, x * y))])

    def under(self, weights: Weights) -> Floats:
        means = self._terms @ weights / weights.sum(axis=0)
        my, yy, mx, xx, xy = means[0], means[1], means[2::3], means[3::3], means[4::3]
        return ratio(xy - mx * my, xx - mx * mx, yy - my * my).T

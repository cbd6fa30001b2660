"""A weighted sum of other measures' ranks. `relatum.evaluation.blending` fits the weights."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.errors import RelatumError
from relatum.measures.matrix import matrix_of
from relatum.measures.meanings import pairs_for
from relatum.measures.protocol import Matrix, Measure, Pairs, checked_scores
from relatum.words import WordPair, label_key

FORMAT_VERSION = 1
_DIGITS = 12


def pair_key(pair: Sequence[str]) -> tuple[str, str]:
    """Equal for a pair, its mirror image, and its other spellings."""
    return WordPair(*map(label_key, pair)).key


@dataclass(frozen=True)
class RankScale:
    """From one measure's scores to their ranks among the benchmark's pairs, from -0.5 to 0.5."""

    scores: list[float]
    ranks: list[float]
    gaps: float
    """The share of the benchmark's pairs that the measure does not cover."""

    @classmethod
    def of(cls, scores: Floats) -> "RankScale":
        covered = scores[~np.isnan(scores)].round(_DIGITS)
        distinct, ties = np.unique(covered, return_counts=True)
        ranks = (np.cumsum(ties) - ties / 2) / len(covered) - 0.5
        return cls(distinct.tolist(), ranks.tolist(), 1 - len(covered) / len(scores))

    def features(self, scores: Floats) -> tuple[Floats, Floats]:
        """Each score's rank, the middle one if it is NaN, and a flag for that. Both average 0."""
        missing = np.isnan(scores)
        ranks = np.interp(scores.round(_DIGITS), self.scores, self.ranks)
        return np.where(missing, 0, ranks), missing - self.gaps


@dataclass(frozen=True, eq=False)
class Blend:
    """Several measures, weighted to follow people's scores, as `fit_blend` gives them.

    A pair of the benchmark is always scored by weights that were fitted without it.

    Examples:
        >>> benchmark = relatum.read_benchmark("pairs.csv")
        >>> blend = relatum.fit_blend({"opposite": -benchmark.scores}, benchmark)
        >>> relatum.Blend.from_json(blend.as_json()).weights["opposite"] < 0
        True
    """

    scales: Mapping[str, RankScale]
    """Of each measure, by its name."""
    coefficients: Floats
    """A row for each fold, and a last one from all pairs. Each measure has two columns."""
    folds: Mapping[tuple[str, str], int]
    """The fold that holds each pair of the benchmark."""

    @property
    def weights(self) -> dict[str, float]:
        """By measure: how far the blend's rank moves when that measure's rank moves by 1."""
        return dict(zip(self.scales, self.coefficients[-1, ::2].tolist(), strict=True))

    @property
    def gap_weights(self) -> dict[str, float]:
        """By measure: what is added for a pair that it does not cover."""
        return dict(zip(self.scales, self.coefficients[-1, 1::2].tolist(), strict=True))

    def combine(self, scores: Mapping[str, Any], pairs: Pairs) -> Floats:
        """Score `pairs`, given each measure's `scores` for them. NaN if no measure covers one."""
        given = [checked_scores(scores[name], len(pairs)) for name in self.scales]
        folds = np.array([self.folds.get(pair_key(pair), -1) for pair in pairs], dtype=np.int64)
        return self.weighted_sum(given, folds)

    def weighted_sum(self, scores: Any, folds: np.ndarray) -> Floats:
        """From each measure's array of `scores` in turn, and the `folds` of the pairs."""
        total, covered = np.full(folds.shape, 0.5), np.zeros(folds.shape, dtype=bool)
        for at, (scale, own) in enumerate(zip(self.scales.values(), scores, strict=True)):
            for column, feature in enumerate(scale.features(own), 2 * at):
                total += self.coefficients[folds, column] * feature
            covered |= ~np.isnan(own)
        return np.where(covered, total, np.nan)

    def measure(self, parts: Mapping[str, Measure]) -> "BlendedMeasure":
        """A measure for any pair, from the `parts` that were blended, under the same names."""
        for name in self.scales.keys() - parts.keys():
            raise RelatumError(f"The blend needs the measure {name}.", code="missing_part")
        return BlendedMeasure(self, [parts[name] for name in self.scales])

    def as_json(self) -> str:
        """The whole blend as text, for `from_json`."""
        stored = {
            "format": "relatum-blend",
            "format_version": FORMAT_VERSION,
            "measures": [{"name": name, **vars(scale)} for name, scale in self.scales.items()],
            "coefficients": self.coefficients.tolist(),
            "folds": [[*pair, fold] for pair, fold in self.folds.items()],
        }
        return json.dumps(stored)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Blend":
        """Read the `text` that `as_json` gave."""
        try:
            stored = json.loads(text)
            if stored["format_version"] > FORMAT_VERSION:
                cause = "This blend was stored by a newer Relatum. Upgrade to open it."
                raise RelatumError(cause, code="newer_format")
            return cls(
                {one.pop("name"): RankScale(**one) for one in stored["measures"]},
                np.array(stored["coefficients"], dtype=np.float64),
                {(a, b): fold for a, b, fold in stored["folds"]},
            )
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            cause = "This is not a stored blend, or it is damaged."
            raise RelatumError(cause, code="damaged_artefact") from error


@dataclass(frozen=True)
class BlendedMeasure:
    blend: Blend
    parts: Sequence[Measure]

    def score(self, pairs: Pairs) -> Floats:
        scores = (part.score(pairs_for(part, pairs)) for part in self.parts)
        return self.blend.combine(dict(zip(self.blend.scales, scores, strict=True)), pairs)

    def meaning_used(self, word: str) -> str | None:
        used = {part.meaning_used(word) for part in self.parts if hasattr(part, "meaning_used")}
        return " and ".join(sorted(filter(None, used))) or None

    def matrix_for_rows(self, words: list[str], rows: Ints) -> Matrix:
        """As `matrix_of`, from those of its parts."""
        matrices = [matrix_of(part, words, rows) for part in self.parts]
        places: dict[str, list[int]] = {}
        for at, word in enumerate(words):
            places.setdefault(label_key(word), []).append(at)
        rated: dict[int, dict[int, int]] = {}
        for pair, fold in self.blend.folds.items():
            for a, b in (pair, pair[::-1]):
                for row in places.get(a, ()):
                    rated.setdefault(row, {}).update(dict.fromkeys(places.get(b, ()), fold))

        def scores(some: Ints) -> Floats:
            folds = np.full((len(some), len(words)), -1, dtype=np.int8)
            for at, row in enumerate(some.tolist()):
                for column, fold in rated.get(row, {}).items():
                    folds[at, column] = fold
            return self.blend.weighted_sum((matrix(some) for matrix in matrices), folds)

        return scores

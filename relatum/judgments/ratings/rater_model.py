"""Scores adjusted for who happened to rate each pair.

    rating = offset(rater) + slope(rater) * score(pair) + noise(rater)

Raters and pairs are refitted in turn by variational Bayes: each step allows for how uncertain the
other side still is. Without that, a rater's own ratings make them look exact, and they take over.
"""

from dataclasses import dataclass

import numpy as np

from relatum.arrays import Floats
from relatum.estimate import number_or_none
from relatum.files.input_file import TableLike
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.ratings.read import as_ratings

# Fixed priors, for ratings scaled to a variance of 1.
_OFFSET_VARIANCE = 0.025
_SLOPE_VARIANCE = 0.06
_TYPICAL_RATINGS = 20.0  # Each rater's noise is shrunk as if by this many typical ratings.
_MIN_NOISE = 0.01
_CLEAR_LEVELS = 0.25  # Blocks that differ by less than this variance may differ by their raters.
_ROUNDS = 12
_EDGE = 0.03


@dataclass(frozen=True)
class RaterModel:
    """Everything is in points of the scale, and NaN where it cannot be estimated."""

    scores: Floats
    """For each pair, what the crowd's average rater would give it."""
    errors: Floats
    """The standard error of each score."""
    offsets: Floats
    """How much higher than average each rater rates a middling pair."""
    slopes: Floats
    """How strongly each rater follows the scores: 1 is average, and 0 is not at all."""
    noise: Floats
    """The standard deviation of what is left of each rater's ratings."""


@dataclass(frozen=True)
class _Lines:
    """Each rater's offset and slope, with their variances and covariance."""

    offset: Floats
    slope: Floats
    offset_variance: Floats
    slope_variance: Floats
    covariance: Floats


def fit_rater_model(ratings: Ratings | TableLike) -> RaterModel:
    """Estimate raters and pairs together. A noisy or careless rater ends up weighing little.

    Where no rater can be compared with another, the scores are the plain means.

    Args:
        ratings: Who gave which rating to which pair. A data frame or a list of tuples will do.

    Returns:
        Each pair's adjusted score with its standard error, and each rater's offset, slope and
        noise.

    Examples:
        >>> ratings = relatum.read_ratings("ratings.csv")
        >>> len(relatum.fit_rater_model(ratings).scores)
        12
    """
    ratings = as_ratings(ratings)
    rated, rater, by_rater = ratings.counts > 0, ratings.rater, ratings.sum_by_rater
    if ratings.why_incomparable() or np.ptp(ratings.means[rated]) < 1e-9 * np.ptp(ratings.value):
        unknown = np.full(len(ratings.raters), np.nan)
        return RaterModel(ratings.means, np.full(len(rated), np.nan), unknown, unknown, unknown)
    centre, unit = ratings.value.mean(), ratings.value.std()
    y, count = (ratings.value - centre) / unit, by_rater(np.ones(len(ratings)))
    known = count / (count + 10)  # How far each rater counts towards the typical one.

    score = np.nan_to_num(ratings.means - centre) / unit
    typical_slope = 0.9 * score[rated].std()
    score, variance = 0.9 * score / score[rated].std(), np.full(len(score), 1 - 0.9**2)
    level = _levels(ratings, score)
    own_variance = max(1 - level[rated].var(), 0.1)
    typical_noise = max(1 - typical_slope**2, 0.05)
    noise, noise_factor = np.full(len(count), typical_noise), np.ones(len(y))
    for _ in range(_ROUNDS):
        x, x_variance = score[ratings.pair], variance[ratings.pair]
        xx = x * x + x_variance
        lines = _fit_lines(ratings, y, x, xx, 1 / (noise[rater] * noise_factor), typical_slope)
        slope, lifted = lines.slope[rater], y - lines.offset[rater]
        slope_variance, covariance = lines.slope_variance[rater], lines.covariance[rater]
        squares = (lifted - slope * x) ** 2 + slope**2 * x_variance
        squares += lines.offset_variance[rater] + 2 * covariance * x + slope_variance * xx

        noise = by_rater(squares / noise_factor) + _TYPICAL_RATINGS * typical_noise
        noise = np.maximum(noise / (count + _TYPICAL_RATINGS), _MIN_NOISE)
        typical_noise = np.exp(np.average(np.log(noise), weights=known))
        typical_slope = np.average(lines.slope, weights=known)
        noise_factor = _noise_factor(x, squares / noise[rater])

        weight = 1 / (noise[rater] * noise_factor)
        variance = 1 / (
            1 / own_variance + ratings.sum_by_pair(weight * (slope**2 + slope_variance))
        )
        evidence = ratings.sum_by_pair(weight * (slope * lifted - covariance))
        score = variance * (evidence + level / own_variance)
        score -= score[rated].mean()
        size = np.mean((score**2 + variance)[rated])
        score, variance = score / np.sqrt(size), variance / size

    return _on_the_scale(ratings, lines, score, variance, noise)


def _on_the_scale(
    ratings: Ratings, lines: _Lines, score: Floats, variance: Floats, noise: Floats
) -> RaterModel:
    rated, count = ratings.counts > 0, ratings.sum_by_rater(np.ones(len(ratings)))
    centre, unit, share = ratings.value.mean(), ratings.value.std(), count / count.sum()
    offset, slope = share @ lines.offset, share @ lines.slope
    # Another crowd would have another average rater, which moves all scores together.
    offsets, slopes = lines.offset - offset, lines.slope - slope
    crowd = share**2 @ (offsets**2 + lines.offset_variance)
    crowd = crowd + score**2 * (share**2 @ (slopes**2 + lines.slope_variance))
    scores = _within(centre + unit * (offset + slope * score), ratings.value)
    # Nothing but noise in the raters' lines would order pairs that everyone put at the same end.
    for end, outermost in ((ratings.value.min(), np.min), (ratings.value.max(), np.max)):
        unanimous = rated & (ratings.sum_by_pair(np.abs(ratings.value - end)) == 0)
        if unanimous.any():
            scores[unanimous] = outermost(scores[unanimous])
    return RaterModel(
        scores=np.where(rated, scores, np.nan),
        errors=np.where(rated, unit * np.sqrt(slope**2 * variance + crowd), np.nan),
        offsets=np.where(count > 0, unit * offsets, np.nan),
        slopes=np.where(count > 0, lines.slope / max(slope, 1e-9), np.nan),
        noise=np.where(count > 0, unit * np.sqrt(noise), np.nan),
    )


def rater_rows(ratings: Ratings, model: RaterModel) -> list[dict[str, object]]:
    columns = {"offset": model.offsets, "slope": model.slopes, "noise": model.noise}
    return [
        {"rater": name, **{key: number_or_none(values[at]) for key, values in columns.items()}}
        for at, name in enumerate(ratings.raters)
    ]


def _levels(ratings: Ratings, score: Floats) -> Floats:
    """What to expect of each pair, from the other pairs that its raters were given.

    It is near zero where pairs were dealt at random. Where raters got blocks of a sorted or topical
    list, it keeps a block's level from being mistaken for its raters' offsets.
    """
    count = ratings.sum_by_rater(np.ones(len(ratings)))[ratings.rater]
    level = ratings.sum_by_rater(score[ratings.pair])[ratings.rater] / count
    by_chance = float(np.mean(1 / count - 1 / np.count_nonzero(ratings.counts)))
    spread = max(float(np.mean(level**2)), 1e-9)
    beyond = max(spread - by_chance, 0)
    real = beyond / spread * min(beyond / _CLEAR_LEVELS, 1) ** 2
    return real * ratings.sum_by_pair(level) / np.maximum(ratings.counts, 1)


def _fit_lines(
    ratings: Ratings, y: Floats, x: Floats, xx: Floats, weight: Floats, typical_slope: float
) -> _Lines:
    """Weighted regressions of each rater's ratings on the scores, under the priors."""
    by_rater = ratings.sum_by_rater
    a, b = by_rater(weight) + 1 / _OFFSET_VARIANCE, by_rater(weight * x)
    c = by_rater(weight * xx) + 1 / _SLOPE_VARIANCE
    u, v = by_rater(weight * y), by_rater(weight * x * y) + typical_slope / _SLOPE_VARIANCE
    det = a * c - b * b
    return _Lines((c * u - b * v) / det, (a * v - b * u) / det, c / det, a / det, -b / det)


def _noise_factor(x: Floats, squares: Floats) -> Floats:
    """How noise varies along the scale, as a parabola: raters are surer at its ends."""
    powers = np.stack([np.ones(len(x)), x, x * x])
    shape = np.linalg.lstsq(powers @ powers.T, powers @ squares, rcond=1e-9)[0]
    return np.clip(shape @ powers, 0.3, 3)


def _within(scores: Floats, values: Floats) -> Floats:
    """Bend the outermost scores into the range of the ratings, keeping their order."""
    edge = _EDGE * np.ptp(values)
    inner = np.clip(scores, values.min() + edge, values.max() - edge)
    beyond = (scores - inner) / edge
    return inner + edge * beyond / (1 + np.abs(beyond))

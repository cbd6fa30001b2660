"""Best-worst scaling against ratings at equal rater time, and how its reliability holds up.

    python bench/best_worst.py [--studies 40] [RATINGS]

The raters are simulated. Each sees a pair's true score, N(0, 1), with noise of the same size in
both tasks, so that neither is given better eyes. A rating puts that on a scale from 0 to 10. A
best-worst answer names the highest and the lowest of four. RATINGS is a complete file of real
ratings, such as WS-353's, from which both kinds of answer are then drawn.
"""

import argparse

import numpy as np

from relatum import BestWorst, Ratings, WordPair, fit_rater_model, plan_tuples, read_ratings
from relatum.arrays import Floats, Ints
from relatum.judgments.best_worst.maxdiff import maxdiff
from relatum.judgments.best_worst.reliability import between_halves, of_the_whole
from relatum.judgments.correlation import spearman
from relatum.judgments.ratings.kind import RATING

PAIRS, RATINGS_A_BATCH, POINTS = 300, 50, 1.8  # The last is the points of the scale in one SD.
SECONDS = (4, 6, 8, 10, 12, 16)
# The SD of raters' offsets, in points, and that of the logarithm of their slopes.
SCALE_USE = {"alike": (0.0, 0.0), "differently": (1.0, 0.25), "very differently": (2.0, 0.5)}


def named(size: int) -> list[WordPair]:
    return [WordPair(f"a{at}", f"b{at}") for at in range(size)]


def as_ratings(size: int, pair: Ints, rater: Ints, value: Floats) -> Ratings:
    return Ratings(named(size), list(map(str, range(rater.max() + 1))), pair, rater, value)


def as_answers(size: int, tuples: Ints, rater: Ints, seen: Floats) -> BestWorst:
    shown = np.take_along_axis(tuples, np.argsort(-seen, axis=1), axis=1)
    return BestWorst(named(size), list(map(str, range(rater.max() + 1))), shown, rater)


def design(size: int, answers: int, rng: np.random.Generator) -> Ints:
    """So many tuples. The last round may be cut short, as when the money runs out."""
    return np.array(plan_tuples(size, -(-4 * answers // size), rng)[:answers])


def rate(
    truth: Floats, each: int, noise: float, use: tuple[float, float], rng: np.random.Generator
) -> Ratings:
    pair = np.concatenate([rng.permutation(PAIRS) for _ in range(each)])
    rater = np.arange(len(pair)) // RATINGS_A_BATCH
    offset, stretch = (rng.normal(0, sd, rater.max() + 1)[rater] for sd in use)
    seen = truth[pair] + rng.normal(0, noise, len(pair))
    value = np.clip(np.rint(5 + offset + POINTS * np.exp(stretch) * seen), 0, 10)
    return as_ratings(PAIRS, pair, rater, value)


def choose(truth: Floats, tuples: Ints, noise: float, rng: np.random.Generator) -> BestWorst:
    seen = truth[tuples] + rng.normal(0, noise, tuples.shape)
    return as_answers(len(truth), tuples, np.arange(len(tuples)) // 20, seen)


def of_ratings(ratings: Ratings, truth: Floats) -> list[float]:
    return [spearman(x, truth) for x in (ratings.means, fit_rater_model(ratings).scores)]


def of_answers(answers: BestWorst, truth: Floats) -> list[float]:
    return [spearman(x, truth) for x in (answers.scores, maxdiff(answers))]


def report(name: str, found: list[list[float]]) -> float:
    (plain, model), error = np.mean(found, axis=0), np.std(found, axis=0).max() / len(found) ** 0.5
    print(f"  {name:44} {plain:.3f}, by the model {model:.3f} (SE {error:.3f})", flush=True)
    return plain


def break_even(of_rating: float, by_seconds: list[float]) -> str:
    if not by_seconds[-1] <= of_rating <= by_seconds[0]:
        return f"under {SECONDS[0]} s" if of_rating > by_seconds[0] else f"over {SECONDS[-1]} s"
    return f"{np.interp(-of_rating, np.negative(by_seconds), SECONDS):.1f} s"


def at_equal_time(*, each: int, noise: float, studies: int) -> None:
    print(f"The time of {each} ratings a pair at {RATING.seconds} s each, with noise {noise}:")
    rng = np.random.default_rng(0)
    truths, by_seconds = rng.normal(size=(studies, PAIRS)), []
    for seconds in SECONDS:
        answers = round(PAIRS * each * RATING.seconds / seconds)
        drawn = (choose(truth, design(PAIRS, answers, rng), noise, rng) for truth in truths)
        found = list(map(of_answers, drawn, truths))
        by_seconds.append(report(f"best-worst at {seconds} s an answer", found))
    for name, use in SCALE_USE.items():
        found = [of_ratings(rate(truth, each, noise, use, rng), truth) for truth in truths]
        plain = report(f"ratings, the scale used {name}", found)
        print(f"    best-worst draws level at {break_even(plain, by_seconds)}")


def from_real_ratings(file: str, *, studies: int, each: int = 3) -> None:
    """Half the raters are the truth. One of the others answers each tuple by their own ratings."""
    read, rng = read_ratings(file), np.random.default_rng(0)
    size, half = len(read.pairs), len(read.raters) // 2
    table = np.full((len(read.raters), size), np.nan)
    table[read.rater, read.pair] = read.value
    assert not np.isnan(table).any(), "Every rater must have rated every pair."
    offsets, stretches = table.mean(axis=1), np.log(table.std(axis=1))
    print(f"{file}, in the time of {each} ratings a pair. Raters' means have an SD of")
    print(
        f"{offsets.std(ddof=1):.2f}, and the logarithms of their SDs one of "
        f"{stretches.std(ddof=1):.2f}:"
    )
    rated, chosen = [], {seconds: list[list[float]]() for seconds in SECONDS}
    for _ in range(studies):
        judges, crowd = np.split(rng.permutation(table), [half])
        truth, pair = judges.mean(axis=0), np.repeat(np.arange(size), each)
        rater = rng.random((size, len(crowd))).argsort(axis=1)[:, :each].ravel()
        rated.append(of_ratings(as_ratings(size, pair, rater, crowd[rater, pair]), truth))
        for seconds, found in chosen.items():
            tuples = design(size, round(size * each * RATING.seconds / seconds), rng)
            rater = rng.integers(len(crowd), size=len(tuples))
            seen = crowd[rater[:, None], tuples] + rng.uniform(0, 1e-6, tuples.shape)
            found.append(of_answers(as_answers(size, tuples, rater, seen), truth))
    by_seconds = [report(f"best-worst at {s} s an answer", found) for s, found in chosen.items()]
    print(f"    best-worst draws level at {break_even(report('ratings', rated), by_seconds)}")


def reliability(*, size: int, each: int, repeats: int, studies: int) -> None:
    """Against the Spearman between two whole studies: with new tuples, unless they are repeated."""
    rng, found, between = np.random.default_rng(0), [], []
    for _ in range(studies):
        truth = rng.normal(size=size)
        tuples = [np.tile(design(size, size * each // 4, rng), (repeats, 1)) for _ in range(2)]
        first, second = (choose(truth, one, 1, rng) for one in (tuples[0], tuples[repeats == 1]))
        between.append(spearman(first.scores, second.scores))
        estimate = of_the_whole(between_halves(first))
        found.append((estimate.value, *(estimate.interval or ())))
    (value, low, high), true = np.array(found).T, np.mean(between)
    print(
        f"{size} pairs in {each} tuples, answered {repeats} time(s): "
        f"split-half {value.mean():.3f}, "
        f"between two studies {true:.3f}, "
        f"in the interval {np.mean((low < true) & (true < high)):.0%}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("ratings", nargs="?")
    parser.add_argument("--studies", type=int, default=40)
    args = parser.parse_args()
    for each, noise in ((5, 1.0), (5, 0.6), (26, 1.0)):
        at_equal_time(each=each, noise=noise, studies=args.studies)
    if args.ratings:
        from_real_ratings(args.ratings, studies=args.studies)
    for size, each, repeats in ((50, 8, 1), (300, 8, 1), (100, 32, 1), (300, 8, 4)):
        reliability(size=size, each=each, repeats=repeats, studies=5 * args.studies)

"""How often the verdict is right, in simulated studies and on resampled real raters.

    python bench/verdict.py [--trials 400] [RATINGS]

Truth is normal, and people's mean is the truth plus noise of variance 1 / k. Each of six measures
correlates 0.6 with the truth, but for one that has a lead. Half of their errors is shared.
RATINGS is LM-659's long file. That part needs WordNet.
"""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np

import relatum
from relatum.arrays import Floats
from relatum.evaluation.evaluate import fill_gaps
from relatum.judgments.correlation import pearson, spearman

DATA = Path(os.environ.get("RELATUM_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
MOST_PAIRS, EXTENSIONS = 10_000, 3
DESIGNS = ((100, 26), (260, 10), (520, 5), (866, 3), (130, 5))
REAL_MEASURES = ("path", "wu-palmer", "resnik", "lin", "jiang-conrath", "gloss-vector")


@dataclass(frozen=True)
class World:
    pairs: int = 520
    ratings: int = 5
    lead: float = 0
    measures: int = 6
    words: int = 0
    """If given, half of each measure's own error belongs to so many words."""

    @property
    def correlations(self) -> Floats:
        return 0.6 + self.lead * (np.arange(self.measures) == 0)

    @property
    def losses(self) -> Floats:
        """What each measure truly loses against the best, in Spearman with people's means."""
        weakened = self.correlations / np.sqrt(1 + 1 / self.ratings)
        spearmans = 6 / np.pi * np.arcsin(weakened / 2)
        return spearmans.max() - spearmans

    def draw(self, size: int, seed: int) -> tuple[Floats, Floats]:
        rng, r = np.random.default_rng([seed, 1]), self.correlations[:, None]
        truth, shared, noise = rng.normal(size=(3, size))
        own = rng.normal(size=(self.measures, size))
        if self.words:
            of_words = rng.normal(size=(self.measures, self.words))
            used = rng.permutation(np.resize(np.arange(self.words), 2 * size)).reshape(2, size)
            own = own / np.sqrt(2) + (of_words[:, used[0]] + of_words[:, used[1]]) / 2
        scores = r * truth + np.sqrt(1 - r * r) * (shared + own) / np.sqrt(2)
        return scores, truth + noise / np.sqrt(self.ratings)


def judge(scores: Floats, people: Floats, size: int, seed: int, look: int = 1) -> relatum.Verdict:
    benchmark = relatum.Benchmark([relatum.WordPair("", "")] * size, people[:size])
    named = {str(at): row[:size] for at, row in enumerate(scores)}
    return relatum.choose_measure(named, benchmark, seed, look=look)


def one_look(world: World, seed: int) -> dict[str, float]:
    verdict = judge(*world.draw(world.pairs, seed), world.pairs, seed)
    return {
        "decided": verdict.decided,
        "decided rightly": verdict.contenders == ["0"],
        "stays a contender": len(verdict.contenders) / world.measures,
        "max_loss holds": world.losses[int(verdict.best or 0)] <= (verdict.max_loss or 0) + 1e-12,
    }


def extended(world: World, step: int, corrected: bool, seed: int) -> dict[str, float]:
    """While undecided, add `step` pairs or, if that is 0, those that the verdict asks for."""
    scores, people = world.draw(MOST_PAIRS, seed)
    size, found = world.pairs, {}
    for look in range(1, EXTENSIONS + 2):
        verdict = judge(scores, people, size, seed, look if corrected else 1)
        if look == 2:
            found["one extension settles it"] = float(not verdict.pairs_needed)
        if not verdict.pairs_needed or size == MOST_PAIRS:
            break
        size = min(size + (step or verdict.pairs_needed), MOST_PAIRS)
    return found | {
        "decided": verdict.decided,
        "decided rightly": verdict.contenders == ["0"],
        "max_loss holds": world.losses[int(verdict.best or 0)] <= (verdict.max_loss or 0) + 1e-12,
    }


class Report:
    def __init__(self, pool: ProcessPoolExecutor, trials: int) -> None:
        self.pool, self.trials, self.missed = pool, trials, 0

    def run(self, title: str, study: partial, shown: dict[str, tuple[float, float] | None]) -> None:
        """`shown` has each figure to print, with the range that is its target."""
        results = list(self.pool.map(study, range(self.trials), chunksize=10))
        print(title)
        for name, target in shown.items():
            self.figure(name, float(np.mean([one[name] for one in results if name in one])), target)

    def figure(self, name: str, share: float, target: tuple[float, float] | None) -> None:
        note = ""
        if target:
            is_met = target[0] <= share <= target[1]
            self.missed += not is_met
            note = f"   target {target[0]:.0%} to {target[1]:.0%}: {'met' if is_met else 'MISSED'}"
        print(f"  {name:28}{share:7.1%}{note}", flush=True)


def simulate(report: Report) -> None:
    for pairs, k in ((100, 26), (520, 5)):
        is_default, design = pairs == 520, f"{pairs} x {k}"
        holds = {"max_loss holds": (0.93, 1) if is_default else None}
        rightly = {"decided rightly": (0.45, 1) if is_default else None}
        tied = {"stays a contender": (0.92, 1), "decided": (0, 0.0199)}
        report.run(f"{design}, lead 0.10", partial(one_look, World(pairs, k, 0.1)), rightly | holds)
        report.run(f"{design}, lead 0.03", partial(one_look, World(pairs, k, 0.03)), holds)
        shown = tied if is_default else dict.fromkeys(tied)
        report.run(f"{design}, no lead", partial(one_look, World(pairs, k)), shown | holds)
    for pairs, words in ((520, 116), (1560, 104)):
        title = f"{pairs} x 5, no lead, each word in {round(2 * pairs / words)} pairs"
        shown = dict.fromkeys(("stays a contender", "decided"))
        report.run(title, partial(one_look, World(pairs, words=words)), shown)

    print(f"\nUp to {EXTENSIONS} extensions of 520 x 5")
    report.trials //= 2  # These studies grow to thousands of pairs.
    settles = {"one extension settles it": None, "max_loss holds": None}
    as_asked = partial(extended, World(), 0, True)
    report.run("No lead, as asked for", as_asked, {"decided": (0, 0.05)} | settles)
    as_asked = partial(extended, World(lead=0.1), 0, True)
    report.run("Lead 0.10, as asked for", as_asked, {"decided rightly": None} | settles)
    report.run(
        "Two tied measures, one look", partial(one_look, World(measures=2)), {"decided": None}
    )
    for measures in (6, 2):
        for corrected in (True, False):
            title = (
                f"{measures} tied measures, 520 pairs each time, {'un' * (not corrected)}corrected"
            )
            target = (0, 0.05) if corrected and measures == 6 else None
            study = partial(extended, World(measures=measures), 520, corrected)
            report.run(title, study, {"decided": target})


def resample(report: Report, file: Path) -> None:
    """Draw pairs, and real ratings of each, with replacement.

    A difference is detectable if it is 2.8 standard errors large, so that a test at 5% finds it
    four times in five. It is given before the noise of few ratings has shrunk it.
    """
    ratings, wordnet = relatum.read_ratings(file), relatum.load_wordnet()
    measures = (relatum.make_measure(name, wordnet) for name in REAL_MEASURES)
    scores = np.array([fill_gaps(measure.score(ratings.pairs)) for measure in measures])
    values = ratings.value[np.argsort(ratings.pair, kind="stable")]
    starts, rng, found = np.cumsum(ratings.counts) - ratings.counts, np.random.default_rng(0), {}
    print(f"\n{file.name}: the median detectable difference between two of six WordNet measures")
    for pairs, k in DESIGNS:
        results, kept = [], []
        for _ in range(report.trials):
            drawn = rng.integers(len(ratings.pairs), size=pairs)
            people = values[starts[drawn] + rng.integers(ratings.counts[drawn], size=(k, pairs))]
            results.append([spearman(row[drawn], people.mean(axis=0)) for row in scores])
            kept.append(pearson(people.mean(axis=0), ratings.means[drawn]))
        errors = [np.std(a - b) for a, b in combinations(np.transpose(results), 2)]
        found[pairs, k] = 2.8 * np.median(errors) / np.mean(kept)
        print(f"  {f'{pairs} x {k}':28}{found[pairs, k]:7.3f}")
    report.figure("520 x 5 against 100 x 26", found[520, 5] / found[100, 26], (0.4, 0.6))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="How often the verdict is right.")
    parser.add_argument(
        "ratings", nargs="?", type=Path, default=DATA / "ratings/lm659-relatedness.csv"
    )
    parser.add_argument("--trials", type=int, default=400)
    args = parser.parse_args()
    os.environ.setdefault("NLTK_DATA", str(DATA / "nltk_data"))
    with ProcessPoolExecutor() as processes:
        report = Report(processes, args.trials)
        simulate(report)
        try:
            resample(report, args.ratings)
        except relatum.RelatumError as error:
            sys.exit(f"The real raters were not resampled. {error}")
    sys.exit(report.missed > 0)

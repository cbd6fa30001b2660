"""What a blend gains on published benchmarks, and how often it misleads the verdict.

    python bench/blend.py [--trials 400]

The first part needs WordNet and the public data, and downloads Xenova/all-MiniLM-L6-v2.
"""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

import relatum
from relatum.arrays import Floats
from relatum.evaluation.evaluate import fill_gaps
from relatum.judgments.correlation import spearman

DATA = Path(os.environ.get("RELATUM_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
MODEL, SPLITS, FRESH_PAIRS = "Xenova/all-MiniLM-L6-v2", 50, 20_000
# The file, and what a prototype reached when fitted on 100 pairs and on 400.
BENCHMARKS = {
    "MEN": ("benchmarks/MEN_dataset_natural_form_full", 0.783, 0.789),
    "WS-353": ("benchmarks/ws353-combined.csv", 0.722, None),
    "SimLex-999": ("benchmarks/SimLex-999.txt", 0.516, 0.527),
    "MTurk-771": ("benchmarks/MTURK-771.csv", 0.730, 0.728),
    "LM-659": ("ratings/lm659-relatedness.csv", 0.504, 0.521),
}
WORLDS = ("one measure and its noisy copies", "six tied measures", "a lead of 0.10", "only noise")


def held_out(scores: dict[str, Floats], whole: relatum.Benchmark, size: int, seed: int) -> float:
    fitted = np.random.default_rng(seed).permutation(len(whole.pairs)) < size
    blend = relatum.fit_blend({n: s[fitted] for n, s in scores.items()}, whole.where(fitted), seed)
    rest = whole.where(~fitted)
    blended = blend.combine({name: own[~fitted] for name, own in scores.items()}, rest.pairs)
    return spearman(fill_gaps(blended), rest.scores)


def shuffled(scores: dict[str, Floats], whole: relatum.Benchmark, seed: int) -> float:
    people = np.random.default_rng(seed).permutation(whole.scores)
    blend = relatum.fit_blend(scores, relatum.Benchmark(whole.pairs, people), seed)
    return spearman(fill_gaps(blend.combine(scores, whole.pairs)), people)


def on_benchmarks() -> None:
    wordnet = relatum.load_wordnet()
    measures = {
        name: relatum.make_measure(name, wordnet) for name in ("path", "lin", "gloss-vector")
    }
    measures[MODEL] = relatum.OutsideMeasure("model", MODEL)
    for name, (file, *references) in BENCHMARKS.items():
        if file.startswith("ratings"):
            whole = relatum.Benchmark.of_ratings(relatum.read_ratings(DATA / file))
        else:
            whole = relatum.read_benchmark(DATA / file)
        scores = {label: measure.score(whole.pairs) for label, measure in measures.items()}
        parts = [f"{name}: the model alone {spearman(scores[MODEL], whole.scores):.3f}"]
        for size, reference in zip((100, 400), references, strict=True):
            if reference:
                mean = np.mean([held_out(scores, whole, size, seed) for seed in range(SPLITS)])
                met = "met" if mean >= reference - 0.01 else "MISSED"
                parts.append(f"on {size} pairs {mean:.3f} ({reference:.3f} less 0.01: {met})")
        chance = np.mean([shuffled(scores, whole, seed) for seed in range(SPLITS)])
        print(*parts, f"on shuffled scores {chance:.3f}", sep="; ", flush=True)


def draw(world: str, size: int, ratings: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """As in `verdict.py`: six measures that correlate 0.6 with the truth, and people's means."""
    truth, shared, noise = rng.normal(size=(3, size))
    own, first = rng.normal(size=(6, size)), (np.arange(6) == 0)[:, None]
    r = {"a lead of 0.10": 0.6 + 0.1 * first, "only noise": 0.0}.get(world, 0.6)
    scores = r * truth + np.sqrt(1 - r * r) * (shared + own) / np.sqrt(2)
    if world == WORLDS[0]:
        scores = scores[0] + 0.5 * own * ~first
    return scores, truth + noise / np.sqrt(ratings)


def trial(world: str, pairs: int, ratings: int, seed: int) -> list[bool]:
    """The truth about the blend is how the weights that a user gets do on fresh pairs."""
    scores, people = draw(world, pairs + FRESH_PAIRS, ratings, np.random.default_rng(seed))
    named = {str(at): row[:pairs] for at, row in enumerate(scores)}
    rated = relatum.Benchmark([relatum.WordPair(str(n), "") for n in range(pairs)], people[:pairs])
    blend = relatum.fit_blend(named, rated, seed)
    verdict = relatum.choose_measure(
        named | {"blend": blend.combine(named, rated.pairs)}, rated, seed
    )
    fresh = dict(zip(named, scores[:, pairs:], strict=True))
    fresh["blend"] = blend.weighted_sum(fresh.values(), np.full(FRESH_PAIRS, -1))
    true = {name: spearman(own, people[pairs:]) for name, own in fresh.items()}
    best, chose_blend = max(true, key=true.__getitem__), verdict.contenders == ["blend"]
    return [
        best not in verdict.contenders,
        true[best] - true[verdict.best or ""] > (verdict.max_loss or 0),
        chose_blend and best != "blend",
        chose_blend and best == "blend",
    ]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--trials", type=int, default=400)
    trials = parser.parse_args().trials
    on_benchmarks()
    print("True best ruled out; loss above max_loss; blend wrongly chosen; blend rightly chosen")
    with ProcessPoolExecutor() as processes:
        for world in WORLDS:
            for pairs, ratings in ((520, 5), (100, 26)):
                found = processes.map(partial(trial, world, pairs, ratings), range(trials))
                shares = (f"{share:.1%}" for share in np.mean(list(found), axis=0))
                print(f"{world}, {pairs} x {ratings}:", *shares, flush=True)


if __name__ == "__main__":
    main()

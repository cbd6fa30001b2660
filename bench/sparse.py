"""Agreement, screening, the rater model, stopping and the pilot at 520 pairs x 5 ratings.

    python bench/sparse.py [RATINGS]

The raters are simulated, and get their batches as a campaign deals them. RATINGS is a long file of
real ones, such as LM-659, which is thinned to five ratings per pair for the screening.
"""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np

from relatum import Ratings, WordPair, agreement, fit_rater_model, read_ratings, screen_ratings
from relatum.arrays import Floats
from relatum.design.batches import choose_work, deal_blocks
from relatum.design.pilot import pilot_pairs, unknown_words
from relatum.design.stopping import enough_for_precision, enough_for_reliability, why_unclear
from relatum.judgments.correlation import spearman
from relatum.judgments.ratings.icc import one_way_icc, step_up
from relatum.judgments.ratings.precision import margins
from relatum.judgments.ratings.simulate import SimulatedRater, add_careless_raters

PAIRS, RATINGS, BATCH, STUDIES = 520, 5, 50, 300
NOISE = 2.2  # On top of the simulated raters' own, for an ICC(1,1) of about 0.5.
Figures = dict[str, list[float]]


def rate(truth: Floats, pair: np.ndarray, rater: np.ndarray, rng: np.random.Generator) -> Ratings:
    seen = np.clip(truth[pair] + rng.normal(0, NOISE, len(pair)), 0, 10)
    pairs = [WordPair(str(n), "") for n in range(len(truth))]
    names = [str(n) for n in range(rater.max() + 1)]
    return Ratings(pairs, names, pair, rater, SimulatedRater.crowd(rater, rng).rate_all(seen))


def study(rng: np.random.Generator, *, in_blocks: bool = True) -> tuple[Floats, Ratings]:
    truth, taken, batches = rng.uniform(0, 10, PAIRS), np.zeros(PAIRS, dtype=np.int64), []
    overlap = {"blocks": deal_blocks(PAIRS, rng), "holders": taken} if in_blocks else {}
    while (taken < RATINGS).any():
        batches.append(choose_work(RATINGS - taken, 0 * taken, BATCH, rng, **overlap))
        taken[batches[-1]] += 1
    assert len(batches) * BATCH == PAIRS * RATINGS == taken.sum()
    return truth, rate(truth, np.concatenate(batches), np.arange(taken.sum()) // BATCH, rng)


def first(ratings: Ratings, raters: int) -> Ratings:
    return replace(ratings.where(ratings.rater < raters), raters=ratings.raters[:raters])


def agreement_figures(rng: np.random.Generator, single: float, *, in_blocks: bool) -> Figures:
    found = defaultdict(list)
    for _ in range(STUDIES):
        _, ratings = study(rng, in_blocks=in_blocks)
        result, has = agreement(ratings), np.zeros((len(ratings.raters), PAIRS))
        has[ratings.rater, ratings.pair] = 1
        found["others who share 10 pairs with a rater"].append(
            ((has @ has.T >= 10).sum(1) - 1).mean()
        )
        found["Spearman between raters is defined"].append(
            result.spearman_pairwise.value is not None
        )
        found["ICC is defined after 6 raters"].append(
            one_way_icc(first(ratings, 6))[0].value is not None
        )
        for name, true in (("alpha_interval", single), ("icc_1_k", step_up(single, RATINGS))):
            low, high = result.statistics[name].interval or (0, 0)
            found[f"the interval of {name} holds"].append(low <= true <= high)
        for raters in (6, 15, 26):
            estimate = agreement(first(ratings, raters)).icc_1_k
            is_early = why_unclear(estimate, raters=raters, goal=0.7) is not None
            found[f"too early to tell, after {raters} raters"].append(is_early)
    return found


def model_figures(rng: np.random.Generator) -> Figures:
    found = defaultdict(list)
    for _ in range(STUDIES):
        truth, ratings = study(rng)
        is_random = rng.random(len(ratings.raters)) < 0.2
        noise = rng.integers(11, size=len(ratings))
        spoiled = replace(ratings, value=np.where(is_random[ratings.rater], noise, ratings.value))
        for label, one in (("", ratings), (", a fifth random", spoiled)):
            found[f"plain mean against the truth{label}"].append(spearman(one.means, truth))
            adjusted = fit_rater_model(one).scores
            found[f"rater model against the truth{label}"].append(spearman(adjusted, truth))
        for raters in (10, 15, 26, 52):
            flagged = [bool(one.flags) for one in screen_ratings(first(spoiled, raters)).values()]
            for is_flagged, is_bad in zip(flagged, is_random, strict=False):
                kind = "random" if is_bad else "honest"
                found[f"{kind} raters flagged, after {raters}"].append(is_flagged)
    return found


def stopping_figures(rng: np.random.Generator, expected: Floats) -> Figures:
    """Each rule is judged after every round, from three ratings per pair."""
    rules = {
        "reliability 0.7": lambda r: enough_for_reliability(r, reliability=0.7, minimum=3),
        "reliability 0.8": lambda r: enough_for_reliability(r, reliability=0.8, minimum=3),
        "precision 2.5": lambda r: enough_for_precision(r, margin=2.5, minimum=3),
    }
    found = defaultdict(list)
    for _ in range(STUDIES):
        truth, ratings = study(rng)
        places = ratings.places(np.arange(len(ratings), dtype=np.float64))
        true = np.interp(truth, np.linspace(0, 10, len(expected)), expected)
        for name, rule in rules.items():
            counts = np.full(PAIRS, 3)
            for _ in range(RATINGS - 3):
                counts += ~rule(ratings.where(places < counts[ratings.pair]))
            final = ratings.where(places < counts[ratings.pair])
            margin = margins(final.counts, final.deviations)
            found[f"{name}: ratings used"].append(counts.mean() / RATINGS)
            found[f"{name}: means' intervals hold"].append(
                np.mean(abs(final.means - true) <= margin)
            )
            found[f"{name}: true reliability"].append(np.corrcoef(final.means, true)[0, 1] ** 2)
    return found


def pilot_figures(rng: np.random.Generator) -> Figures:
    """A tenth of 260 words is unknown to nine raters in ten. Any pair is skipped 2% of the time."""
    found, words = defaultdict(list), [str(n) for n in range(260)]
    for _ in range(STUDIES):
        hard = set(words[:26])
        answers = [
            (pair, rng.random() < 0.02 or any(w in hard and rng.random() < 0.9 for w in pair))
            for pair in pilot_pairs(words, rng)
        ]
        listed = {one.word for one in unknown_words(answers)}
        found["unknown words that are listed"].append(len(listed & hard) / len(hard))
        found["known words that are listed"].append(len(listed - hard) / (len(words) - len(hard)))
    return found


def real_figures(ratings: Ratings, rng: np.random.Generator) -> Figures:
    found, each = defaultdict(list), max(len(ratings.raters) // 8, 1)
    suspect = {name for name, result in screen_ratings(ratings).items() if result.flags}
    for _ in range(50):
        mixed = add_careless_raters(ratings, random=each, constant=each, rng=rng)
        thin = mixed.where(mixed.places(rng.random(len(mixed))) < RATINGS)
        sizes = np.bincount(thin.rater, minlength=len(thin.raters))
        for (name, result), size in zip(screen_ratings(thin).items(), sizes, strict=False):
            kind = "real" if name in ratings.raters else name.partition("-")[0]
            if kind == "real":
                kind = "real, otherwise suspect" if name in suspect else "real, otherwise clear"
            if size >= 30:  # Thinning leaves many raters far less than a batch.
                found[f"flagged: {kind}"].append(bool(result.flags))
    return dict(sorted(found.items()))


def report(title: str, figures: Figures) -> None:
    print(title, *(f"  {n:48}{np.mean(x):7.3f}" for n, x in figures.items()), sep="\n", flush=True)


if __name__ == "__main__":
    random = np.random.default_rng(0)
    many = np.repeat(np.arange(100_000), RATINGS)
    large = rate(random.uniform(0, 10, 100_000), many, np.arange(len(many)), random)
    icc = one_way_icc(large)[0].value or 0
    grid = np.repeat(np.arange(41), 20_000)
    means = rate(np.linspace(0, 10, 41), grid, np.arange(len(grid)), random).means
    print(f"The simulated raters have an ICC(1,1) of {icc:.2f}.")
    report("Batches in blocks, as dealt", agreement_figures(random, icc, in_blocks=True))
    report("Batches at random, to compare", agreement_figures(random, icc, in_blocks=False))
    report("The rater model, and screening", model_figures(random))
    report("Stopping", stopping_figures(random, means))
    report("The pilot", pilot_figures(random))
    for file in sys.argv[1:]:
        report(f"{file}, at five ratings per pair", real_figures(read_ratings(file), random))

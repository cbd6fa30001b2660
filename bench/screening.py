"""Mix simulated careless raters, copiers and scripts into real raters, and count who is flagged.

Takes ratings files. With `--simulated`, it also tries sparse designs, choices and timing, for which
there are no real raters.
"""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from relatum import Ratings, WordPair, read_ratings
from relatum.arrays import Floats, Ints
from relatum.judgments.automation.conduct import regular_timing
from relatum.judgments.automation.sheets import alike_sheets
from relatum.judgments.kinds import KINDS, Judgments, Kind
from relatum.judgments.like_a_model import like_a_model
from relatum.judgments.ratings.kind import RATING
from relatum.judgments.ratings.screening import screen_effort
from relatum.judgments.ratings.simulate import SimulatedRater, add_careless_raters, add_copiers

SEEDS = 50
Rng = np.random.Generator
Mix = tuple[Ratings, set[str], dict[str, Floats]]
"""The mixed ratings, the real raters whose sheets were copied, and the judges."""


def careless(ratings: Ratings) -> None:
    each = max(len(ratings.raters) // 8, 1)  # Together a fifth of the crowd.
    flagged, total = Counter[str](), Counter[str]()
    for seed in range(SEEDS):
        rng = np.random.default_rng(seed)
        mixed = add_careless_raters(ratings, random=each, constant=each, rng=rng)
        for name, found in screen_effort(mixed, distrusted=()).items():
            kind = "real" if name in ratings.raters else name.partition("-")[0]
            total[kind] += 1
            flagged[kind] += bool(found.flags)
    shares = ", ".join(f"{kind} {flagged[kind] / total[kind]:.1%}" for kind in total)
    print(f"  careless: {len(ratings.raters)} real and {2 * each} simulated; flagged: {shares}")


def pairs_of(ratings: Ratings, rater: int) -> Ints:
    return ratings.pair[ratings.rater == rater]


def copies(real: Ratings, turn: int, rng: Rng, *, count: int, changed: float = 0.1) -> Mix:
    """Of one real rater's sheet, however short. That rater cannot be told from the copies."""
    source = turn % len(real.raters)
    sheet = np.full(len(real.pairs), np.nan)
    sheet[pairs_of(real, source)] = real.value[real.rater == source]
    mixed = add_copiers(real, sheet, [pairs_of(real, source)] * count, changed=changed, rng=rng)
    return mixed, {real.raters[source]}, {}


def scripts(
    real: Ratings, turn: int, rng: Rng, *, count: int, changed: float = 0.1, noise: float = 0
) -> Mix:
    """They send the crowd's rounded means, each on the pairs of some real rater."""
    for_each = [pairs_of(real, at) for at in (turn * count + np.arange(count)) % len(real.raters)]
    mixed = add_copiers(real, np.rint(real.means), for_each, changed=changed, rng=rng)
    return jittered(mixed, real, noise, rng), set(), {}


def jittered(mixed: Ratings, real: Ratings, noise: float, rng: Rng) -> Ratings:
    added = mixed.value[len(real) :]
    added += np.rint(rng.normal(0, noise, len(added)))
    added[:] = added.clip(real.value.min(), real.value.max())
    return mixed


def ask_a_judge(
    real: Ratings, turn: int, rng: Rng, *, error: float, changed: float = 0, noise: float = 0
) -> Mix:
    """One script repeats a simulated judge: the means, plus an `error` in standard deviations."""
    judge = real.means + rng.normal(0, error * real.means.std(), len(real.pairs))
    judge = judge.clip(real.value.min(), real.value.max())
    own = [pairs_of(real, turn % len(real.raters))]
    mixed = add_copiers(real, np.rint(judge), own, changed=changed, rng=rng)
    return jittered(mixed, real, noise, rng), set(), {"judge": np.rint(judge)}


MIXES: dict[str, Callable[[Ratings, int, Rng], Mix]] = {
    "1 copier of a real rater, a tenth changed": partial(copies, count=1),
    "3 copiers of a real rater, a tenth changed": partial(copies, count=3),
    "12 scripts with one sheet, unchanged": partial(scripts, count=12, changed=0),
    "12 scripts with one sheet, a tenth changed": partial(scripts, count=12),
    "1 copier, a fifth changed": partial(copies, count=1, changed=0.2),
    "1 copier, half changed": partial(copies, count=1, changed=0.5),
    "12 scripts, three tenths changed": partial(scripts, count=12, changed=0.3),
    "12 scripts, noise of one point on every answer": partial(
        scripts, count=12, changed=0, noise=1
    ),
    "1 script with a sheet of its own": partial(scripts, count=1, changed=0),
    "1 script repeats a judge": partial(ask_a_judge, error=0.5),
    "1 script repeats a perfect judge": partial(ask_a_judge, error=0),
    "1 script repeats a judge, a tenth changed": partial(ask_a_judge, error=0.5, changed=0.1),
    "1 script repeats a judge, with noise of one point": partial(ask_a_judge, error=0.5, noise=1),
}


def flagged_in(kind: Kind, judgments: Judgments, judges: dict[str, Floats]) -> set[str]:
    return {*alike_sheets(kind.sheets(judgments)), *like_a_model(kind, judgments, judges)}


def automation(real: Ratings) -> None:
    """Each real rater in turn lends their sheet or their pairs, equally often."""
    print(f"  real raters alone: {sorted(flagged_in(RATING, real, {}))} flagged")
    for name, mix in MIXES.items():
        caught, wronged, answers = list[bool](), list[bool](), list[int]()
        for seed in range(len(real.raters) * -(-150 // len(real.raters))):
            mixed, sources, judges = mix(real, seed, np.random.default_rng(seed))
            found, sizes = flagged_in(RATING, mixed, judges), np.bincount(mixed.rater).tolist()
            wronged += [who in found for who in real.raters if who not in sources]
            for who, size in list(zip(mixed.raters, sizes, strict=True))[len(real.raters) :]:
                caught.append(who in found)
                answers.append(size)
        ten, twenty = (np.mean(caught, where=np.array(answers) >= n) for n in (10, 20))
        print(
            f"  {name}: {np.mean(caught):.1%} flagged ({ten:.1%} with 10 answers or more, "
            f"{twenty:.1%} with 20); "
            f"real raters {np.mean(wronged):.2%}"
        )


def simulated_crowd(
    kind: Kind, pairs: int, questions: int, raters: int, ring: int, rng: Rng
) -> Judgments:
    """Each answers 50 of the questions. The first `ring` share a sheet, and change a tenth."""
    truth, scale = rng.uniform(0, 10, pairs), range(11)
    sheet, rows = np.clip(np.rint(truth + rng.normal(0, 1, pairs)), 0, 10), []
    units = np.arange(pairs)[:, None]
    if kind.size > 1:
        units = np.array([rng.choice(pairs, kind.size, replace=False) for _ in range(questions)])
    for who in range(raters):
        asked = units[rng.choice(len(units), 50, replace=False)]
        own = SimulatedRater.draw([who, int(rng.integers(2**32))]).rate_all(truth[asked])
        opinions = sheet[asked] if who < ring else own + rng.uniform(0, 0.01, asked.shape)
        for at, (unit, opinion) in enumerate(zip(asked.tolist(), opinions / 10, strict=True)):
            answer = kind.simulated_answer(opinion.tolist(), scale)
            if who < ring and at % 10 == 0:
                answer = rng.choice([one for one in kind.answers(scale) if one != answer])
            rows.append((str(who), tuple(unit), answer))
    return kind.collect([WordPair(str(at), "x") for at in range(pairs)], rows)


def designs() -> Iterator[str]:
    for key, pairs, questions, raters, seeds in (
        ("rating", 100, 100, 12, 20),
        ("rating", 100, 100, 52, 20),
        ("rating", 520, 520, 52, 20),
        ("rating", 50_000, 50_000, 5000, 1),
        ("rating", 100, 100, 3000, 1),
        ("best-worst", 100, 100, 52, 20),
        ("best-worst", 520, 1300, 52, 20),
        ("comparison", 100, 50, 52, 20),
        ("comparison", 520, 2600, 52, 20),
    ):
        kind, found, seconds = KINDS[key], list[int](), 0.0
        for seed in range(seeds):
            crowd = simulated_crowd(kind, pairs, questions, raters, 12, np.random.default_rng(seed))
            start = time.process_time()
            found += map(int, flagged_in(kind, crowd, {}))
            seconds += time.process_time() - start
        caught = sum(who < 12 for who in found)
        yield (
            f"{key}, {questions:,} questions, 12 scripts in {raters:,} raters: "
            f"{caught / 12 / seeds:.0%} flagged; {len(found) - caught} of "
            f"{(raters - 12) * seeds:,} others; {seconds / seeds:.2f} s"
        )


def timing() -> Iterator[str]:
    rng, size = np.random.default_rng(0), (2000, 50)
    for name, times in {
        "a timer of 3 s, ±5%": rng.uniform(2.85, 3.15, size),
        "a random wait of 2 to 4 s": rng.uniform(2, 4, size),
        "a very steady person (log-normal, SD 0.2)": rng.lognormal(1, 0.2, size),
        "the same, on 15 answers": rng.lognormal(1, 0.2, (2000, 15)),
    }.items():
        share = np.mean([bool(regular_timing(own, np.cumsum(own))) for own in times])
        yield f"{name}: {share:.1%} flagged"


if __name__ == "__main__":
    for file in sys.argv[1:]:
        print(file)
        if file == "--simulated":
            print(*(f"  {line}" for line in (*designs(), *timing())), sep="\n")
        else:
            careless(read := read_ratings(file))
            automation(read)

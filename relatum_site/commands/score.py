import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace
from functools import partial

import numpy as np

from relatum.errors import RelatumError
from relatum.estimate import number_or_none
from relatum.evaluation.blending import fit_blend
from relatum.evaluation.evaluate import Evaluation, evaluate_scores, worst_pairs
from relatum.evaluation.ranking import Ranking, rank_measures, rankable
from relatum.evaluation.verdict import TOLERANCE, Verdict, choose_measure
from relatum.files.scores import SCORED_PAIRS
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.measures.deadline import timed_scores
from relatum.measures.meanings import meanings_used
from relatum.measures.protocol import Measure
from relatum.measures.registry import MEASURE_KINDS
from relatum.publishing.charts.decision import verdict_chart
from relatum.terms import plain
from relatum.words import WordPair
from relatum_site.commands import measuring, options
from relatum_site.commands.output import print_json, print_table, print_verdict, save_chart, warn

BLEND = "blend"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="PAIRS", help="two words and people's score on each row")
    options.add_benchmark(parser)
    parser.add_argument(
        "--seed", type=options.whole_number(0), default=0, help="for the bootstrap and the folds"
    )
    parser.add_argument(
        "--look",
        type=options.whole_number(1, 100),
        default=1,
        metavar="N",
        help="2 if you added pairs after seeing a verdict, 3 if you did so twice (1)",
    )
    parser.add_argument(
        "--tolerance",
        type=options.number(0.001, 2),
        default=TOLERANCE,
        metavar="LOSS",
        help=f"a loss in Spearman that does not matter to you ({TOLERANCE})",
    )
    parser.add_argument(
        "--blend", action="store_true", help="also fit a blend of the measures, scored out of fold"
    )
    parser.add_argument(
        "--words-alone", action="store_true", help="ignore definitions, contexts and concepts"
    )
    parser.add_argument("--chart", metavar="FILE", help="draw the ranking: svg, pdf or png")
    options.add_json(parser)
    measuring.add_measures(parser)
    options.add_table_format(parser, SCORED_PAIRS.corrections)


def run(args: Namespace) -> None:
    options.refuse_overwriting(args)
    benchmark = options.read_benchmark(args.file, args)
    if args.words_alone:
        benchmark = replace(
            benchmark, pairs=[WordPair(*map(plain, pair)) for pair in benchmark.pairs]
        )
    sources = measuring.Sources(args, benchmark.words)
    makers = sources.asked_for(args.measure)
    meanings: dict[str, str | None] = {}

    def built(name: str, make: measuring.Maker) -> Measure:
        meanings[name] = meanings_used(measure := make(), benchmark.pairs)
        return measure

    timed, failures = measuring.try_each(
        {name: partial(built, name, make) for name, make in makers.items()},
        partial(timed_scores, pairs=benchmark.pairs, limited=False),
    )
    warn(f"{name}: {said}" for name, said in meanings.items() if said)
    found = {name: scores for name, (scores, _) in timed.items()}
    sources.refuse_no_coverage(found, benchmark.pairs)
    costs = {name: sources.kinds[name].running_cost for name in makers}
    blend = None
    if args.blend:
        if BLEND in makers:
            raise RelatumError(
                f"Rename the file {BLEND}: --blend uses that name.", code="name_taken"
            )
        blend = fit_blend(found, benchmark, args.seed)
        found[BLEND], costs[BLEND] = (
            blend.combine(found, benchmark.pairs),
            MEASURE_KINDS[BLEND].running_cost,
        )
        timed[BLEND] = found[BLEND], sum(timed[name][1] for name in blend.weights)
    nothing = np.full(len(benchmark.pairs), np.nan)
    results = {n: evaluate_scores(found.get(n, nothing), benchmark, seed=args.seed) for n in costs}
    warn(f"{name}: {why}" for name in found if (why := results[name].spearman.reason))
    scores = {name: result.scores for name, result in results.items()}
    ranking = rank_measures(
        {name: scores[name] for name in rankable(scores)}, benchmark, seed=args.seed
    )
    verdict = choose_measure(scores, benchmark, args.seed, look=args.look, tolerance=args.tolerance)
    verdict = replace(
        verdict,
        left_out={**verdict.left_out, **dict.fromkeys(failures, "It could not be scored.")},
        running_costs=costs,
    )
    if args.chart:
        save_chart(verdict_chart(verdict, simulated=benchmark.simulated), args.chart)
    if args.json:
        names = args.measure if set(args.measure) == set(makers) else list(makers)
        names = [*names, BLEND] if blend else names
        listed = [
            _as_json(name, results[name], benchmark) | {"meanings": meanings.get(name)}
            for name in names
        ]
        if blend:
            listed[-1] |= {"weights": blend.weights, "gap_weights": blend.gap_weights}
        answer = verdict.as_json() | {"simulated": benchmark.simulated}
        detail = {"ranking": ranking.as_json(), "failures": failures}
        print_json({"results": listed, "verdict": answer, **detail})
    else:
        if len(results) > 1:
            _print_verdict(
                verdict, {name: seconds for name, (_, seconds) in timed.items()}, benchmark
            )
        _print_plain(results, ranking)
        if blend:
            print("\nThe blend's weights on the measures' ranks:\n")
            weights = (
                (name, weight, blend.gap_weights[name]) for name, weight in blend.weights.items()
            )
            print_table([("measure", "weight", "added if not covered"), *weights])
    if failures:
        sys.exit(1)


def _as_json(name: str, result: Evaluation, benchmark: Benchmark) -> dict[str, object]:
    return {
        "measure": name,
        **result.as_json(),
        "spearman_all": result.spearman_all.value,
        "worst": [asdict(miss) for miss in worst_pairs(result.scores, benchmark)],
        "scores": [number_or_none(score) for score in result.scores],
    }


def _print_verdict(verdict: Verdict, seconds: dict[str, float], benchmark: Benchmark) -> None:
    print_verdict(verdict.as_json())
    if benchmark.simulated:
        print("\nThe raters were simulated, so this is not a real result.")
    if verdict.outcome == "close":
        costs = ((name, verdict.running_costs[name], seconds[name]) for name in verdict.contenders)
        print()
        print_table([("measure", "needs", "seconds for these pairs"), *costs], text_columns=2)
    print("\nEach on the pairs that it covers:\n")


def _print_plain(results: dict[str, Evaluation], ranking: Ranking) -> None:
    header = ("measure", "Spearman", "95% interval", "Pearson", "Kendall", "weighted")

    def cells(name: str, r: Evaluation) -> tuple[object, ...]:
        others = (r.pearson.value, r.kendall.value, r.weighted_spearman.value)
        return (name, r.spearman.value, r.spearman_ci, *others)

    own = ((*cells(name, r), r.pairs_scored, r.pairs_total) for name, r in results.items())
    print_table([(*header, "scored", "of"), *own])
    if len(ranking.standings) > 1:
        print(f"\nRanked on the {ranking.pairs_shared:,} pairs that these all cover.")
        tested = "Measures that share a letter cannot be told apart."
        print(tested if ranking.differences else "That is too few to test them.", end="\n\n")
        shared = ((*cells(s.measure, s.shared), "".join(s.groups)) for s in ranking.standings)
        print_table([(*header, "groups"), *shared])

"""A paragraph for a paper's methods section. It says only what is known."""

from collections.abc import Iterator, Mapping
from statistics import median
from typing import Any

from relatum.evaluation.best import level_at
from relatum.evaluation.resampling import RESAMPLES
from relatum.evaluation.verdict import as_gap
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.kinds import Kind
from relatum.judgments.signs import SIGNS
from relatum.publishing.bundle.dataset import Procedure
from relatum.publishing.bundle.sampling import sampling_sentences
from relatum.terms import SHOWN_TO_RATERS, meaning_of
from relatum.words import listed

_SIMULATED = "The raters were simulated by a program, so these data are not a real result."
_AGREEMENT = {
    "alpha_interval": "Krippendorff's alpha (interval) was",
    "icc_1_k": "the reliability of the mean ratings, ICC(1,k), was",
    "split_half": "split-half reliability was",
}


def methods_paragraph(
    benchmark: Benchmark,
    kind: Kind,
    summary: Mapping[str, Any],
    procedure: Procedure,
    verdict: Mapping[str, Any] | None = None,
) -> str:
    """`summary` holds the counts and the agreement, and `verdict` is as `Dataset` has it."""
    parts = (
        [_SIMULATED] * benchmark.simulated,
        sampling_sentences(procedure),
        _task(benchmark, summary, procedure, kind),
        _raters(benchmark, summary, procedure, kind.terms.noun),
        _skips(procedure.skips, summary, kind) if procedure.skips else (),
        _automation(procedure.automation) if procedure.automation else (),
        _pay(procedure),
        _agreement(summary),
        _drawn(verdict) if verdict and not procedure.sampling else (),
        _comparison(verdict) if verdict else (),
    )
    return " ".join(sentence for part in parts for sentence in part)


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def _task(
    benchmark: Benchmark, summary: Mapping[str, Any], procedure: Procedure, kind: Kind
) -> Iterator[str]:
    meanings = [meaning_of(word) for word in {word for pair in benchmark.pairs for word in pair}]
    noun = "term" if any(meanings) else "word"
    words = f"{_count(summary['pairs'], 'pair')} of {_count(summary['words'], noun)}"
    judged = "" if procedure.imported else f" for {summary['question']}"
    low, high = summary["scale"]
    method = kind.terms.method.format(question=judged, low=low, high=high)
    yield f"The benchmark's {procedure.about_items(words)} were {method}."
    given = {name: sum(name in meaning for meaning in meanings) for name in SHOWN_TO_RATERS}
    if shown := [f"a {name} for {count:,}" for name, count in given.items() if count]:
        start = "The data give" if procedure.imported else "Raters saw"
        yield f"{start} {listed(shown)} of the terms."
    yield f"A pair's score is {kind.terms.score_is}."
    if procedure.imported:
        yield "The judgments were gathered elsewhere; recruiting and pay are not recorded."
        return
    if procedure.service:
        yield f"Raters were recruited on {procedure.service}."
    yield f"Each rater was given a batch of about {procedure.batch:,}, in random order."
    if procedure.attention_checks:
        checks = _count(procedure.attention_checks, "attention check")
        yield f"Each also met {checks}, and failed by missing {procedure.failure_threshold}."
    if procedure.stop_rule:
        yield procedure.stop_rule


def _raters(
    benchmark: Benchmark, summary: Mapping[str, Any], procedure: Procedure, noun: str
) -> Iterator[str]:
    if summary["raters"] is None:
        answers = _count(summary["ratings"], noun)
        yield f"The benchmark rests on {answers}, whose raters are not recorded."
        return
    failed = f" ({procedure.failed_attention:,} after failing the attention checks)"
    outcomes = [
        (procedure.failed_comprehension, "failed the comprehension check"),
        (procedure.withdrew, "withdrew"),
    ]
    excluded = f"{procedure.excluded:,}" if procedure.excluded else "none"
    parts = [f"{count:,} {outcome}" for count, outcome in outcomes if count]
    parts.append(
        f"{excluded} {'were' if procedure.excluded > 1 else 'was'} excluded"
        + failed * bool(procedure.failed_attention)
    )
    yield f"Of {_count(procedure.joined, 'rater')} who began, {listed(parts)}."
    counts = [] if benchmark.counts is None else benchmark.counts.tolist()
    each = f"{min(counts):,.0f}"
    if min(counts) != max(counts):
        each += f" to {max(counts):,.0f} (median {median(counts):,g})"
    yield (
        f"The benchmark rests on {_count(summary['ratings'], noun)} by "
        f"{_count(summary['raters'], 'rater')}, {each} for each pair."
    )


def _skips(skips: Mapping[str, int], summary: Mapping[str, Any], kind: Kind) -> Iterator[str]:
    unit = "pair" if kind.size == 1 else "question"
    if not skips["times"]:
        yield f"Raters could skip a {unit}, but none who counted did."
    else:
        retired = f", of which {skips['retired']:,} then ceased to be given out"
        yield (
            f"Raters who counted skipped {_count(skips['times'], 'time')}, on "
            f"{_count(skips['units'], unit)}{retired * bool(skips['retired'])}. "
            f"A skip is not counted among the {kind.terms.noun}s."
        )
    if retired_pairs := skips["pairs_retired"]:
        yield f"The authors stopped asking about {_count(retired_pairs, 'pair')}."
    if unrated := summary.get("pairs_unrated"):
        yield f"The benchmark leaves out {_count(unrated, 'pair')} with no {kind.terms.noun}."


def _automation(found: Mapping[str, Any]) -> Iterator[str]:
    counts = {
        sign.counted_as: found["signs"][code]
        for code, sign in SIGNS.items()
        if code in found["signs"]
    }
    if not counts:
        return
    if not found["flagged"]:
        signs = "; ".join(counts)
        yield f"Raters were screened for signs of automation ({signs}), and none was flagged."
        return
    each = "; ".join(f"{count:,} for {sign}" for sign, count in counts.items())
    excluded = f"{found['excluded']:,}" if found["excluded"] else "none"
    yield (
        f"Screening for signs of automation flagged {_count(found['flagged'], 'rater')} ({each}), "
        f"of whom {excluded} {'were' if found['excluded'] > 1 else 'was'} excluded."
    )


def _pay(procedure: Procedure) -> Iterator[str]:
    if procedure.median_minutes is not None:
        yield f"The median time to finish was {procedure.median_minutes:.1f} minutes."
    if procedure.reward:
        hourly = f", or {procedure.hourly} an hour at that pace" if procedure.hourly else ""
        yield f"The reward was {procedure.reward}{hourly}, before any bonuses."
    elif not procedure.imported:
        yield "No reward was recorded."


def _agreement(summary: Mapping[str, Any]) -> Iterator[str]:
    found = []
    for name, start in _AGREEMENT.items():
        if (value := summary.get(name)) is not None:
            ends = [end for end in summary.get(f"{name}_ci") or () if end is not None]
            interval = f" (95% interval {ends[0]:z.2f} to {ends[1]:z.2f})" if ends else ""
            found.append(f"{start} {value:z.2f}{interval}")
    sentence = listed(found) if found else "there were too few ratings to measure agreement"
    yield f"{sentence[0].upper()}{sentence[1:]}."


def _drawn(verdict: Mapping[str, Any]) -> Iterator[str]:
    if drawn := verdict["pairs_drawn"]:
        shares = listed([f"{name} ({count:,})" for name, count in sorted(drawn.items())])
        yield f"Pairs from unrelated to closest were drawn from the rankings by {shares}."


def _comparison(verdict: Mapping[str, Any]) -> Iterator[str]:
    standings, best, look = verdict["standings"], verdict["best"], verdict["look"]
    yield (
        f"{_count(len(standings), 'measure')} {'was' if len(standings) == 1 else 'were'} scored by "
        "Spearman's correlation on all pairs, where a pair that a measure does not cover gets that "
        "measure's middle rank."
    )
    if verdict["left_out"]:
        yield f"{listed(sorted(verdict['left_out']))} could not be ranked."
    value = f"{standings[0]['spearman_all']:z.2f}"
    if verdict["max_loss"] is None or len(standings) == 1:
        yield f"{best} reached {value}; no test was possible."
        return
    low, high = standings[0]["spearman_all_ci"]
    value += f" (95% interval {low:z.2f} to {high:z.2f})"
    sizes = listed([f"{pairs:,}" for pairs in verdict["pairs_at_each_look"]])
    stricter = f", to allow for the study having been judged at {sizes} pairs" if look > 1 else ""
    yield (
        f"They were compared with the best (Hsu's method) in {RESAMPLES:,} bootstrap samples of "
        f"the pairs, at a level of {100 * level_at(look):.3g}%{stricter}."
    )
    if not verdict["beats_chance"]:
        yield "No measure was clearly better than chance."
    if verdict["decided"]:
        lead = as_gap(verdict["lead"])
        yield f"The verdict is that only {best} could be the best."
        yield f"It reached {value}, a lead of {lead}."
        return
    names = listed(verdict["contenders"])
    if needed := verdict["pairs_needed"]:
        yield (
            f"The verdict is undecided: any of {names} could be the best, and about {needed:,} "
            "more pairs should settle it."
        )
    else:
        yield (
            f"The verdict is that any of {names} could be the best, and that none of them loses "
            f"more than {verdict['tolerance']:g} against it."
        )
    loss = as_gap(verdict["max_loss"], up=True)
    yield f"The highest was {best}, at {value}, and choosing it loses at most {loss}."

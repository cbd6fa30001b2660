from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

import numpy as np

from relatum.errors import RelatumError, quoted, unknown
from relatum.evaluation.threshold import NO_THRESHOLD, suggest_threshold
from relatum.files.lists import read_word_list
from relatum.files.write import MEDIA_TYPES
from relatum.measures.given_scores import GivenScores
from relatum.measures.neighbours import related_words
from relatum.measures.protocol import Measure
from relatum.measures.registry import MeasureKind
from relatum.publishing.related import related_table, solr_synonyms
from relatum.words import normalise
from relatum_site.commands import measuring, options, output

SYNONYMS = "txt"
_MOST_WORDS = {"vectors": 50_000, "corpus": 10_000}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("asked", nargs="*", metavar="WORD", help="(the whole vocabulary)")
    count = options.whole_number(1, 1000)
    parser.add_argument("--count", type=count, default=10, metavar="N", help="for each word (10)")
    parser.add_argument(
        "--words",
        metavar="FILE",
        help="the vocabulary to search (the folksonomy's tags, or else the source's own words)",
    )
    parser.add_argument(
        "--out",
        metavar="FILE",
        help="csv, tsv or xlsx; or txt, for Solr and Elasticsearch synonyms",
    )
    limit = parser.add_mutually_exclusive_group()
    limit.add_argument(
        "--threshold",
        type=options.number(-1e9, 1e9),
        metavar="SCORE",
        help="leave out lower scores",
    )
    limit.add_argument("--benchmark", metavar="PAIRS", help="take the threshold from these ratings")
    options.add_json(parser)
    measuring.add_measures(parser)


def run(args: Namespace) -> None:
    options.refuse_overwriting(args)
    file_format = _file_format(args)
    sources = measuring.Sources(args, None)
    (name, make), *others = sources.asked_for(args.measure).items()
    if others:
        raise RelatumError("Name one measure at a time.", code="several_measures")
    measure, asked = make(), args.asked or None
    threshold = _from_ratings(measure, args.benchmark) if args.benchmark else args.threshold
    vocabulary = _vocabulary(args, sources, sources.kinds[name], measure)
    with output.progress_bar() as progress:
        found = related_words(measure, vocabulary, words=asked, count=args.count, progress=progress)
    output.warn(f"{name} relates {quoted(w)} to no other word." for w in args.asked if not found[w])
    if threshold is not None:
        found = {word: [one for one in near if one[1] >= threshold] for word, near in found.items()}
    if file_format == SYNONYMS:
        output.save_file(solr_synonyms(found, threshold), args.out)
    elif file_format:
        output.save_file(related_table(found, file_format), args.out)
    if args.json:
        shown = {w: [{"word": o, "score": s} for o, s in near] for w, near in found.items()}
        output.print_json({"related": shown, "threshold": threshold})
    elif args.out:
        print(f"Wrote {args.out}: {sum(map(bool, found.values())):,} words, with their closest.")
    else:
        for word, near in found.items():
            print(f"{word}: {', '.join(f'{other} ({score:.4g})' for other, score in near)}")


def _file_format(args: Namespace) -> str | None:
    file_format = args.out and (output.file_format_of(args.out) or "csv")
    if file_format and file_format not in (*MEDIA_TYPES, SYNONYMS):
        raise unknown("file format", file_format, (*MEDIA_TYPES, SYNONYMS))
    if file_format == SYNONYMS and args.threshold is None and not args.benchmark:
        cause = (
            "A synonyms file needs --benchmark, whose ratings suggest a threshold, or --threshold."
        )
        raise RelatumError(cause, code="flag_needs_another")
    return file_format


def _from_ratings(measure: Measure, file: str) -> float:
    benchmark = options.open_benchmark(file)
    found = suggest_threshold(np.asarray(measure.score(benchmark.pairs)), benchmark)
    if found is None:
        raise RelatumError(f"{NO_THRESHOLD} Give one with --threshold.", code="no_threshold")
    output.warn([found.sentence])
    return found.score


def _vocabulary(
    args: Namespace, sources: measuring.Sources, kind: MeasureKind, measure: Measure
) -> Iterable[str]:
    if args.words:
        listed = output.tell(read_word_list(args.words))
        return [normalise(word, lowercase=False) for word in listed.words]
    if args.folksonomy:
        return sources.folksonomy.tags
    if kind.needs in ("vectors", "corpus"):
        words = getattr(sources, kind.needs).words[: _MOST_WORDS[kind.needs]]
        if len(words) == _MOST_WORDS[kind.needs]:
            output.warn([f"Only the first {len(words):,} words are searched. See --words."])
        return words
    if kind.needs == "taxonomy":
        return [label for taxonomy in sources.taxonomy for label in taxonomy.lexicon.labels]
    if isinstance(measure, GivenScores):
        return [word for pair in measure.pairs for word in pair]
    cause = "This measure has no words of its own. Name them with --words or --folksonomy."
    raise RelatumError(cause, code="flag_needs_another")

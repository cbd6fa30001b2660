"""From the command line's options to measures. Each file is read once, and only if it is needed."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

import relatum
from relatum.arrays import Floats
from relatum.errors import InputError, RelatumError, quoted, unknown
from relatum.measures.options import OptionValue
from relatum.measures.protocol import Measure
from relatum.measures.registry import MEASURE_KINDS, OWN, MeasureKind, measure_kind
from relatum.measures.taxonomy.information import INTRINSIC, Counts
from relatum.sources.corpus.read import DOCUMENTS
from relatum.sources.taxonomy.taxonomy import Taxonomy
from relatum.sources.taxonomy.wordnet import CORPORA
from relatum.words import WordPair, listed
from relatum_site.commands import options
from relatum_site.commands.output import progress_bar, say, tell, warn

T = TypeVar("T")
Maker = Callable[[], Measure]
_NAMED_IC = ("auto", *INTRINSIC, *CORPORA)
_PAIRS_TO_JUDGE = 5
_OWN_FLAGS = ("scores", "plugin", "model")


def add_measures(parser: ArgumentParser, *, folksonomy: bool = True) -> None:
    """Without `folksonomy`, the command names one in an argument of its own."""

    def repeated(flag: str, metavar: str, help: str) -> None:
        group.add_argument(flag, action="append", default=[], metavar=metavar, help=help)

    group = parser.add_argument_group("measures, and what they are computed from")
    names = ", ".join(name for name in MEASURE_KINDS if name not in OWN)
    repeated("--measure", "NAME", f"{names}; with options, as in lin:ic=seco,senses=first")
    if folksonomy:
        group.add_argument("--folksonomy", metavar="FILE")
    repeated("--taxonomy", "wordnet|FILE", "give several to use them together (wordnet)")
    group.add_argument(
        "--ic",
        default="auto",
        metavar="NAME|FILE",
        help=f"{', '.join(_NAMED_IC[1:])}, corpus, folksonomy, or a file of counts "
        "(brown for WordNet alone, and otherwise sanchez)",
    )
    group.add_argument("--corpus", metavar="PATH", help="a text file, or a folder or zip of them")
    group.add_argument("--documents", choices=DOCUMENTS, help="what a corpus's documents are")
    group.add_argument("--vectors", metavar="FILE", help="word2vec, GloVe or fastText")
    repeated("--scores", "FILE[:COLUMN]", "a measure's own score for each pair")
    repeated("--plugin", "NAME", "an installed plug-in")
    repeated("--model", "NAME|FOLDER", "a Hugging Face embedding model or cross-encoder")
    group.add_argument(
        "--prefix", metavar="TEXT", help="put before each word for --model, such as 'query: '"
    )
    options.add_folksonomy(parser)


class Sources:
    def __init__(self, args: Namespace, words: Collection[str] | None) -> None:
        self.args, self.words = args, words
        """Of a file of vectors, only these words are read. None means all."""
        self.kinds: dict[str, MeasureKind] = {}
        """The kind of each label that `asked_for` has given."""

    def asked_for(self, specs: Sequence[str], *, apart: bool = False) -> dict[str, Maker]:
        """By label, the named measures and then the user's own.

        With `apart`, several taxonomies also give a measure on each of them alone.
        """
        makers: dict[str, Maker] = {}
        for spec in (*specs, *(name for name in _OWN_FLAGS if getattr(self.args, name))):
            kind, given = _parse(spec)
            if kind.name in OWN and kind.name not in _OWN_FLAGS:
                how = "with score --blend" if kind.name == "blend" else "in a project on the site"
                raise RelatumError(f"The measure {kind.name} is made {how}.", code="not_on_files")
            if kind.needs != "taxonomy" and not getattr(self.args, kind.needs):
                raise RelatumError(
                    f"The measure {kind.name} needs --{kind.needs}.", code="flag_needs_another"
                )
            if kind.name in OWN:
                for name in getattr(self.args, kind.name):
                    makers[name], self.kinds[name] = partial(self._own, kind, name), kind
                continue
            names = self.args.taxonomy if apart and kind.needs == "taxonomy" else []
            stems = [Path(name).stem for name in names]
            names = stems if len({*stems, "all"}) > len(stems) else names
            for at, name in enumerate(names if len(names) > 1 else []):
                label = f"{spec} on {name}"
                makers[label], self.kinds[label] = partial(self._make, kind, given, at), kind
            label = f"{spec} on all" if len(names) > 1 else spec
            makers[label], self.kinds[label] = partial(self._make, kind, given), kind
        if not makers:
            raise RelatumError("Name a measure, as in --measure path.", code="no_measures")
        return makers

    def possible(self) -> list[str]:
        """Every built-in measure for which a source was given."""
        names = [
            n for n, k in MEASURE_KINDS.items() if n not in OWN and getattr(self.args, k.needs)
        ]
        if "gloss-vector" in names and (
            len(self.taxonomy) > 1 or not any(self.taxonomy[0].glosses)
        ):
            names.remove("gloss-vector")
        return names

    def refuse_no_coverage(self, scores: Mapping[str, Floats], pairs: Sequence[WordPair]) -> None:
        """Stop if none of the measures with these `scores` covers any of the `pairs`.

        Their file then spells words in another way. Very few pairs may be missing by chance.
        """
        needs = {self.kinds[name].needs for name in scores}
        is_own = needs <= {"folksonomy", "vectors", "corpus", "scores", "taxonomy"} and (
            "taxonomy" not in needs or any(one.origin != "WordNet" for one in self.taxonomy)
        )
        if not is_own or len(pairs) < _PAIRS_TO_JUDGE or not np.isnan([*scores.values()]).all():
            return
        flag, own = min(needs), listed([*map(quoted, pairs[0])])
        has = f"has {listed([*map(quoted, self._first_words(flag)[:3])] or ['others'])}"
        raise RelatumError(
            f"No pair is covered. The pairs have words such as {own}, and --{flag} {has}. Spell "
            "the words alike in both, or choose other columns (--word-columns).",
            code="no_coverage",
        )

    @cached_property
    def folksonomy(self) -> "relatum.Folksonomy":
        return options.read_folksonomy(self.args.folksonomy, self.args)

    @cached_property
    def taxonomy(self) -> list[Taxonomy]:
        return [options.read_taxonomy(name) for name in self.args.taxonomy or ["wordnet"]]

    @cached_property
    def corpus(self) -> "relatum.Corpus":
        corpus = relatum.read_corpus(self.args.corpus, documents=self.args.documents)
        say(f"read {self.args.corpus}: {corpus.reading}.")
        warn(corpus.notes)
        return corpus

    @cached_property
    def vectors(self) -> "relatum.Vectors":
        return tell(relatum.read_vectors(self.args.vectors, only=self.words))

    def _first_words(self, flag: str) -> Sequence[str]:
        match flag:
            case "folksonomy":
                return self.folksonomy.tags
            case "corpus":
                return self.corpus.words
            case "taxonomy":
                return self.taxonomy[0].names
        return self.vectors.first_keys if flag == "vectors" else ()

    def _make(self, kind: MeasureKind, given: dict[str, Any], alone: int | None = None) -> Measure:
        source = getattr(self, kind.needs) if alone is None else self.taxonomy[alone]
        if kind.takes("ic"):
            given = given | {"ic": self._counts(str(given.get("ic", self.args.ic)))}
        return relatum.make_measure(kind.name, source, **given)

    def _own(self, kind: MeasureKind, name: str) -> Measure:
        if kind.name == "scores":
            path, column = options.with_column(name)
            return tell(relatum.read_scores(path, score_column=column))
        if kind.name == "plugin":
            return relatum.OutsideMeasure("plugin", name)
        fetch_model(name)
        return relatum.OutsideMeasure("model", name, prefix=self.args.prefix)

    def _counts(self, name: str) -> str | Counts:
        if name in ("corpus", "folksonomy"):
            if not getattr(self.args, name):
                raise RelatumError(f"--ic {name} needs --{name}.", code="flag_needs_another")
            return getattr(self, name)
        if name in _NAMED_IC:
            return name
        if name.replace("-", "").isalnum() and not Path(name).exists():
            raise unknown("file or information content", name, (*_NAMED_IC, "corpus", "folksonomy"))
        return tell(relatum.read_counts(name))


def fetch_model(name: str) -> None:
    """Download the model `name` if it is not here, with a progress bar and no time limit."""
    from relatum.sources.models.hub import find_model  # Slow to import.

    try:
        with progress_bar() as progress:
            find_model(name, progress)
    except RelatumError as error:
        raise RelatumError(f"The model {name} failed. {error}", code=error.code) from error


def try_each(
    makers: dict[str, Maker], use: Callable[[Measure], T]
) -> tuple[dict[str, T], dict[str, str]]:
    """The results and the failures. A file that cannot be read, or no result at all, ends it."""
    results, failures = {}, dict[str, str]()
    for name, make in makers.items():
        try:
            results[name] = use(make())
        except RelatumError as error:
            if isinstance(error, InputError) or len(failures) == len(makers) - 1:
                raise
            failures[name] = str(error)
            say(f"relatum: {name}: {error}")
    return results, failures


def _parse(spec: str) -> tuple[MeasureKind, dict[str, OptionValue]]:
    name, _, rest = spec.partition(":")
    kind, given = measure_kind(name), dict[str, OptionValue]()
    for part in filter(None, rest.split(",")):
        option, equals, text = part.partition("=")
        if not equals:
            raise RelatumError(
                f"Give the option {quoted(part)} a value, as in binary=true.",
                code="no_option_value",
            )
        given[option.replace("-", "_")] = _value(text)
    # Mistakes show before any large file is read. The counts may be a file.
    kind.complete({k: "auto" if k == "ic" else value for k, value in given.items()})
    return kind, given


def _value(text: str) -> OptionValue:
    for convert in (int, float):
        with suppress(ValueError):
            return convert(text)
    return {"true": True, "false": False}.get(text.lower(), text)

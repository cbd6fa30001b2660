"""The methods text on where the words came from, and how they and the pairs were chosen."""

from collections.abc import Iterator, Mapping
from typing import Any

from relatum.design.pairs import BAND_FLOORS, BANDS
from relatum.publishing.bundle.dataset import Procedure
from relatum.words import counted, listed

Facts = Mapping[str, Any]
_SIZES = {
    "corpus": {"documents": "document", "tokens": "token"},
    "taxonomy": {"concepts": "concept"},
    "wordnet": {"concepts": "concept"},
    "vectors": {"words": "word", "dimensions": "dimension"},
}
_SOURCES = {
    "folksonomy": "the folksonomy",
    "corpus": "the text corpus",
    "taxonomy": "the taxonomy",
    "vectors": "the word vectors",
}
_SUGGESTIONS = {
    "folksonomy": "of the {top:,} most used tags, those on whose context users agree most, less "
    "junk, personal tags, tags about the post, and other spellings of a chosen tag",
    "corpus": "the terms that are most typical of the corpus, against general language",
    "taxonomy": "concepts in a fixed random order, those with a definition and a short name first",
    "vectors": "the file's first words, less the very commonest and those with digits or signs",
}
_SUGGESTIONS["wordnet"] = _SUGGESTIONS["taxonomy"]


def sampling_sentences(procedure: Procedure) -> Iterator[str]:
    """Nothing for a version that was frozen before these facts were kept."""
    about = procedure.about_items
    if vocabulary := procedure.vocabulary:
        if source := vocabulary["source"]:
            yield from _source(source, about("The words"))
        yield _vocabulary(vocabulary, procedure.items.removesuffix("s"))
    if sampling := procedure.sampling:
        yield from _pairs(sampling, procedure.items.removesuffix("s"))


def _source(source: Facts, words: str) -> Iterator[str]:
    kind, sizes = source["kind"], source["sizes"]
    name = f"{_SOURCES.get(kind, 'the source')} “{source['name']}”"
    start = f"{words} come from {'WordNet' if kind == 'wordnet' else name}"
    if filters := source["filters"]:
        yield f"{start}, with {_folksonomy_sizes(sizes['before'])}."
        yield f"In preparing it, {listed(list(_filters(filters)))}."
        yield f"That left {_folksonomy_sizes(sizes['filtered'])}."
        if (long_posts := sizes["long_posts"]) > 0:
            most = filters["max_post_tags"]
            yield f"Co-occurrence ignored {counted(long_posts, 'post')} with over {most:,} tags."
        return
    known = [
        counted(sizes[key], noun) for key, noun in _SIZES.get(kind, {}).items() if key in sizes
    ]
    branch = f", under the concept “{source['branch']}”" if source["branch"] else ""
    yield start + (f" ({listed(known)})" if known else "") + f"{branch}."


def _folksonomy_sizes(sizes: Facts) -> str:
    return (
        f"{counted(sizes['assignments'], 'assignment')} of {counted(sizes['tags'], 'tag')} to "
        f"{counted(sizes['resources'], 'resource')} by {counted(sizes['users'], 'user')}"
    )


def _filters(filters: Facts) -> Iterator[str]:
    """In the order in which they apply."""
    yield "tags were lower-cased" if filters["lowercase"] else "tags kept their case"
    if merges := filters["merges"]:
        yield f"{_were(merges, 'tag')} merged into {'others' if merges > 1 else 'another'}"
    if users := filters["excluded_users"]:
        yield f"{_were(users, 'user')} excluded by name"
    if filters["pattern"]:
        yield f"tags had to match the regular expression “{filters['pattern']}”"
    yield f"at most the {filters['top']:,} most used tags were kept"


def _vocabulary(vocabulary: Facts, noun: str) -> str:
    size, source, suggested = vocabulary["size"], vocabulary["source"], vocabulary["suggested"]
    start = f"The vocabulary had {counted(size, noun)}"
    if not source:
        return f"{start}, from the authors' own list."
    if suggested is None or source["kind"] not in _SUGGESTIONS:
        return f"{start}."
    if not suggested:
        return f"{start}, chosen by the authors."
    rule = _SUGGESTIONS[source["kind"]].format(top=vocabulary["top"])
    if suggested == size:
        return f"{start}, as Relatum suggests them: {rule}."
    return (
        f"{start}. The authors chose {size - suggested:,}, and the rest are among Relatum's first "
        f"{size:,} suggestions: {rule}."
    )


def _pairs(sampling: Facts, noun: str) -> Iterator[str]:
    total, drawn_by, draw = sampling["pairs"], sampling["drawn_by"], sampling["draw"]
    if not (drawn := sum(drawn_by.values())):
        yield "The pairs were supplied by the authors."
        return
    shares = listed([f"{name} ({count:,})" for name, count in sorted(drawn_by.items())])
    which = "all" if drawn == total else f"{drawn:,}"
    yield (
        f"Of the {counted(total, 'pair')} put to raters, {which} were drawn from the rankings of "
        f"candidate pairs by {shares}."
    )
    yield "The candidates were all pairs or, in a large vocabulary, those within random groups."
    cuts = listed([f"{100 * floor:g}th" for floor in BAND_FLOORS])
    bands = listed([f"{n:,} {band}" for band, n in zip(BANDS, sampling["bands"], strict=True)])
    yield (
        f"Each ranking was cut at its {cuts} percentiles, and pairs were taken from the top of the "
        f"highest band, and at random from the others with the least used {noun}s first: {bands}."
    )
    if drawn < total:
        yield f"No measure's ranking gave the other {total - drawn:,}."
    if draw:
        first = "The first draw" if drawn > draw["count"] else "The draw"
        yield (
            f"{first} was of {counted(draw['count'], 'pair')}, "
            f"with seed {draw['seed']} and no {noun} in more than {draw['max_uses']:,}."
        )


def _were(number: int, noun: str) -> str:
    return f"{counted(number, noun)} {'was' if number == 1 else 'were'}"

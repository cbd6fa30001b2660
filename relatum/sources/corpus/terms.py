"""The terms of one to three words that are typical of a corpus, against general language.

A term's score is the root of its spread, times the log of how much commoner it is here than twice
its general frequency. The spread is the sum over documents of the root of its count, so that a term
of many documents beats one that a single document repeats.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from textwrap import shorten

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.errors import RelatumError, quoted
from relatum.files.input_file import FileLike
from relatum.sources.corpus.corpus import Corpus, CorpusTerm, words_as_written
from relatum.sources.corpus.read import Documents, corpus_texts
from relatum.terms import marked
from relatum.words import UNSPACED

MAX_WORDS = 3_000_000
"""Terms come from the first so many words of a corpus."""
NO_TERMS = (
    "No typical terms were found. The corpus may be too short, or it may need spaces between its "
    "words, as Chinese and Japanese do."
)
_FUNCTION_WORDS = 130
_LONGEST_WORD = 60
_MEAN_LENGTH_IF_SEGMENTED = 6
# The frequencies are largely of speech and social media, where these are rarer than in print.
_FORMAL_ENGLISH = """
    above across against along although among amongst around away below beneath beside besides
    between beyond both cannot despite during each either else etc further furthermore hence
    herein however indeed itself latter less likewise many may might moreover must namely neither
    nevertheless nor often once onto otherwise per perhaps pursuant rather several shall since
    somewhat such themselves thereafter thereby therefore therein thereof thereto though through
    throughout thus toward towards under unless until upon various versus via whereas whereby
    whether whilst whom whose within without yet
"""
_ADVERB = re.compile(r"\w{3,}(al|ate|ab|ib|ive|ent|ant|ous|ari|ing|ed)ly")
_LINKS = ("and", "for", "in", "of", "on", "per", "to")
_RAREST = 1e-7
_WORDS_TO_TELL_LANGUAGE = 50
_LONGEST_EXAMPLE = 240
_SENTENCE = re.compile(r"(?<=[.!?\u3002\u0964\u061f])\s+(?=[^a-z])")
_PAUSE = re.compile(
    r"[.,;:!?()\[\]{}\"`|/\u2013\u2014\u201c\u201d\u3001\u3002\u060c]+|\s-+\s|--|''"
)


@dataclass(frozen=True)
class _Text:
    words: list[str]
    tokens: Ints
    is_capital: np.ndarray
    stretch: Ints
    """For each token, its run of words between two marks of punctuation."""
    sentence: Ints
    document: Ints
    sentences: list[str]


def find_terms(
    corpus: FileLike | Corpus,
    *,
    count: int = 200,
    language: str | None = None,
    documents: Documents | None = None,
) -> list[CorpusTerm]:
    """Find the words and phrases that are typical of a corpus. Its first 3 million words count.

    Args:
        corpus: A path, as for `read_corpus`. A `Corpus` will do, but has lost its punctuation.
        count: The most to return.
        language: Whose word frequencies stand for general language, such as `de`. By default, the
            one whose commonest words are commonest in the corpus.
        documents: As for `read_corpus`.

    Returns:
        Each term with its occurrences, its score and a sentence that holds it, best first.

    Raises:
        RelatumError: If the corpus cannot be read, or there are no frequencies for the language.

    Examples:
        >>> "cat" in [found.term for found in relatum.find_terms("corpus.txt")]
        True
    """
    import wordfreq  # Slow to import, and seldom needed.

    text = _read(
        _texts_of(corpus) if isinstance(corpus, Corpus) else corpus_texts(corpus, documents)
    )
    counts = np.bincount(text.tokens, minlength=len(text.words))
    language = language or _language_of(dict(zip(text.words, counts.tolist(), strict=True)))
    if language not in (known := sorted(wordfreq.available_languages())):
        cause = (
            f"There are no word frequencies for {quoted(language)}. Choose from {', '.join(known)}."
        )
        raise RelatumError(cause, code="unknown_language")
    frequencies = wordfreq.get_frequency_dict(language)
    general = np.array([frequencies.get(word.casefold(), 0) + _RAREST for word in text.words])
    common = set(wordfreq.top_n_list(language, _FUNCTION_WORDS))
    if language == "en":
        common |= {*_FORMAL_ENGLISH.split(), *filter(_ADVERB.fullmatch, text.words)}
    common |= _unsegmented(text.words, counts)
    is_content = np.array([_is_content(word) and word not in common for word in text.words])
    links = (
        word in _LINKS if language == "en" else len(word) <= _LONGEST_WORD for word in text.words
    )
    may_link = is_content | list(links)
    roles = {1: [is_content], 2: [is_content] * 2, 3: [is_content, may_link, is_content]}
    found = [one for size in (3, 2, 1) for one in _rank(text, roles[size], counts, general, count)]
    return [
        CorpusTerm(one.term, len(one.places), round(one.score, 3), _example(text, one))
        for one in _distinct(found)[:count]
    ]


@dataclass(frozen=True)
class _Found:
    term: str
    score: float
    places: Ints


def _read(documents: Iterable[Iterable[str]]) -> _Text:
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    tokens, capitals, runs, sentences = array("q"), array("b"), array("q"), list[str]()
    for document, sentence in _sentences(documents):
        for run in filter(None, map(words_as_written, _PAUSE.split(sentence))):
            tokens.extend(numbers[word.lower()] for word in run)
            capitals.extend(word.istitle() for word in run)
            runs.extend((len(run), len(sentences), document))
        sentences.append(sentence)
        if len(tokens) >= MAX_WORDS:
            break
    if not tokens:
        raise RelatumError("The corpus holds no words.", code="no_words")
    sizes, of_sentence, of_document = np.array(runs).reshape(-1, 3).T
    stretch = np.repeat(np.arange(len(sizes)), sizes)
    return _Text(
        list(numbers),
        np.array(tokens),
        np.array(capitals, dtype=bool),
        stretch,
        of_sentence[stretch],
        of_document[stretch],
        sentences,
    )


def _sentences(documents: Iterable[Iterable[str]]) -> Iterator[tuple[int, str]]:
    """A sentence may run on over lines, until a blank one."""
    for number, lines in enumerate(documents):
        waiting = ""
        for line in lines:
            *whole, waiting = _SENTENCE.split(f"{waiting} {line.strip()}".strip())
            if not line.strip() or len(waiting) > 10 * _LONGEST_EXAMPLE:
                whole, waiting = [*whole, *re.findall(r".{1,10000}\S*", waiting)], ""
            yield from ((number, one) for one in whole)
        yield from [(number, waiting)] * bool(waiting)


def _texts_of(corpus: Corpus) -> Iterator[list[str]]:
    for start, end in zip(corpus.bounds[:-1], corpus.bounds[1:], strict=True):
        yield [" ".join(corpus.words[at] for at in corpus.tokens[start:end][:MAX_WORDS].tolist())]


def _language_of(counts: dict[str, int]) -> str:
    """English, unless another language's commonest words make up more of the corpus."""
    import wordfreq

    def share(language: str) -> int:
        commonest = wordfreq.top_n_list(language, _WORDS_TO_TELL_LANGUAGE, wordlist="small")
        return sum(counts.get(word, 0) for word in commonest if len(word) > 1 or not word.isascii())

    is_english = share("en") > 0.2 * sum(counts.values())
    return "en" if is_english else max(["en", *sorted(wordfreq.available_languages())], key=share)


def _unsegmented(words: list[str], counts: Ints) -> set[str]:
    """Those in a script without spaces, if they are so long on average that they are clauses."""
    found = {
        word: n for word, n in zip(words, counts.tolist(), strict=True) if UNSPACED.search(word)
    }
    excess = sum((len(word) - _MEAN_LENGTH_IF_SEGMENTED) * n for word, n in found.items())
    return set(found) if excess > 0 else set()


def _is_content(word: str) -> bool:
    has_letters = sum(map(str.isalpha, word)) > (1 if word.isascii() else 0)
    return has_letters and len(word) <= _LONGEST_WORD and "'" not in word and not word[0].isdigit()


def _rank(
    text: _Text, roles: list[np.ndarray], counts: Ints, general: Floats, wanted: int
) -> list[_Found]:
    """The best terms of one length. `roles` says, for each place, which words may stand there."""
    tokens, total, size = text.tokens, len(text.tokens), len(roles)
    starts = np.arange(max(total - size + 1, 0))
    starts = starts[text.stretch[starts] == text.stretch[starts + size - 1]]
    for step, allowed in enumerate(roles):
        starts = starts[allowed[tokens[starts + step]]]
    kind = np.zeros(len(starts), dtype=np.int64)
    for step in range(size):
        kind = np.unique(kind * len(counts) + tokens[starts + step], return_inverse=True)[1]
    order = np.argsort(kind, kind="stable")
    starts, kind = starts[order], kind[order]
    _, firsts, occurrences = np.unique(kind, return_index=True, return_counts=True)
    parts = tokens[starts[firsts, None] + np.arange(size)]

    in_document, per_document = np.unique(
        kind * (text.document[-1] + 1) + text.document[starts], return_counts=True
    )
    spread = np.bincount(in_document // (text.document[-1] + 1), np.sqrt(per_document), len(firsts))
    # General frequencies are of single words. A phrase lies between chance and its rarest word.
    expected = total * np.sqrt(general[parts].prod(axis=1) * general[parts].min(axis=1))
    scores = np.sqrt(spread) * (np.log2((occurrences + 0.5) / (expected + 0.5)) - 1)
    # Capitals within a sentence mark a name, unless the language gives them to all nouns.
    is_inside = np.diff(text.sentence, prepend=-1) == 0
    if text.is_capital[is_inside].sum() < 0.2 * is_inside.sum():
        named = np.bincount(
            kind, text.is_capital[starts + size - 1] & is_inside[starts + size - 1], len(firsts)
        )
        scores *= 1 - 0.7 * named / np.maximum(occurrences, 1)
    by_chance = total * (counts[parts] / total).prod(axis=1)
    is_enough = occurrences >= (3 if size > 1 and total > 10_000 else 2)
    usable = np.flatnonzero(
        is_enough & (scores > 0) & ((size == 1) | (occurrences > 5 * by_chance))
    )
    return [
        _Found(
            " ".join(text.words[word] for word in parts[at]),
            float(scores[at]),
            starts[firsts[at] : firsts[at] + occurrences[at]],
        )
        for at in usable[np.argsort(-scores[usable], kind="stable")[: 3 * wanted]].tolist()
    ]


def _distinct(longest_first: list[_Found]) -> list[_Found]:
    """Best first, less plurals of other terms and terms that seldom stand outside a longer one."""
    inside, kept = dict[str, int](), dict[str, _Found]()
    for one in longest_first:
        if inside.get(one.term, 0) < 0.8 * len(one.places):
            kept[one.term], words = one, one.term.split()
            for part in (*words, " ".join(words[:2]), " ".join(words[1:])):
                inside[part] = max(inside.get(part, 0), len(one.places))
    best: dict[str, _Found] = {}
    for one in sorted(kept.values(), key=lambda one: (-one.score, one.term)):
        singular = next((x for x in (one.term[:-1], one.term[:-2]) if x in kept), None)
        is_plural = singular and one.term.removeprefix(singular) in ("s", "es")
        best.setdefault(singular if singular and is_plural else one.term, one)
    return list(best.values())


def _example(text: _Text, found: _Found) -> str:
    """Of its first sentences, the one that is closest to a length that reads well."""
    sentences = [text.sentences[at] for at in text.sentence[found.places[:20]].tolist()]
    sentence = " ".join(min(sentences, key=lambda one: abs(len(one) - 100)).split())
    sentence = re.sub(r" ([.,;:!?)])|(\() ", r"\1\2", sentence)  # A tagged corpus parts them.
    if len(sentence) <= _LONGEST_EXAMPLE:
        return sentence
    at = max(marked(sentence, found.term).find("[["), 0)
    start = sentence.rfind(" ", 0, max(at - _LONGEST_EXAMPLE // 3, 0)) + 1
    return "… " * bool(start) + shorten(
        sentence[start : start + 500], _LONGEST_EXAMPLE, placeholder=" …"
    )

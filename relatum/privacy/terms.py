"""The words of a text that carry meaning. The list of those that do not is English."""

import regex

from relatum.sources.corpus.corpus import tokenise

_APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"
WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:[" + _APOSTROPHES + r"](?!s\b)\p{L}+)*")
_STOP_WORDS = """
a about above after again all also although always am an and another any are aren't as at be
because been before being below between both but by can can't could couldn't did didn't do does
doesn't doing don't down during each even ever every few for from had has hasn't have haven't
having he her here hers him his how however i i'd i'll i'm i've if in into is isn't it its just
like may maybe me might more most much must my myself never no nor not now of off often on once
one only or other our out over overall please quite rather really s same she should since so some
sometimes still such than thank thanks that the their them then there these they this those though
through to too under until up us very was wasn't we well were weren't what when where whether
which while who why will with without won't would wouldn't yes yet you your
"""
STOP_WORDS = frozenset(
    word.replace("'", mark) for word in _STOP_WORDS.split() for mark in _APOSTROPHES
)


def content_words(text: str) -> list[str]:
    return [word for word in tokenise(text) if word not in STOP_WORDS]

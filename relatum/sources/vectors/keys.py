"""Keys that are more than the word, such as `/c/en/cat` and `cat_NOUN`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from relatum.errors import Message, quoted
from relatum.files.input_file import InputFile, unpacked

_UNIVERSAL = "NOUN|VERB|ADJ|ADV|PROPN|NUM|INTJ|PRON|DET|ADP|AUX|CCONJ|SCONJ|PART|SYM|PUNCT|X"
_TAGS = f"{_UNIVERSAL}|[NVJR][A-Z]{{0,2}}|[AS]"  # The Penn Treebank's and Mystem's.
_TAGGED = re.compile(rf"(.+)(?:[_|/]({_TAGS})|[-_#.|/][nvajrs](?:\.[0-9][0-9])?)")
_CONCEPTNET = re.compile(r"/c/[a-z-]{2,8}/")
_SHARE = 0.7
_BLOCK = 1 << 22


@dataclass(frozen=True)
class Keys:
    word_in: Callable[[str], str | None]
    """The plain word under which a key is found too."""
    note: str


def find_keys(file: InputFile, first: Sequence[str]) -> Keys | None:
    """How the `file`'s keys hold their words, judged by the `first` of them. None if plainly."""

    def most(pattern: Callable[[str], object]) -> str | None:
        fitting = list(filter(pattern, first))
        return fitting[0] if len(fitting) > _SHARE * len(first) else None

    if example := most(_CONCEPTNET.match):
        starts = _conceptnet_starts(file)
        start = "/c/en/" if len(starts) > 1 else starts.pop()
        others = " Write a word of another language as its key." if len(starts) > 1 else ""
        note = f"keys are like {quoted(example)}, so words are looked up under {start}.{others}"
        return Keys(
            lambda key: key[len(start) :] if key.startswith(start) else None,
            Message("vector_keys", f"{file.name}: {note}"),
        )
    if example := most(_TAGGED.fullmatch):
        note = (
            f"keys are like {quoted(example)}, so a word gets its first part of speech in the file."
        )
        return Keys(
            lambda key: found[1].replace("::", "_") if (found := _TAGGED.fullmatch(key)) else None,
            Message("vector_keys", f"{file.name}: {note}"),
        )
    return None


def _conceptnet_starts(file: InputFile) -> set[str]:
    """One language's, or those of the first few."""
    found, pattern = set[bytes](), re.compile(_CONCEPTNET.pattern.encode())
    with unpacked(file) as (stream, _):
        while len(found) < 2 and (block := stream.read(_BLOCK)):
            found.update(pattern.findall(block))
    return {start.decode() for start in found} or {"/c/en/"}

"""Each word's closest words as a file: a table, or synonyms for a search engine."""

import re
from collections.abc import Mapping, Sequence

from relatum.files.write import write_table

Related = Mapping[str, Sequence[tuple[str, float]]]
_SPECIAL = re.compile(r"[\\,=#]")


def related_table(related: Related, file_format: str) -> bytes:
    """A row for each word in `related` and each word near it, in the given `file_format`."""
    rows = (
        (word, other, rank, score)
        for word, nearest in related.items()
        for rank, (other, score) in enumerate(nearest, 1)
    )
    return write_table(("word", "related", "rank", "score"), rows, file_format=file_format)


def solr_synonyms(related: Related, threshold: float) -> bytes:
    """In the format that Solr and Elasticsearch read, for scores of at least `threshold`.

    Each line maps one word of `related` to itself and its close words. A list of equals would also
    join two words that are only close to a third.
    """
    lines = [f"# Words with a relatedness score of at least {threshold:.6g}"]
    for word, nearest in related.items():
        if close := [other for other, score in nearest if score >= threshold]:
            lines.append(f"{_escaped(word)} => {', '.join(map(_escaped, [word, *close]))}")
    return "".join(f"{line}\n" for line in lines).encode()


def _escaped(word: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(word.split()))

"""Releases of documents: sanitised, or as microaggregated vectors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array

from relatum.arrays import Floats, Ints
from relatum.privacy import assessment, grouping
from relatum.privacy.release import SECOND_RELEASE, Release, shuffled, smallest_group
from relatum.privacy.terms import content_words

TERMS_KEPT = 20
_NOT_ANONYMOUS = "These vectors hold the writers' own words. Read them before you publish them."


def sanitised_release(
    originals: Sequence[str],
    sanitised: Sequence[str | None],
    *,
    warnings: Sequence[str],
    queries: Sequence[str] = (),
    risky_queries: Sequence[str] = (),
) -> Release:
    """A document that is None is left out."""
    before, after = (
        [set(content_words(t or "")) for t in texts] for texts in (originals, sanitised)
    )
    rows = shuffled([[text] for text in sanitised if text is not None])
    return Release(
        ["text"], rows, warnings=warnings, details=_hits(before, after, queries, risky_queries)
    )


class _Vectors:
    """Unit vectors of tf-idf weights. Their distance is 1 less the cosine."""

    def __init__(self, bags: Sequence[Counter[str]]) -> None:
        self.spread = Counter(term for bag in bags for term in bag)
        self.terms = sorted(self.spread)
        code = {term: at for at, term in enumerate(self.terms)}
        cells = [
            (at, code[term], count) for at, bag in enumerate(bags) for term, count in bag.items()
        ]
        row, column, count = np.array(cells, dtype=np.int64).reshape(-1, 3).T
        rarity = 1 + np.log(len(bags) / np.bincount(column))
        shape = (len(bags), max(len(self.terms), 1))
        self.matrix = _unit(csr_array((count * rarity[column], (row, column)), shape=shape))
        self.weights = np.ones(len(bags))

    def mean(self, among: Ints) -> Floats:
        return self.matrix[among].sum(axis=0) / len(among)

    def from_vector(self, vector: Floats) -> Floats:
        return 1 - self.matrix @ vector / (np.linalg.norm(vector) or 1)

    def from_record(self, record: int, among: Ints) -> Floats:
        return self.from_vector(self.mean(np.array([record])))[among]

    def from_centre(self, among: Ints) -> Floats:
        return self.from_vector(self.mean(among))[among]


def microaggregate_documents(
    documents: Sequence[str],
    *,
    k: int,
    queries: Sequence[str] = (),
    risky_queries: Sequence[str] = (),
    tick: grouping.Tick = lambda: None,
) -> Release:
    """Give each its group's mean vector: the 20 heaviest of the terms that k documents hold.

    Args:
        documents: The texts.
        k: The size of the smallest group.
        queries: Searches that should still find their documents.
        risky_queries: Searches that should no longer find theirs.
        tick: Called often. It may raise an exception to stop the work.

    Returns:
        A shuffled row of weighted terms for each document, with what was lost.

    Raises:
        RelatumError: If there are fewer than `k` records, or `k` is under 2.

    Examples:
        >>> documents = ["cats purr", "cats sleep", "buses stop", "buses run"]
        >>> relatum.microaggregate_documents(documents, k=2).smallest_group
        2
    """
    grouping.check_k(k, len(documents))
    bags = [Counter(content_words(text)) for text in documents]
    space = _Vectors(bags)
    clusters, made = grouping.mdav(space, k, tick), []
    allowed = np.array([space.spread[term] >= k for term in space.terms] or [False])
    for group in grouping.members(clusters):
        mean = (space.mean(group) * allowed).round(3)
        heaviest = np.argsort(-mean, kind="stable")[:TERMS_KEPT]
        made.append(tuple((int(at), float(mean[at])) for at in heaviest if mean[at] > 0))
    place = {vector: at for at, vector in enumerate(dict.fromkeys(made))}
    groups = np.array([place[vector] for vector in made])[clusters]
    centres = csr_array(
        (
            [w for v in place for _, w in v],
            [at for v in place for at, _ in v],
            np.cumsum([0, *map(len, place)]),
        ),
        shape=(len(place), space.matrix.shape[1]),
        dtype=np.float64,
    )
    texts = [" ".join(f"{space.terms[at]}:{weight:g}" for at, weight in vector) for vector in place]
    rows = [[texts[group]] for group in groups.tolist()]
    distances = (space.from_vector(centres[[at]].toarray()[0]) for at in range(len(place)))
    after, some = _unit(centres)[groups], assessment.some_rows(len(rows), assessment.CLUSTERED_ROWS)
    squares = (np.maximum(1 - (x[some] @ x[some].T).toarray(), 0) for x in (space.matrix, after))
    kept = [{space.terms[at] for at, _ in made[cluster]} for cluster in clusters.tolist()]
    return Release(
        header=["terms"],
        rows=shuffled(rows),
        smallest_group=smallest_group(rows),
        information_loss=max(float(1 - space.matrix.multiply(after).sum() / len(rows)), 0),
        linkage_risk=assessment.linkage(
            distances, np.arange(len(rows)), groups, np.bincount(groups)
        ),
        clustering_distance=assessment.clustering_distance(*squares),
        warnings=[_NOT_ANONYMOUS, SECOND_RELEASE],
        details=_hits([set(bag) for bag in bags], kept, queries, risky_queries),
    )


def _unit(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    return (diags_array(1 / np.where(lengths > 0, lengths, 1)) @ matrix).tocsr()


def _hits(
    before: list[set[str]], after: list[set[str]], useful: Sequence[str], risky: Sequence[str]
) -> dict[str, Any]:
    return {
        name: [asdict(assessment.retrieval(query, content_words, before, after)) for query in asked]
        for name, asked in (("queries", useful), ("risky_queries", risky))
    }

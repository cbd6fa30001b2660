"""The folksonomy measures against dense arithmetic on random posts."""

from itertools import product

import numpy as np
import pytest

from relatum import make_measure, read_folksonomy
from tests.data import file_of

TAGS = [f"t{at}" for at in range(12)]


def cosines(rows):
    unit = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return unit @ unit.T


def jaccard(held):
    both = held.T @ held
    return both / (np.diag(both) + np.diag(both)[:, None] - both)


@pytest.mark.parametrize("seed", range(5))
def test_the_further_measures(seed):
    rng = np.random.default_rng(seed)
    given = rng.random((9, 8, len(TAGS))) < rng.uniform(0.05, 0.4, len(TAGS))
    rows = "".join(f"u{user},t{tag},r{resource}\n" for user, resource, tag in np.argwhere(given))
    folksonomy = read_folksonomy(file_of("user,tag,resource\n" + rows))
    posts = given[given.any(axis=2)] * 1.0
    both = posts.T @ posts
    others, p = both - np.diag(np.diag(both)), both / len(posts)
    with np.errstate(divide="ignore", invalid="ignore"):
        npmi = np.where(p > 0, np.log(p / np.outer(np.diag(p), np.diag(p))) / -np.log(p), -1)
        ppmi = np.log(others * others.sum() / np.outer(others.sum(0), others.sum(0))).clip(0)
    u, s, _ = np.linalg.svd(ppmi)
    for kind, options, expected in [
        ("tag-cosine-diagonal", {}, cosines(both)),
        ("jaccard", {}, jaccard(posts)),
        ("jaccard", {"context": "user"}, jaccard(given.any(axis=1) * 1.0)),
        ("jaccard", {"context": "resource"}, jaccard(given.any(axis=0) * 1.0)),
        ("npmi", {}, npmi),
        ("ppmi-cosine", {}, cosines(ppmi)),
        ("ppmi-svd", {"dimensions": 2}, cosines(u[:, :2] * np.sqrt(s[:2]))),
        ("ppmi-svd", {"dimensions": 6}, cosines(u[:, :6] * np.sqrt(s[:6]))),
    ]:
        scores = make_measure(kind, folksonomy, **options).score(list(product(TAGS, TAGS)))
        assert scores == pytest.approx(expected.ravel(), abs=1e-8), (kind, options)

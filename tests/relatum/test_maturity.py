from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array

from relatum import read_folksonomy, suggest_vocabulary
from relatum.files.input_file import InputFile
from relatum.sources.folksonomy.maturity import context_stability


def test_stability_is_the_mean_cosine_over_all_halves():
    groups = np.random.default_rng(0).poisson(0.7, (6, 4, 9)).astype(float)
    groups[1:, 3] = 0
    cosines = []
    for half in combinations(range(6), 3):
        first = groups[list(half)].sum(axis=0)[:3]
        second = groups.sum(axis=0)[:3] - first
        sizes = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
        cosines.append((first * second).sum(axis=1) / sizes)
    found = context_stability([csr_array(group) for group in groups])
    assert found == pytest.approx([*np.mean(cosines, axis=0), 0])


def test_a_tag_that_everyone_uses_in_their_own_way_is_not_mature():
    rows = ["user,tag,resource"]
    for user in range(60):
        rows += [f"u{user},{tag},r1" for tag in ("violin", "strings")]
        rows += [f"u{user},{tag},r{r}" for tag in ("thing", f"own{user}") for r in (2, 3)]
    content = "\n".join(rows).encode()
    folksonomy = read_folksonomy(InputFile.from_bytes("f.csv", content))
    maturity = dict(zip(folksonomy.tags, folksonomy.maturity, strict=True))
    assert (maturity["violin"], maturity["thing"]) == pytest.approx((60 / 70, 0))
    assert folksonomy.tags[0] == "thing"
    assert sorted(suggest_vocabulary(folksonomy, size=2)) == ["strings", "violin"]


def test_on_lastfm_genres_are_mature_and_one_users_tags_are_not(lastfm):
    assert lastfm.maturity[lastfm.find("rock")] > 0.95
    assert not lastfm.maturity[lastfm.users == 1].any()

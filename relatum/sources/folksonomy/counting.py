"""The three context matrices, summed over slices of numbered assignments."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from scipy.sparse import csr_array, hstack

from relatum.sources.folksonomy.held_out import MOST_POSTS, SHARE, HeldOut
from relatum.sources.folksonomy.maturity import USER_GROUPS
from relatum.sources.folksonomy.numbering import starts_run


class Contexts:
    """Co-occurrence is counted within each of a few random groups of users; all is their sum."""

    def __init__(self, *, tags: int, users: int, posts: int, max_post_tags: int, seed: int) -> None:
        self.tags, self.max_post_tags = tags, max_post_tags
        self.by_group = [csr_array((tags, tags), dtype=np.int32) for _ in range(USER_GROUPS)]
        self.by_user = csr_array((tags, users), dtype=np.int32)
        self.posts = self.long_posts = self.longest_post = 0
        self.held_out: list[HeldOut] = []
        self._share, self._rng = min(SHARE, MOST_POSTS / posts), np.random.default_rng(seed)
        self._by_resource: list[csr_array] = []
        self._groups = (np.random.default_rng(0).permutation(users) % USER_GROUPS).astype(np.int8)

    def add(self, resource: np.ndarray, user: np.ndarray, tag: np.ndarray) -> None:
        """Count whole resources' assignments, which are sorted by resource and user."""
        new_resource = starts_run(resource)
        posts = self._runs(new_resource | starts_run(user), tag)
        sizes, authors = np.diff(posts.indptr), user[posts.indptr[:-1]]
        self.posts += len(sizes)
        self.long_posts += int((sizes > self.max_post_tags).sum())
        self.longest_post = max(self.longest_post, int(sizes.max(initial=0)))
        self._hold_out(posts, authors, new_resource)
        group = np.where((sizes > 1) & (sizes <= self.max_post_tags), self._groups[authors], -1)
        steps = [
            partial(self._add_users, posts, authors),
            partial(self._add_resources, new_resource, tag),
            *(partial(self._add_group, at, posts, group) for at in range(USER_GROUPS)),
        ]
        with ThreadPoolExecutor(2) as threads:  # SciPy works outside the interpreter's lock.
            list(threads.map(lambda step: step(), steps))

    def by_resource(self) -> csr_array:
        parts, self._by_resource = self._by_resource, []
        return hstack(parts, format="csr")

    def _runs(self, is_first: np.ndarray, tag: np.ndarray) -> csr_array:
        """A row of tags for each run of assignments."""
        bounds = np.append(np.flatnonzero(is_first), len(tag)).astype(np.int32)
        ones = np.ones(len(tag), dtype=np.int32)
        return csr_array((ones, tag, bounds), shape=(len(bounds) - 1, self.tags))

    def _hold_out(self, posts: csr_array, authors: np.ndarray, new_resource: np.ndarray) -> None:
        drawn = self._rng.random(len(authors), np.float32) < self._share
        these = np.flatnonzero(drawn & (np.diff(posts.indptr) <= self.max_post_tags))
        before = sum(part.shape[1] for part in self._by_resource)
        within = np.searchsorted(np.flatnonzero(new_resource), posts.indptr[these], "right") - 1
        self.held_out.append(HeldOut(posts[these], authors[these], before + within))

    def _add_users(self, posts: csr_array, authors: np.ndarray) -> None:
        order = np.argsort(authors, kind="stable")
        by_tag = posts[order].T.tocsr()
        places = authors[order][by_tag.indices], by_tag.indptr
        counts = csr_array((by_tag.data, *places), shape=self.by_user.shape)
        counts.sum_duplicates()
        self.by_user += counts

    def _add_resources(self, is_first: np.ndarray, tag: np.ndarray) -> None:
        counts = self._runs(is_first, tag).T.tocsr()
        counts.sum_duplicates()
        self._by_resource.append(counts)

    def _add_group(self, at: int, posts: csr_array, group: np.ndarray) -> None:
        these = posts[np.flatnonzero(group == at)]
        # The product is symmetric, and transposing is the quick way to sort its rows.
        together = (these.T.tocsr() @ these).T.tocsr()
        together.data[
            together.indices == np.repeat(np.arange(self.tags), np.diff(together.indptr))
        ] = 0
        self.by_group[at] += together

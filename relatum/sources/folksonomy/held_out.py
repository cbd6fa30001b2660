"""A random fifth of the posts, kept whole so that measures can be tested on them."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

SHARE = 0.2
MOST_POSTS = 50_000
"""A larger folksonomy gives about so many, and the rest are for training."""


@dataclass(frozen=True, eq=False)
class HeldOut:
    posts: csr_array
    """A row of tags for each post."""
    users: np.ndarray
    resources: np.ndarray
    """Each post's column in the folksonomy's matrix of users, and in that of resources."""

    @classmethod
    def joined(cls, parts: list["HeldOut"]) -> "HeldOut":
        return cls(
            vstack([part.posts for part in parts], format="csr"),
            np.concatenate([part.users for part in parts]),
            np.concatenate([part.resources for part in parts]),
        )

    def by_tag(self) -> csr_array:
        """What these posts add to the folksonomy's co-occurrence counts."""
        together = self.posts.T @ self.posts
        return (together - diags_array(together.diagonal(), dtype=together.dtype)).tocsr()

    def by_column(self, columns: np.ndarray, width: int) -> csr_array:
        """What they add to a matrix `width` wide, in which each post has one of the `columns`."""
        cells = self.posts.tocoo()
        return csr_array((cells.data, (cells.col, columns[cells.row])), (cells.shape[1], width))

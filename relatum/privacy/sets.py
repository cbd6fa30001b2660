"""k-anonymity for sets of any size, such as each user's tags, after Batet et al. (2013)."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from relatum.arrays import Floats, Ints, dot_products
from relatum.errors import RelatumError
from relatum.evaluation.compare import outcomes
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.measures.protocol import Pairs
from relatum.privacy import assessment, grouping
from relatum.privacy.operators import SUPPRESSED, Domain, Semantics
from relatum.privacy.release import SECOND_RELEASE, Release, shuffled, smallest_group
from relatum.words import normalise

_MOST_CELLS = 200_000_000
_MOST_CANDIDATES = 1000


class SetSpace:
    """A distance is the mean, over both sets' items, of that to the other's nearest item."""

    def __init__(self, sets: Sequence[Ints], weights: Floats, domain: Domain) -> None:
        self.sets, self.weights, self.domain = sets, weights, domain
        self.sizes = np.array([len(items) for items in sets])
        if len(sets) * len(domain.matrix) > _MOST_CELLS:
            raise RelatumError(
                "These are too many sets of too many items. Keep fewer tags.", code="too_many_items"
            )
        held = (np.ones(self.sizes.sum()), np.concatenate(sets), np.cumsum([0, *self.sizes]))
        self._holds = csr_array(held, shape=(len(sets), len(domain.labels)))
        self._holders = self._holds.T.tocsr()
        # From each row of the domain's matrix to the nearest item of each set.
        self._nearest = np.array([self._closest(items) for items in sets]).T.copy()

    def from_set(self, items: Ints) -> Floats:
        domain = self.domain
        to_items = self._closest(items)[domain.places]
        to_items[items] = 0
        known = domain.is_known[items]
        forth = self._nearest[domain.places[items[known]]].sum(axis=0, dtype=np.float64)
        forth += (~known).sum() - self._holders[items[~known]].sum(axis=0)
        return (forth + self._holds @ to_items) / (len(items) + self.sizes)

    def from_record(self, record: int, among: Ints) -> Floats:
        return self.from_set(self.sets[record])[among]

    def from_centre(self, among: Ints) -> Floats:
        counts, size = self._tally(among)
        return self.from_set(np.argsort(-counts, kind="stable")[:size])[among]

    def prototype(self, group: Ints, hidden: np.ndarray) -> Ints:
        """As many items as the group's mean.

        Each in turn is the one that brings the members' items, with repeats, nearest to them.
        """
        counts, size = self._tally(group)
        items = np.flatnonzero(counts)
        allowed = items[~hidden[items]]
        allowed = allowed[
            np.argsort(-counts[allowed], kind="stable")[: max(_MOST_CANDIDATES, size)]
        ]
        distances, nearest, chosen = self.domain.between(allowed[:, None], items), 1.0, list[int]()
        for _ in range(min(size, len(allowed))):
            costs = np.minimum(distances, nearest) @ counts[items]
            costs[chosen] = np.inf
            chosen.append(int(costs.round(5).argmin()))
            nearest = np.minimum(distances[chosen[-1]], nearest)
        return np.sort(allowed[chosen]) if chosen else np.array([len(self.domain.labels) - 1])

    def _closest(self, items: Ints) -> np.ndarray:
        return self.domain.matrix[np.unique(self.domain.places[items])].min(axis=0)

    def _tally(self, among: Ints) -> tuple[Floats, int]:
        weights = np.zeros(len(self.sets))
        weights[among] = self.weights[among]
        return self._holders @ weights, int(weights @ self.sizes / weights.sum() + 0.5)


class SetAnonymiser:
    """Prepared once, for any k."""

    def __init__(self, sets: Sequence[Collection[str]], semantics: Semantics | None = None) -> None:
        self.semantics = semantics or Semantics()
        self.sets = [frozenset(items) for items in sets if items]
        grouping.check_k(2, len(self.sets))
        self._users = Counter(item for items in self.sets for item in items)
        labels = sorted(self._users.keys() - {SUPPRESSED}, key=lambda x: (-self._users[x], x))
        self.domain = self.semantics.domain([*labels, SUPPRESSED])
        code = {label: at for at, label in enumerate(self.domain.labels)}
        place = {items: at for at, items in enumerate(dict.fromkeys(self.sets))}
        self._of_row = np.array([place[items] for items in self.sets])
        coded = [np.array(sorted(code[item] for item in items)) for items in place]
        self._space = SetSpace(coded, np.bincount(self._of_row).astype(np.float64), self.domain)

    def release(
        self, k: int, *, benchmarks: Sequence[Benchmark] = (), tick: grouping.Tick = lambda: None
    ) -> Release:
        grouping.check_k(k, len(self.sets))
        space, labels, of_row = self._space, self.domain.labels, self._of_row
        is_strange = ~self.domain.is_known | [label in self.semantics.mapping for label in labels]
        hidden = is_strange & [self._users[label] < k for label in labels]
        clusters = grouping.mdav(space, k, tick)
        made = [tuple(space.prototype(group, hidden)) for group in grouping.members(clusters)]
        place = {items: at for at, items in enumerate(dict.fromkeys(made))}
        prototypes = [np.array(items) for items in place]
        groups = np.array([place[items] for items in made])[clusters[of_row]]
        texts = [sorted(labels[item] for item in items) for items in place]
        rows, sizes = [texts[group] for group in groups.tolist()], np.bincount(groups)
        flat = SetSpace(space.sets, space.weights, Semantics().domain(labels))
        own = zip(prototypes, grouping.members(groups), strict=True)
        lost = sum(space.from_set(items)[of_row[these]].sum() for items, these in own)
        unknown = self.semantics.unknown(labels[:-1])
        return Release(
            header=None,
            rows=shuffled(rows),
            smallest_group=smallest_group(rows),
            information_loss=float(lost / len(rows)),
            linkage_risk=assessment.linkage(map(space.from_set, prototypes), of_row, groups, sizes),
            exact_linkage_risk=assessment.linkage(
                map(flat.from_set, prototypes), of_row, groups, sizes
            ),
            clustering_distance=self._clustering_distance(prototypes, groups),
            unknown={"items": unknown} if unknown else {},
            warnings=[SECOND_RELEASE],
            details={"user_cosine": [_cosine_change(self.sets, rows, one) for one in benchmarks]},
        )

    def _clustering_distance(self, prototypes: list[Ints], groups: Ints) -> float:
        rows = assessment.some_rows(len(groups), assessment.CLUSTERED_ROWS)

        def square(sets: Sequence[Ints], of_row: Ints) -> Floats:
            some, place = np.unique(of_row[rows], return_inverse=True)
            space = SetSpace([sets[at] for at in some], np.ones(len(some)), self.domain)
            return np.array([space.from_set(items) for items in space.sets])[np.ix_(place, place)]

        before, after = square(self._space.sets, self._of_row), square(prototypes, groups)
        return assessment.clustering_distance(before, after)


def anonymise_sets(
    sets: Sequence[Collection[str]],
    *,
    k: int,
    semantics: Semantics | None = None,
    benchmarks: Sequence[Benchmark] = (),
) -> Release:
    """Replace each set by one that k - 1 others also get. Empty sets are left out.

    Args:
        sets: A set of items for each person, such as their tags.
        k: The size of the smallest group.
        semantics: What the items mean. Without it, they are only equal or unequal.
        benchmarks: With these, the report says how well `user-cosine` does before and after.

    Returns:
        The shuffled sets, with what was lost and the risk that remains.

    Raises:
        RelatumError: If there are fewer than `k` records, or `k` is under 2.

    Examples:
        >>> sets = [{"cat", "dog"}, {"cat"}, {"car"}, {"car", "bus"}]
        >>> relatum.anonymise_sets(sets, k=2).smallest_group
        2
    """
    grouping.check_k(k, sum(map(bool, sets)))
    return SetAnonymiser(sets, semantics).release(k, benchmarks=benchmarks)


@dataclass(frozen=True)
class _UserCosine:
    """Binary `user-cosine`, which needs nothing but each user's tags."""

    sets: Sequence[Collection[str]]

    def score(self, pairs: Pairs) -> Floats:
        rows: dict[str, int] = {}
        cells = [
            (rows.setdefault(normalise(x), len(rows)), at)
            for at, s in enumerate(self.sets)
            for x in s
        ]
        held = csr_array((np.ones(len(cells)), tuple(np.array(cells).T))).sign()
        a, b = np.array([[rows.get(normalise(word), -1) for word in pair] for pair in pairs]).T
        users = np.diff(held.indptr).astype(np.float64)
        scores = dot_products(held, a, b) / np.sqrt(users[a] * users[b])
        return np.where((a < 0) | (b < 0), np.nan, scores)


def _cosine_change(
    before: Sequence[Collection[str]], after: Sequence[Collection[str]], benchmark: Benchmark
) -> dict[str, object]:
    """Fewer pairs are covered afterwards, so the original is also scored on just those."""
    left = benchmark.where(~np.isnan(_UserCosine(after).score(benchmark.pairs)))
    (first, pairs, _), (same, _, _) = outcomes(_UserCosine(before), [benchmark, left])
    ((second, pairs_left, _),) = outcomes(_UserCosine(after), [benchmark])
    found = {"before": first, "pairs_before": pairs, "after": second, "pairs_after": pairs_left}
    return {"benchmark": benchmark.name, **found, "before_on_the_same_pairs": same}

"""A statistic that may be undefined."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

Interval = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    """A value, or None together with the reason why the data define none.

    Examples:
        >>> relatum.Estimate.undefined("Too few pairs.").value is None
        True
    """

    value: float | None
    reason: str | None = None
    interval: Interval | None = None
    """A 95% interval, where there are enough data for one."""

    @property
    def is_vague(self) -> bool:
        """Whether the interval, of a correlation or the like, is too wide to say anything."""
        return self.interval is not None and self.interval[1] - self.interval[0] > 1

    @classmethod
    def undefined(cls, reason: str) -> "Estimate":
        return cls(None, reason)


def estimates_as_json(estimates: Mapping[str, Estimate]) -> dict[str, object]:
    """Each value under its name, and its interval under the name with `_ci`."""
    shown: dict[str, object] = {}
    for name, estimate in estimates.items():
        shown[name], shown[f"{name}_ci"] = estimate.value, list(estimate.interval or (None, None))
    return shown


def number_or_none(value: float) -> float | None:
    """Turn the NaN of an array into the null of JSON and databases."""
    return None if math.isnan(value) else float(value)

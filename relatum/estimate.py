"""A statistic that may be undefined."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """A value, or None together with the reason why the data define none."""

    value: float | None
    reason: str | None = None

    @classmethod
    def undefined(cls, reason: str) -> "Estimate":
        return cls(None, reason)


def number_or_none(value: float) -> float | None:
    """Turn the NaN of an array into the null of JSON and databases."""
    return None if math.isnan(value) else float(value)

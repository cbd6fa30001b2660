from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    code: str
    section: str
    """The part of the settings in which to fix it."""
    detail: str
    blocks: bool = True

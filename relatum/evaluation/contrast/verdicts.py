"""Whether two sets of judgments lead to the same choice of measure."""

from dataclasses import dataclass
from typing import Literal

from relatum.errors import Message
from relatum.evaluation.verdict import Candidate, Verdict
from relatum.words import listed

Change = Literal["same", "unclear", "changed", "none"]


@dataclass(frozen=True)
class Verdicts:
    """Both rest on the shared pairs, so that only the judgments set them apart."""

    names: tuple[str, str]
    first: Verdict
    second: Verdict

    @property
    def change(self) -> Change:
        """`changed` only if no measure may be the best in both."""
        if not self.first.best or not self.second.best:
            return "none"
        if self.first.best == self.second.best:
            return "same"
        return "unclear" if self._in_both else "changed"

    @property
    def headline(self) -> Message:
        is_waiting = self.first.waiting or self.second.waiting
        why = "measures are still being scored" if is_waiting else "no measure can be ranked"
        said = {
            "same": f"The verdict holds: {self.first.best} leads in both.",
            "unclear": "The verdict does not clearly change.",
            "changed": "The verdict changes.",
            "none": f"There are no verdicts to compare, since {why}"
            + " for one of them" * bool(self.rows)
            + ".",
        }
        return Message(f"verdict_{self.change}", said[self.change])

    @property
    def detail(self) -> str:
        (a, b), said = self.names, []
        leads = f"For {a}, {self.first.best} leads, and for {b}, {self.second.best}."
        if self.change == "changed":
            said.append(f"{leads} No measure is a contender in both.")
        elif self.change == "unclear":
            said.append(f"{leads} But {listed(self._in_both)} may be the best in both.")
        for name, verdict in ((a, self.first), (b, self.second)):
            if verdict.best and not verdict.beats_chance:
                said.append(f"For {name}, no measure is clearly better than chance.")
        return " ".join(said)

    @property
    def sentence(self) -> Message:
        return Message(self.headline.code, f"{self.headline} {self.detail}".strip())

    @property
    def rows(self) -> list[tuple[str, Candidate | None, Candidate | None]]:
        """Each measure with its standing in the two, in the order of the first."""
        a, b = ({one.measure: one for one in v.standings} for v in (self.first, self.second))
        return [(name, a.get(name), b.get(name)) for name in a | b]

    def as_json(self) -> dict[str, object]:
        return {
            "change": self.change,
            "sentence": self.sentence,
            "first": self.first.as_json(),
            "second": self.second.as_json(),
        }

    @property
    def _in_both(self) -> list[str]:
        return [name for name in self.first.contenders if name in self.second.contenders]

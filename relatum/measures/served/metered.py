"""What measures on a model server share: calls are counted first, and replies are kept."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from relatum.arrays import Floats
from relatum.errors import RelatumError
from relatum.measures.protocol import Pairs
from relatum.sources.models.replies import Replies, ask_once, reply_key

if TYPE_CHECKING:  # The HTTP library is slow to import.
    from relatum.sources.models.server import ServerModel

NOT_CONFIRMED = "calls_not_confirmed"


@dataclass(frozen=True)
class MeteredMeasure(ABC):
    """It makes no more than `calls_allowed` calls at a time. Kept replies need none."""

    server: "ServerModel"
    replies: Replies
    calls_allowed: int = field(default=0, kw_only=True)
    progress: Callable[[float, str], None] = field(default=lambda share, step: None, kw_only=True)
    at_once: ClassVar[int]
    """How many questions one call takes."""

    @abstractmethod
    def score(self, pairs: Pairs) -> Floats: ...

    @abstractmethod
    def questions(self, pairs: Pairs) -> dict[str, Any]:
        """What the server must have answered for these `pairs` to be scored, by key."""

    @abstractmethod
    def call(self, questions: list[Any]) -> Iterable[bytes]:
        """Make one call, and give the reply to each of the `questions`."""

    def calls_for(self, pairs: Pairs) -> int:
        """How many calls it would take to score these `pairs` now, retries aside."""
        return self._calls(self.questions(pairs))

    def key(self, question: Any) -> str:
        return reply_key(self.server.address, self.server.model, question)

    def answers(self, questions: Mapping[str, Any]) -> dict[str, bytes]:
        """The reply to each of the `questions`, by key: kept, or else asked for now."""
        calls, made = self._calls(questions), 0
        if calls > self.calls_allowed:
            cause = (
                f"It needs {calls:,} call{'s' * (calls > 1)} to the model server, which an editor "
                "must confirm first."
            )
            raise RelatumError(cause, code=NOT_CONFIRMED)

        def ask(some: list[Any]) -> Iterable[bytes]:
            nonlocal made
            self.progress(made / calls, f"Making {calls:,} calls to the model server")
            made += 1
            return self.call(some)

        return ask_once(self.replies, questions, ask, at_once=self.at_once)

    def _calls(self, questions: Mapping[str, Any]) -> int:
        missing = len(questions) - len(self.replies.get(list(questions)))
        return math.ceil(missing / self.at_once)

"""A language model that is asked what the raters were asked. Its answers are model-labelled."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from relatum.arrays import Floats
from relatum.measures.meanings import ReadsText, as_text
from relatum.measures.protocol import Pairs
from relatum.measures.served.metered import MeteredMeasure
from relatum.words import WordPair

Messages = list[dict[str, str]]
_THINKING = re.compile(r"<think>.*?(</think>|$)", re.S)
_NUMBER = re.compile(r"(?<![\w.])-?[0-9]+(?:[.,][0-9]+)?(?!\w)")
_WHOLE = re.compile(r"[0-9]{1,2}")


@dataclass(frozen=True)
class Judge(MeteredMeasure, ReadsText):
    """It gives each pair a rating from `low` to `high`, after reading the `instructions`.

    Each pair is asked once and by itself, with its words in sorted order.
    """

    instructions: str
    low: int = 0
    high: int = 10
    at_once = 1

    def score(self, pairs: Pairs) -> Floats:
        return self._ratings(pairs, self.answers(self.questions(pairs)))

    def kept_scores(self, pairs: Pairs) -> Floats:
        """Without any call: NaN for a pair that it has not been asked about."""
        return self._ratings(pairs, self.replies.get(list(self.questions(pairs))))

    def _ratings(self, pairs: Pairs, found: Mapping[str, bytes]) -> Floats:
        replies = (found.get(self.key(self.messages(pair))) for pair in pairs)
        return np.array(
            [
                read_rating(json.loads(one), self.low, self.high) if one else np.nan
                for one in replies
            ]
        )

    def messages(self, pair: tuple[str, str]) -> Messages:
        """What the model is sent for a `pair`: nothing, if one of its words is empty."""
        words = WordPair(*map(as_text, pair)).key
        rule = f"Answer with one whole number from {self.low} to {self.high}, and nothing else."
        shown = " and ".join(json.dumps(word, ensure_ascii=False) for word in words)
        return [
            {"role": "system", "content": f"{self.instructions}\n\n{rule}"},
            {"role": "user", "content": f"{shown}\n\n{rule}"},
        ] * all(words)

    def questions(self, pairs: Pairs) -> dict[str, Messages]:
        return {self.key(asked): asked for asked in map(self.messages, pairs) if asked}

    def call(self, questions: list[Messages]) -> list[bytes]:
        return [json.dumps(_essentials(self.server.chat(asked))).encode() for asked in questions]


def _essentials(choice: dict[str, Any]) -> dict[str, Any]:
    """The text, whether it was cut, and its first number and the next token, with their rivals."""
    content = _field(choice.get("message"), "content", str)
    steps = _field(choice.get("logprobs"), "content", list)
    tokens = [_field(step, "token", str).strip() for step in steps]
    first = next((at for at, token in enumerate(tokens) if _WHOLE.fullmatch(token)), len(tokens))
    return {
        "text": content,
        "cut": choice.get("finish_reason") == "length",
        "tokens": tokens[first : first + 2],
        "chances": [_chances(step) for step in steps[first : first + 2]],
    }


def _field(holder: Any, name: str, kind: type) -> Any:
    """Any part of a reply may be missing or null."""
    value = holder.get(name) if isinstance(holder, dict) else None
    return value if isinstance(value, kind) else kind()


def _chances(step: Any) -> dict[str, float]:
    """The probability of each number that could have come at one place in the reply."""
    chances: dict[str, float] = defaultdict(float)
    for rival in _field(step, "top_logprobs", list):
        token = _field(rival, "token", str).strip()
        if _WHOLE.fullmatch(token) and isinstance(logprob := rival.get("logprob"), int | float):
            chances[token] += math.exp(min(logprob, 0))
    return chances


def read_rating(reply: dict[str, Any], low: int, high: int) -> float:
    """The rating in a kept `reply`, or NaN unless it holds exactly one from `low` to `high`.

    With log-probabilities, it is the mean of the ratings that the model might have written,
    weighted by their probabilities.
    """
    text = _THINKING.sub("", reply["text"])
    scale = rf"(/|out of)\s*{high}\b|\b{low}\s*(-|\u2013|to)\s*{high}\b"
    numbers = _NUMBER.findall(re.sub(scale, " ", text))
    if len(numbers) != 1 or (reply["cut"] and text.endswith(numbers[0])):
        return math.nan
    written = float(numbers[0].replace(",", "."))
    if not low <= written <= high:
        return math.nan
    chances = _rating_chances(reply, numbers[0], high) if high <= 10 else {}
    weights = {rating: p for rating, p in chances.items() if low <= rating <= high and p > 0}
    if written not in weights:
        return written
    return float(np.average(list(weights), weights=list(weights.values())))


def _rating_chances(reply: dict[str, Any], written: str, high: int) -> dict[int, float]:
    tokens, steps = reply["tokens"], reply["chances"]
    if not tokens or written not in (tokens[0], "".join(tokens)):
        return {}  # The first number among the tokens is not the rating.
    chances: dict[int, float] = defaultdict(float)
    for token, chance in steps[0].items():
        chances[int(token)] += chance
    if high == 10 and 10 not in chances:
        # Many models write 10 as two tokens. After a written 1, the next token tells the two apart.
        # Otherwise a 1 is taken to start whichever of them is nearer to what was written.
        if tokens[0] == "1":
            share = steps[1].get("0", 0) if len(steps) > 1 else 0
        else:
            share = int(written) > 5
        chances[10], chances[1] = chances[1] * share, chances[1] * (1 - share)
    return chances

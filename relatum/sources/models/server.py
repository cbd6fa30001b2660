"""A client for servers with OpenAI's interface: OpenAI, Ollama, vLLM and llama.cpp."""

import base64
import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2
import numpy as np
import tenacity

from relatum.errors import RelatumError

ATTEMPTS = 6
LONGEST_WAIT = 120
_BACK_OFF = tenacity.wait_exponential(multiplier=0.5, max=8)
_TIMEOUT = httpx2.Timeout(300, connect=10)
# `max_tokens` is all that Ollama reads. Models that refuse it think first, and so need more.
_CHAT_OPTIONS = {
    "temperature": 0,
    "seed": 0,
    "logprobs": True,
    "top_logprobs": 20,
    "max_tokens": 24,
}
_REPLACEMENTS: dict[str, dict[str, int]] = {"max_tokens": {"max_completion_tokens": 4000}}


class ServerError(RelatumError):
    """`wait` is the seconds after which to try again: 0 if unstated, and None for never."""

    def __init__(
        self, cause: str, *, code: str, wait: float | None = None, about: str = ""
    ) -> None:
        super().__init__(cause, code=code)
        self.wait, self.about = wait, about


@dataclass
class ServerModel:
    """One `model` at an `address` such as `http://localhost:11434/v1`, with its `key` if any."""

    address: str
    model: str
    key: str = field(default="", repr=False)
    sleep: Callable[[float], None] = field(default=time.sleep, repr=False)
    _options: dict[str, Any] = field(default_factory=_CHAT_OPTIONS.copy, repr=False, compare=False)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """A vector of unit length for each of the `texts`, none of which may be empty."""
        reply = self._post("embeddings", {"input": texts, "encoding_format": "float"})
        try:
            entries = sorted(reply["data"], key=lambda entry: entry["index"])
            vectors = np.array([_vector(entry["embedding"]) for entry in entries], np.float64)
            is_sound = [entry["index"] for entry in entries] == list(range(len(texts)))
        except (KeyError, TypeError, ValueError):
            is_sound = False
        if not (is_sound and vectors.ndim == 2 and vectors.size and np.isfinite(vectors).all()):
            cause = f"The server did not send one vector for each of the {len(texts)} words."
            raise ServerError(cause, code="bad_reply")
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)

    def chat(self, messages: Sequence[dict[str, str]]) -> dict[str, Any]:
        """The first choice of the reply to `messages`. Options that it refuses are left out."""
        while True:
            try:
                reply = self._post("chat/completions", {"messages": messages, **self._options})
                break
            except ServerError as error:
                refused = [name for name in _CHAT_OPTIONS if name in error.about]
                if not self._give_up(refused):
                    raise
        choices = reply.get("choices")
        if not (isinstance(choices, list) and choices and isinstance(choices[0], dict)):
            raise ServerError("The server's reply is not a chat completion.", code="bad_reply")
        return choices[0]

    def _give_up(self, options: list[str]) -> bool:
        """Stop sending these options, and say whether any was still being sent."""
        sent = {*options, *["top_logprobs"] * ("logprobs" in options)} & self._options.keys()
        for name in sent:
            del self._options[name]
            self._options |= _REPLACEMENTS.get(name, {})
        return bool(sent)

    def _post(self, route: str, body: dict[str, Any]) -> dict[str, Any]:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda e: getattr(e, "wait", None) is not None),
            wait=_pause,
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            sleep=self.sleep,
            reraise=True,
        )
        return retrying(self._post_once, route, {"model": self.model, **body})

    def _post_once(self, route: str, body: dict[str, Any]) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        try:
            # A redirect is not followed, so the key and the words go to this address alone.
            response = httpx2.post(
                f"{self.address}/{route}", json=body, headers=headers, timeout=_TIMEOUT
            )
        except httpx2.HTTPError as error:
            cause = f"The model server did not answer ({type(error).__name__}). Is it running?"
            raise ServerError(cause, code="server_unreachable", wait=0) from None
        reply = None
        with suppress(ValueError):
            reply = response.json()
        if not response.is_success:
            raise self._refusal(
                response, reply.get("error", reply) if type(reply) is dict else None
            )
        if not isinstance(reply, dict):
            cause = "The server's reply is not JSON. Check its address, which often ends in /v1."
            raise ServerError(cause, code="bad_reply")
        return reply

    def _refusal(self, response: httpx2.Response, error: Any) -> ServerError:
        status = response.status_code
        error = error if isinstance(error, dict) else {"message": error}
        said = " ".join(str(error.get("message") or response.reason_phrase).split())
        said = said.replace(self.key, "[the key]") if self.key else said
        cause = f"The model server answered {status}: {said[:300]}"
        if status in (401, 403):  # Its words are not passed on, as they may quote part of the key.
            cause = (
                f"The model server refused the key ({status}). Ask the site's admin to check it."
            )
            return ServerError(cause, code="key_refused", about=str(error.get("param") or ""))
        if "insufficient_quota" in (error.get("type"), error.get("code")):
            return ServerError("The model server's account has no credit left.", code="no_credit")
        if status in (408, 409, 429) or (status >= 500 and status != 501):
            if (wait := asked_wait(response.headers)) > LONGEST_WAIT:
                cause = f"The model server is busy. Try again in {math.ceil(wait / 60):,} minutes."
                return ServerError(cause, code="server_busy")
            return ServerError(cause, code="server_busy", wait=wait)
        about = str(error.get("param") or said) if status in (400, 422) else ""
        return ServerError(cause, code="server_refused", about=about)


def _vector(embedding: Any) -> Any:
    is_packed = isinstance(embedding, str)
    return np.frombuffer(base64.b64decode(embedding), "<f4") if is_packed else embedding


def _pause(state: tenacity.RetryCallState) -> float:
    return getattr(state.outcome and state.outcome.exception(), "wait", 0) or _BACK_OFF(state)


def asked_wait(headers: httpx2.Headers) -> float:
    """From `retry-after-ms`, or from `Retry-After` in seconds or as a date."""
    readings: list[Callable[[], float]] = [
        lambda: float(headers["retry-after-ms"]) / 1000,
        lambda: float(headers["retry-after"]),
        lambda: parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(),
    ]
    for read in readings:
        with suppress(KeyError, ValueError):
            if 0 <= (seconds := read()) < math.inf:
                return seconds
    return 0

"""Other people's code, in a process of its own, so that a crash or a hang spoils nothing else."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from relatum.arrays import Floats
from relatum.errors import RelatumError
from relatum.measures.meanings import ReadsText, as_text
from relatum.measures.protocol import Pairs
from relatum.terms import plain
from relatum.words import WordPair

DEFAULT_SECONDS = 600


def time_limit() -> int:
    """How long a measure may take for one batch of pairs."""
    seconds = os.environ.get("RELATUM_MEASURE_SECONDS") or str(DEFAULT_SECONDS)
    if not (seconds.isascii() and seconds.isdigit() and 0 < int(seconds[:20]) < 10**6):
        raise RelatumError(
            f"RELATUM_MEASURE_SECONDS is {seconds}, not a number of seconds.", code="bad_setting"
        )
    return int(seconds)


@dataclass(frozen=True)
class OutsideMeasure:
    """A plug-in by its entry point, or a pretrained model by its name on the hub or its folder.

    A model is downloaded when it is first used. Its `prefix`, such as `query: `, goes before each
    word, in place of the prompt that its folder names.

    Examples:
        >>> relatum.OutsideMeasure("plugin", "letters").name
        'letters'
    """

    kind: Literal["plugin", "model"]
    name: str
    version: str | None = None
    """A plug-in's package and version, or the hash of a model's weights. Another is refused."""
    seconds: int | None = None
    prefix: str | None = None

    def pinned(self) -> "OutsideMeasure":
        """Try it once, and tie it to the version that is installed."""
        return replace(self, version=self._call([("cat", "dog")])["version"])

    def score(self, pairs: Pairs) -> Floats:
        # Asking for each pair once and in one order makes any measure symmetric.
        pairs = [WordPair(*map(self._text, pair)) for pair in pairs]
        distinct = sorted({WordPair(*pair).key for pair in pairs})
        scores = dict(zip(distinct, self._call(distinct)["scores"], strict=True)) if pairs else {}
        return np.array([scores[WordPair(*pair).key] for pair in pairs], dtype=np.float64)

    def vectors(self, words: Sequence[str]) -> np.ndarray | None:
        """A row for each of the `words`, or None if the measure is not an embedding model."""
        return (
            self._call([], [*map(as_text, words)]).get("vectors") if self.kind == "model" else None
        )

    def meaning_used(self, word: str) -> str | None:
        """Which part of the `word`'s stated meaning it takes. A plug-in gets the word alone."""
        return ReadsText().meaning_used(word) if self.kind == "model" else None

    def _text(self, word: str) -> str:
        return as_text(word) if self.kind == "model" else plain(word)

    def _call(self, pairs: Pairs, words: Sequence[str] = ()) -> dict[str, Any]:
        seconds = self.seconds or time_limit()
        what = f"The {'plug-in' if self.kind == 'plugin' else 'model'} {self.name}"
        with tempfile.TemporaryDirectory(prefix="relatum-") as folder:
            request, reply = Path(folder, "request.json"), Path(folder, "reply.json")
            vectors = Path(folder, "vectors.npy")
            asked = vars(self) | {"pairs": pairs, "words": words, "vectors": str(vectors)}
            asked["seconds"] = seconds
            request.write_text(json.dumps(asked))
            code = _run(["relatum.measures.outside.child", str(request), str(reply)], seconds)
            answer = json.loads(reply.read_text()) if code == 0 and reply.exists() else None
            if answer and vectors.exists():
                answer["vectors"] = np.load(vectors)
        if code in (None, -signal.SIGALRM):
            raise RelatumError(
                f"{what} was stopped, as it took more than {seconds} seconds.", code="too_slow"
            )
        if answer is None:
            raise RelatumError(f"{what} crashed, with exit code {code}.", code="measure_crashed")
        if "error" in answer:
            raise RelatumError(f"{what} failed. {answer['error']}", code=answer["code"])
        if self.version not in (None, answer["version"]):
            raise RelatumError(
                f"{what} has changed since it was registered. Register it again.",
                code="measure_changed",
            )
        return answer


def _run(module: list[str], seconds: int) -> int | None:
    """The exit code, or None if time ran out. Whatever the process started ends with it."""
    home = str(Path(__file__).parents[2])
    path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), home]))
    # -P keeps the working folder, which may hold anybody's files, off the import path.
    with subprocess.Popen(
        [sys.executable, "-P", "-m", *module],
        stdin=subprocess.DEVNULL,
        stdout=2,
        env={"HF_HUB_DISABLE_PROGRESS_BARS": "1", **os.environ, "PYTHONPATH": path},
        start_new_session=True,
    ) as process:
        try:
            return process.wait(seconds)
        except subprocess.TimeoutExpired:
            return None
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)

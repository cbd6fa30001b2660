"""The process in which a plug-in or a model runs. It reads one request and writes one reply."""

import json
import os
import signal
import sys
import traceback
from pathlib import Path
from typing import Any

import numpy as np

from relatum.errors import RelatumError
from relatum.estimate import number_or_none
from relatum.measures.outside.plugins import load_plugin
from relatum.measures.protocol import checked_scores
from relatum.measures.weights import EmbeddingMeasure
from relatum.words import WordPair


def answer(request: dict[str, Any]) -> dict[str, Any]:
    """Score the `pairs`. If the measure has vectors, save those of the `words` as `vectors`."""
    if request["kind"] == "plugin":
        measure, version = load_plugin(request["name"])
    else:
        from relatum.measures.outside.models import load_model  # A plug-in need not wait for it.

        measure, version = load_model(request["name"], request["prefix"], request["version"])
    if request["words"] and isinstance(measure, EmbeddingMeasure):
        np.save(request["vectors"], measure.embed(request["words"]))
    pairs = [WordPair(*pair) for pair in request["pairs"]]
    scores = checked_scores(measure.score(pairs), len(pairs))
    return {"version": version, "scores": [number_or_none(score) for score in scores]}


def main(request_file: str, reply_file: str) -> None:
    request = json.loads(Path(request_file).read_text())
    signal.alarm(request["seconds"])  # Ends a hang even if the caller is no longer there.
    try:
        reply = answer(request)
    except RelatumError as error:
        reply = {"error": str(error), "code": error.code}
    except Exception as error:
        if request["kind"] == "plugin":
            traceback.print_exc()  # For its author.
        cause = str(error).strip().partition("\n")[0][:300]
        reply = {"error": f"{type(error).__name__}: {cause}", "code": "measure_failed"}
    Path(reply_file).write_text(json.dumps(reply))
    sys.stdout.flush()
    os._exit(0)  # Threads that a plug-in left running must not keep the process alive.


if __name__ == "__main__":
    main(*sys.argv[1:])

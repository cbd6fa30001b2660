"""What a bundle says of itself, so that a program can check it and repeat its leaderboard."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from relatum.publishing.bundle.dataset import Dataset
from relatum.version import __version__

FORMAT_VERSION = 3
MANIFEST, SUMS = "manifest.json", "SHA256SUMS"


def made_with() -> dict[str, str]:
    """All that the bootstrap's samples depend on, beside the seed."""
    return {"relatum": __version__, "numpy": np.__version__}


def manifest(dataset: Dataset, files: Iterable[str]) -> bytes:
    document: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "made_with": made_with(),
        "title": dataset.credits.title,
        "version": dataset.version,
        "content_hash": dataset.content_hash,
        "kind": dataset.kind.key,
        "scale": list(dataset.summary["scale"]),
        "simulated": dataset.benchmark.simulated,
        "files": sorted(files),
        "baselines": [{**one.provenance, "name": one.name} for one in dataset.all_baselines],
    }
    return as_json_file(document)


def as_json_file(document: object) -> bytes:
    return f"{json.dumps(document, indent=2, sort_keys=True, ensure_ascii=False)}\n".encode()

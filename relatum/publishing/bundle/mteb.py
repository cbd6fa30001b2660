"""A task for MTEB, as a script and the pairs that it reads."""

import json
import re
from contextlib import suppress
from pprint import pformat
from string import Template

from langcodes import Language

from relatum.measures.meanings import as_text
from relatum.publishing.bundle.dataset import Dataset

PAIRS_FILE = "mteb_pairs.jsonl"
# Users' text gets into it only as Python literals.
_SCRIPT = Template('''"""This benchmark as a task for MTEB 2.

python mteb_task.py MODEL    scores a model of the Hugging Face hub, or one in a folder

In a program: mteb.evaluate(model, mteb_task.Task(), cache=None)
"""

import json
import sys
from pathlib import Path

import mteb
from datasets import Dataset, DatasetDict
from mteb.abstasks import AbsTaskSTS

PAIRS = Path(__file__).resolve().with_name("$pairs")
METADATA = $metadata


class Task(AbsTaskSTS):
    metadata = mteb.TaskMetadata(**METADATA)
    min_score, max_score = $low, $high

    def load_data(self, num_proc=None, **kwargs):
        with PAIRS.open(encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines]
        self.dataset = DatasetDict(test=Dataset.from_list(rows))
        self.data_loaded = True


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    from sentence_transformers import SentenceTransformer

    # With MTEB's cache, the result for an earlier version of the pairs might be given again.
    (result,) = mteb.evaluate(SentenceTransformer(sys.argv[1]), Task(), cache=None).task_results
    print(json.dumps(result.scores["test"][0], indent=2))
''')


def mteb_task(dataset: Dataset, citation: str) -> bytes:
    simulated = dataset.benchmark.simulated
    words = re.findall(r"[A-Za-z0-9]+", dataset.credits.title)[:8] or ["Benchmark"]
    name = "".join(word[0].upper() + word[1:] for word in words) + "Simulated" * simulated
    metadata = {
        "name": f"{name}.v{dataset.version}",
        "description": dataset.description,
        "dataset": {"path": PAIRS_FILE, "revision": dataset.content_hash},
        "type": "STS",
        "category": "t2t",
        "eval_splits": ["test"],
        "eval_langs": [mteb_language(dataset.procedure.language)],
        "main_score": "cosine_spearman",
        "license": dataset.credits.licence if dataset.licence.url else "not specified",
        "annotations_creators": "algorithmic" if simulated else "human-annotated",
        "bibtex_citation": citation,
    }
    low, high = dataset.benchmark.bounds
    literal = pformat(metadata, width=88, sort_dicts=False).replace("\n", "\n" + " " * 11)
    return _SCRIPT.substitute(pairs=PAIRS_FILE, metadata=literal, low=low, high=high).encode()


def mteb_pairs(dataset: Dataset) -> bytes:
    """A term with a meaning stands as Relatum gives it to a model."""
    benchmark = dataset.benchmark
    rows = (
        {"sentence1": as_text(first), "sentence2": as_text(second), "score": score}
        for (first, second), score in zip(benchmark.pairs, benchmark.scores.tolist(), strict=True)
    )
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def mteb_language(tag: str | None) -> str:
    """A `tag` such as `pt-BR` as `por-Latn`. One that is not known is `und-Zyyy`: undetermined."""
    with suppress(ValueError, LookupError):
        language = Language.get(tag or "und")
        if language.language and language.is_valid():
            return f"{language.to_alpha3()}-{language.maximize().script}"
    return "und-Zyyy"

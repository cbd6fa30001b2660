"""Sources that are themselves a measure: scores, plug-ins and embedding models."""

from typing import IO

from measures.kinds.base import EXAMPLES, Conversion, Report, Setting, SourceKind, from_artefact
from relatum.measures.given_scores import GivenScores, read_scores
from relatum.measures.outside.outside import OutsideMeasure


def store_scores(scores: GivenScores, out: IO[bytes]) -> Report:
    scores.save(out)
    first = zip(scores.pairs[:EXAMPLES], scores.values.tolist(), strict=False)
    examples = [f"{a} / {b}: {value:g}" for (a, b), value in first]
    return {"pairs": len(scores.pairs), "examples": examples, "notes": list(scores.notes)}


def _scores(task: Conversion) -> Report:
    column = task.settings.get("score_column")
    return store_scores(read_scores(task.file, score_column=column), task.out)


SCORES = SourceKind(
    "scores",
    "Scores",
    provides="scores",
    load=from_artefact(GivenScores.load),
    convert=_scores,
    help="Two words and your measure's score on each row, higher meaning closer.",
    settings=(Setting("score_column", "The score's column, by header or number"),),
    words=lambda given: (
        {word for pair in given.pairs for word in pair},
        "the words that it scores",
    ),
)
PLUGIN = SourceKind(
    "plugin",
    "Plug-in",
    provides="plugin",
    load=lambda source: OutsideMeasure("plugin", **source.settings),
    help="A plug-in is a measure in a Python package.",
    is_for_operators=True,
)
MODEL = SourceKind(
    "model",
    "Embedding model",
    provides="model",
    load=lambda source: OutsideMeasure("model", **source.settings),
    help="A Hugging Face embedding model, by its name or its folder, scores a pair by the cosine "
    "of the two embeddings.",
    is_for_operators=True,
)

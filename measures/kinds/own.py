"""Sources that are themselves a measure: scores, plug-ins, models and blends."""

from typing import IO, Any

from measures.kinds.base import EXAMPLES, Conversion, Report, Setting, SourceKind, from_artefact
from relatum.measures.blend import Blend, BlendedMeasure
from relatum.measures.given_scores import GivenScores, read_scores
from relatum.measures.outside.outside import OutsideMeasure
from relatum.measures.served.metered import MeteredMeasure


def store_scores(scores: GivenScores, out: IO[bytes]) -> Report:
    scores.save(out)
    first = zip(scores.pairs[:EXAMPLES], scores.values.tolist(), strict=False)
    examples = [f"{a} / {b}: {value:g}" for (a, b), value in first]
    return {"pairs": len(scores.pairs), "examples": examples, "notes": list(scores.notes)}


def _scores(task: Conversion) -> Report:
    column = task.settings.get("score_column")
    scores = read_scores(task.file, score_column=column)
    return store_scores(scores, task.out) | {"reading": scores.reading}


def _served(source: Any) -> MeteredMeasure:
    from measures.servers import served_measure  # It needs the tables, which need these kinds.

    return served_measure(source)


def _read_blend(file: IO[bytes]) -> Blend:
    return Blend.from_json(file.read())


def _blended(source: Any) -> BlendedMeasure:
    from measures.queries import build_measure  # Likewise.

    parts = {measure.name: build_measure(measure) for measure in source.blended.all()}
    return from_artefact(_read_blend)(source).measure(parts)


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
    "Model",
    provides="model",
    load=lambda source: OutsideMeasure("model", **source.settings),
    help="A pretrained model that this site runs, or one on a model server.",
    add_route="add-model",
    is_for_operators=True,
)
SERVER_MODEL = SourceKind("server-model", "Embeddings from a server", "server-model", _served)
JUDGE = SourceKind("judge", "Language model as a judge", "judge", _served)
BLEND = SourceKind("blend", "Blend", "blend", _blended)

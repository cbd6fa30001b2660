"""Metadata in MLCommons' Croissant format, version 1.1."""

import csv
import hashlib
import io
import json
import sys
from collections.abc import Callable, Mapping
from typing import Any

from relatum.publishing.bundle.dataset import Dataset

Columns = Mapping[str, tuple[str, str]]
_CROISSANT = "http://mlcommons.org/croissant/"
_TERMS = (
    *("arrayShape", "citeAs", "column", "containedIn", "equivalentProperty", "extract", "field"),
    *("fileProperty", "fileObject", "fileSet", "format", "includes", "isArray", "isLiveDataset"),
    *("jsonPath", "key", "md5", "parentField", "path", "recordSet", "references", "regex"),
    *("repeated", "replace", "samplingRate", "separator", "source", "subField", "transform"),
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": _CROISSANT,
    "rai": f"{_CROISSANT}RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _TERMS},
}
_MEDIA_TYPES = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "txt": "text/plain",
    "json": "application/json",
}
_TYPES: dict[str, Callable[[str], object]] = {
    "Text": sys.intern,  # Words and raters come again and again.
    "Float": float,
    "Integer": int,
    "Boolean": lambda cell: cell == "true",
}


def typed_name(file: str) -> str:
    return file.removesuffix(".csv") + ".json"


def typed_copy(table: bytes, columns: Columns) -> bytes:
    """The CSV file `table` as JSON, with a list for each column.

    Croissant cannot say how to read a CSV file, so mlcroissant guesses: `null` and `NA` become
    nothing, `007` becomes 7 and `TRUE` becomes `True`. It does much the same to JSON lines.
    """
    rows = csv.reader(io.TextIOWrapper(io.BytesIO(table), encoding="utf-8", newline=""))
    lists: dict[str, list[object]] = {name: [] for name in next(rows)}
    steps = [(values.append, _TYPES[columns[name][0]]) for name, values in lists.items()]
    for row in rows:
        for (add, typed), cell in zip(steps, row, strict=True):
            add(typed(cell) if cell else None)
    lines = (f'"{name}": {json.dumps(x, ensure_ascii=False)}' for name, x in lists.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def croissant(
    dataset: Dataset, files: Mapping[str, bytes], tables: Mapping[str, Columns], citation: str
) -> bytes:
    """`tables` gives the columns of those CSV files that hold records, and have a typed copy."""
    credits = dataset.credits
    document = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": f"{_CROISSANT}1.1",
        "name": credits.title,
        "description": dataset.description,
        "license": dataset.licence.url or dataset.licence.name,
        "url": credits.url,
        "creator": [{"@type": "sc:Person", "name": name} for name in credits.authors],
        "datePublished": dataset.frozen_on.isoformat(),
        "version": f"{dataset.version}.0.0",
        "citeAs": citation,
        "distribution": [
            {
                "@type": "cr:FileObject",
                "@id": name,
                "name": name,
                "contentUrl": name,
                "encodingFormat": media_type,
                "sha256": hashlib.sha256(content).hexdigest(),
            }
            for name, content in files.items()
            if (media_type := _MEDIA_TYPES.get(name.rpartition(".")[2]))
        ],
        "recordSet": [_record_set(file, columns) for file, columns in tables.items()],
    }
    return json.dumps(document, indent=2, ensure_ascii=False).encode() + b"\n"


def _record_set(file: str, columns: Columns) -> dict[str, Any]:
    name = file.removesuffix(".csv")
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"{name}/{column}",
            "name": column,
            "description": meaning,
            "dataType": f"sc:{kind}",
            "source": {
                "fileObject": {"@id": typed_name(file)},
                "extract": {"jsonPath": f"$.{column}[*]"},
            },
        }
        for column, (kind, meaning) in columns.items()
    ]
    return {"@type": "cr:RecordSet", "@id": name, "name": name, "field": fields}

"""Every stored source says what it is and which format it has, and is refused if that is wrong."""

import io
import sys

import numpy as np
import pytest

import relatum
from relatum import RelatumError, Vectors
from relatum.sources.vectors.read import convert_vectors
from tests.data import file_of
from tests.messages import raising
from tests.study import FOLKSONOMY

SOURCES = {
    "folksonomy": lambda: relatum.read_folksonomy(file_of(FOLKSONOMY)),
    "taxonomy": lambda: relatum.build_taxonomy([("cat", "pet"), ("dog", "pet")]),
    "corpus": lambda: relatum.read_corpus(file_of("cat dog\ncar\n")),
    "counts": lambda: relatum.read_counts(file_of("cat,1\ndog,2\n")),
    "scores": lambda: relatum.read_scores(file_of("cat,dog,1\n")),
}


def stored_vectors():
    out = io.BytesIO()
    convert_vectors(file_of("cat 1 0\ndog 3 4\n"), out)
    return out.getvalue()


@pytest.mark.parametrize("kind", SOURCES)
def test_a_source_is_saved_under_the_name_given_and_a_newer_format_is_refused(
    kind, tmp_path, monkeypatch
):
    source, path = SOURCES[kind](), tmp_path / "saved.bin"
    source.save(path)
    assert isinstance(source.load(path), type(source))
    monkeypatch.setattr(sys.modules[source.__module__], "FORMAT_VERSION", 0)
    with raising("newer_format"):
        source.load(path)


def test_vectors_of_a_newer_format_are_refused(monkeypatch):
    stored = stored_vectors()
    monkeypatch.setattr("relatum.sources.vectors.vectors.FORMAT_VERSION", 0)
    with raising("newer_format"):
        Vectors.open(lambda: io.BytesIO(stored))


@pytest.mark.parametrize("kept", [0, 5, 16, -3])
def test_vectors_that_are_cut_short_are_refused(tmp_path, kept):
    (path := tmp_path / "vectors").write_bytes(stored_vectors()[:kept])
    with pytest.raises(RelatumError, match="damaged"):
        Vectors.open(lambda: path.open("rb"))


@pytest.mark.parametrize(
    "save",
    [
        lambda out: np.save(out, np.ones(3)),
        lambda out: np.savez(out, other=np.ones(3)),
        lambda out: np.savez(out, header=np.frombuffer(b"{}", np.uint8)),
    ],
)
def test_other_arrays_are_refused(save):
    save(out := io.BytesIO())
    with raising("damaged_artefact", "taxonomy"):
        relatum.Taxonomy.load(io.BytesIO(out.getvalue()))

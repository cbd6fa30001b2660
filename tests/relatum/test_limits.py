"""Past a limit, the refusal is quick and clear. Each case runs under a cap on memory and time."""

import gzip
import json
import os
import resource
import subprocess
import zipfile

import pytest

import relatum
from relatum.files.database import scratch_folder
from tests.messages import raising, says
from tests.site import COMMAND

HEADER = b"user,tag,resource\n"
ROWS = b"someone,something,somewhere\n" * 40_000
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


def zip_bomb(path, name="a.csv"):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped, zipped.open(name, "w") as out:
        out.writelines([HEADER, *[ROWS] * 100])


CASES = {
    "gz": (lambda: gzip.compress(HEADER) + gzip.compress(ROWS) * 5000, ("unpacks_too_large", 200)),
    "zip": (zip_bomb, ("unpacks_too_large", 200)),
    "xlsx": (lambda path: zip_bomb(path, "xl/workbook.xml"), ("unpacks_too_large", 200)),
    "line": (lambda: HEADER + b"x" * 30_000_000, ("line_too_long", "line 2", 1000000)),
    "columns": (lambda: (b"a," * 400_000 + b"a\n") * 50, ("too_many_columns", 20000)),
    "nesting": (lambda: b"<?xml version='1.0'?>" + b"<a>" * 3_000_000, ("nested_too_deeply", 200)),
    "xml row": (lambda: b"<a> <b c='" + b"x" * 30_000_000, ("row_too_long", 4000000)),
    "entities": (
        lambda: f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a><b c="&e9;"/></a>'.encode(),
        ("xml_entity",),
    ),
    "json": (lambda: b'{"a":' + b"[" * 400_000, ("nested_too_deeply", "JSON")),
    "pattern": (
        lambda: HEADER + b"".join(b"u,%s%d,r\n" % (b"a" * 80, n) for n in range(999)),
        ("pattern_too_slow",),
    ),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.mark.parametrize("case", CASES)
def test_a_file_past_a_limit(case, tmp_path):
    (make, cause), path = CASES[case], tmp_path / "file"
    make(path) if case in ("zip", "xlsx") else path.write_bytes(make())
    done = subprocess.run(
        [*COMMAND, "folksonomy", path, "--pattern", "^(a|aa)+$"],
        env=os.environ
        | {"TMPDIR": str(tmp_path), "OPENBLAS_NUM_THREADS": "1", "RELATUM_LOG": "json"},
        capture_output=True,
        text=True,
        preexec_fn=cap,
    )
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    assert says(json.loads(done.stderr), *cause)
    assert list(tmp_path.iterdir()) == [path]


def test_what_a_killed_import_left_is_removed_but_a_running_one_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (left := tmp_path / "relatum-scratch-old").mkdir()
    (left / "lock").touch()
    with scratch_folder() as first, scratch_folder():
        assert first.exists()
        assert not left.exists()


def test_a_bad_memory_setting_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("RELATUM_IMPORT_MEMORY", "lots")
    (tmp_path / "a").write_bytes(HEADER + b"a,b,c\n")
    with raising("bad_size", "RELATUM_IMPORT_MEMORY", "lots"):
        relatum.read_folksonomy(tmp_path / "a")

"""A valid RFC 4180 file reads as the standard says, whatever its cells look like."""

import csv
import io
import random

import pytest

import relatum
from relatum import TableFormat
from relatum.files import workbook
from relatum.files.database import scratch_database
from relatum.files.lists import read_words
from relatum.files.write import write_rows
from relatum.privacy.read_sets import read_baskets
from tests.data import file_of
from tests.exports import table, tar
from tests.messages import raising, says

PIECES = [
    "a",
    "é",
    "7",
    ",",
    ",",
    ";",
    "\t",
    "|",
    '"',
    '""',
    "\n",
    "\n\n",
    "# ",
    "#",
    "x y",
    "::",
    "\\",
]


@pytest.mark.parametrize("seed", range(150))
def test_whatever_the_csv_module_writes_reads_as_it_reads(seed):
    rng = random.Random(seed)
    header = [
        rng.choice(["name {}", "a, b\nc {}", "q{}?"]).format(at) for at in range(rng.randint(2, 5))
    ]
    rows = [
        ["".join(rng.choices(PIECES, k=rng.randint(0, 6))) for _ in header]
        for _ in range(rng.choice([1, 3, 10, 300]))
    ]
    rows[-1][-1] += "a"  # A table of nothing but empty rows is refused.
    out, separator = io.StringIO(), rng.choice(",,,;\t")
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(out, delimiter=separator, quoting=quoting).writerows([header, *rows])
    read = relatum.read_microdata(file_of(out.getvalue()))
    assert list(read.header) == header
    assert read.rows == [[cell.strip() for cell in row] for row in rows]


def test_a_cell_that_looks_like_rows_is_one_cell_only_in_a_valid_file():
    valid = 'user,tag,url,note\nu,a,r,"one\nv,b,r,two"\nw,c,r,three\n'
    assert relatum.read_folksonomy(file_of(valid)).tags == ["a", "c"]
    assert relatum.read_folksonomy(file_of(valid + 'x,d,r,7" disc\n')).tags == ["a", "b", "c", "d"]


def test_a_cell_of_too_many_lines_is_refused_and_not_split():
    with raising("cell_too_long", "line 2", 500):
        relatum.read_microdata(file_of(table(("a", "b"), ("x", "p,q\n" * 600), ("y", "z"))))


def test_a_basket_may_hold_a_line_break_and_a_title_is_none():
    content = 'Weekly shop\n\nmilk,"rye\nbread"\ntea,jam\n# exported today\n'
    assert read_baskets(file_of(content)).sets == [{"milk", "rye bread"}, {"tea", "jam"}]


@pytest.mark.parametrize(
    "content", ["```\ncat\ndog\n```\n", "sep=,\ncat\ndog\n", "My list of words\n\nword\ncat\ndog\n"]
)
def test_what_surrounds_a_word_list_is_no_word(content):
    assert read_words(file_of(content)) == ["cat", "dog"]


def test_the_encoding_can_be_overruled_and_a_guess_is_shown():
    content = "word1,word2,score\nкошка,собака,8\nмолоко,корова,7\n".encode("cp1251")
    assert says(relatum.read_benchmark(file_of(content)).notes, "encoding_guessed", "1251", "кошка")
    told = relatum.read_benchmark(file_of(content), table_format=TableFormat("latin-1"))
    assert (told.pairs[0].word1, told.notes) == ("êîøêà", ())


def test_the_first_accent_may_come_late():
    content = "a,b,1\n" * 200_000 + "fenêtre,château,2\n"
    assert relatum.read_scores(file_of(content.encode("cp1252"))).pairs[-1].word2 == "château"


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:bz2", "w:xz"])
def test_a_corpus_in_a_tar(mode):
    texts = {"./c/README": "not this", "./c/a.txt": "one two", "./c/b.txt": "two three"}
    corpus = relatum.read_corpus(file_of(tar(texts, mode)))
    assert (corpus.documents, list(corpus.words)) == (2, ["two", "one", "three"])


def test_a_tar_that_is_cut_short_or_unclear_is_refused():
    with raising("damaged_file"):
        relatum.read_benchmark(file_of(tar({"a": "a,b,1\n" * 999}, "w")[:2000]))
    with raising("several_files", 2):
        relatum.read_benchmark(file_of(tar({"a": "a,b,1\n", "b": "a,b,1\n"})))


def test_no_room_to_spill_is_not_blamed_on_memory():
    with raising("cannot_write", "TMPDIR"), scratch_database() as db:
        db.sql.execute("SET memory_limit = '20MB'; SET max_temp_directory_size = '1MB'")
        db.sql.execute("CREATE TABLE t AS SELECT md5(i::VARCHAR) FROM range(9000000) r(i)")


def test_a_workbook_that_excel_would_cut_is_refused(monkeypatch):
    assert workbook._MAX_ROWS == 2**20
    monkeypatch.setattr(workbook, "_MAX_ROWS", 3)
    assert write_rows([["a"]] * 3, file_format="xlsx").startswith(b"PK")
    with raising("too_large_for_excel", 3, "CSV"):
        write_rows([["a"]] * 4, file_format="xlsx")
    with raising("too_large_for_excel", 32_767):
        write_rows([["a" * 32_768]], file_format="xlsx")

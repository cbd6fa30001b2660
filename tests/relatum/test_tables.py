import bz2
import csv
import gzip
import io
import random
import unicodedata
import zipfile
from xml.etree import ElementTree

import pytest
from openpyxl import load_workbook

from relatum import InputError, TableFormat, read_benchmark
from relatum.files.input_file import InputFile
from relatum.files.lists import read_names, split_list
from relatum.files.pairs import read_pairs
from relatum.files.write import write_rows, write_table
from relatum.publishing.charts.chart import Chart
from tests.data import real
from tests.messages import raising, says

CLEAN = "word1,word2,score\ncafé,new york,7.5\n007,null,1\n#hashtag,c++,0\n-ism,1.10,3\n"
EXPECTED = [
    ("café", "new york", 7.5),
    ("007", "null", 1),
    ("#hashtag", "c++", 0),
    ("-ism", "1.10", 3),
]


def file(content):
    return InputFile.from_bytes("in.csv", content.encode() if isinstance(content, str) else content)


def read(content, **options):
    benchmark = read_benchmark(file(content), **options)
    return [(*pair, score) for pair, score in zip(benchmark.pairs, benchmark.scores, strict=True)]


def zipped(**members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "colons": CLEAN.replace(",", "::"),
    "decimal comma": CLEAN.replace(",", ";").replace("7.5", "7,5"),
    "decimal comma, no header": CLEAN.replace(",", ";").replace("7.5", "7,5").partition("\n")[2],
    "spaces after commas": CLEAN.replace(",", ", "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "bare cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "no header": CLEAN.partition("\n")[2],
    "title rows": "My study, 2015\nsecond line\n\n" + CLEAN,
    "comments": "# a remark, with, commas\n" + CLEAN.replace("007", "# another\n007"),
    "commented header": "# " + CLEAN,
    "other names": CLEAN.replace("word1,word2,score", "Term 1,Term 2,Human (mean)"),
    "unknown names": CLEAN.replace("word1,word2,score", "x,y,z"),
    "joined files": CLEAN.replace("007", "word1,word2,score\n007"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "gz": gzip.compress(CLEAN.encode()),
    "bz2": bz2.compress(CLEAN.encode()),
    "zip": zipped(a=CLEAN),
    "xlsx": write_table(("word1", "word2", "score"), EXPECTED, file_format="xlsx"),
}


@pytest.mark.parametrize("form", FORMS)
def test_an_ordinary_file_reads_like_a_clean_one(form):
    assert read(FORMS[form]) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", ("empty_file", "in.csv")),
        ("word1,word2,score\n", ("only_a_header", "line 1")),
        (b"\x89PNG\r\n\x1a\n\0\0", ("not_text", "PNG")),
        (b"a,b,1\nc,\0d,2\n", ("binary_data", "line 2")),
        (gzip.compress(CLEAN.encode())[:-12], ("damaged_file",)),
        (zipped(a=CLEAN, b=CLEAN), ("several_files", 2)),
        ("just some words\n".replace(" ", ""), ("too_few_cells", "line 1", 3)),
        (CLEAN + "a,b,high\n", ("bad_number", "line 6", "“high”")),
        (CLEAN + "a,b,nan\n", ("bad_number", "line 6", "“nan”")),
        (CLEAN + "a,b,\n", ("no_number", "line 6")),
        (CLEAN + "a,b\n", ("wrong_cell_count", "line 6", 2, 3)),
        (CLEAN + "a,b,7,5\n", ("wrong_cell_count", "line 6", 4, 3)),
        (CLEAN + "a,,1\n", ("bad_word", "line 6", "“word2”", "empty")),
        (
            (CLEAN + "é,é,1\n" * 400).encode() + b"\xe9,b,1\n",
            ("bad_character", "line 406", "utf-8"),
        ),
        ("a,b,1,2\nc,d,3,4\n", ("unclear_score_column",)),
    ],
)
def test_a_refusal_names_the_line_and_cause(content, message):
    with raising(*message):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with raising("cannot_open", "gone.csv", "no such file"):
        read_benchmark(tmp_path / "gone.csv")


def test_the_user_settles_what_is_ambiguous():
    assert read("a,b,1,2\nc,d,3,4\n", score_column="4") == [("a", "b", 2), ("c", "d", 4)]
    told = TableFormat(encoding="windows-1250")
    assert read("żółć,b,1\n".encode("cp1250"), table_format=told) == [("żółć", "b", 1)]


@pytest.mark.parametrize("separator", ",\t")
def test_a_stray_quote_swallows_no_rows(separator):
    rows = [('"weird', "al", 1), ('12" single', "vinyl", 2), ("tape", '7"', 3), ("a", "b", 4)]
    assert read("".join(separator.join(map(str, row)) + "\n" for row in rows)) == rows


def test_a_quoted_cell_may_span_lines_and_later_lines_keep_their_numbers():
    content = 'word1,note,word2,score\na,"one\ntwo, ""three""",b,1\nc,,d,2\n'
    assert read(content) == [("a", "b", 1), ("c", "d", 2)]
    with pytest.raises(InputError, match="line 5"):
        read(content + "e,,f,x\n")


@pytest.mark.parametrize("seed", range(40))
def test_whatever_the_csv_module_writes_reads_back(seed):
    rng = random.Random(seed)
    pieces = ["a", "é", "日本", ",", ";", "|", '"', "'", "1.10", "x y", "=", "\\", "NA"]
    rows = [
        (*("".join(rng.choices(pieces, k=rng.randint(1, 4))) for _ in "12"), rng.randint(0, 40) / 4)
        for _ in range(rng.randint(1, 30))
    ]
    out = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(out, delimiter=rng.choice(",;\t|"), quoting=quoting)
    writer.writerows([("word1", "word2", "score"), *rows])
    assert read(out.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))) == rows


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "pairs", "first"),
    [
        ("EN-RG-65.txt", 65, ("gem", "jewel", 3.94)),
        ("ws353-combined.csv", 353, ("love", "sex", 6.77)),
        ("Mtruk.csv", 287, ("episcopal", "russia", 2.75)),
        ("SimLex-999.txt", 999, ("old", "new", 1.58)),
        ("MEN_dataset_lemma_form_full", 3000, ("sun", "sunlight", 50)),
        ("Hliaoutakis2005_mesh.csv", 36, ("Anemia", "Appendicitis", 0.031)),
    ],
)
def test_published_benchmarks_load_as_written(name, pairs, first):
    rows = read(real(f"benchmarks/{name}").read_bytes())
    assert (len(rows), rows[0]) == (pairs, first)


def test_pairs_to_rate_lose_self_repeated_and_mirrored_ones():
    listed = read_pairs(file("cat,dog\ncat,cat\ndog,cat\nnew york,city\n"))
    assert listed.pairs == [("cat", "dog"), ("new york", "city")]
    assert "line 2" in listed.notes[0]
    assert says(listed.notes[1], "repeated_pair", "line 3", "line 1")


@pytest.mark.parametrize(
    "content", ["bot 1\n007\n", "user\nbot 1\n007\n", "bot 1,007", "reason,user\nx,bot 1\ny,007\n"]
)
def test_a_list_of_users(content):
    assert read_names(file(content)) == ["bot 1", "007"]


def test_pasted_lists():
    assert split_list("rock, new wave;rock\tpop") == ["rock", "new wave", "pop"]
    assert split_list("earth, wind\r\n\r\n fire ") == ["earth, wind", "fire"]


def test_a_workbook_stores_formulas_as_text():
    words = ["=1+1", "+a", "-ism", "@b", "007"]
    sheet = load_workbook(io.BytesIO(write_table(words, [], file_format="xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet[1]] == [(word, "s") for word in words]


def test_pasted_addresses_are_split_and_names_are_not():
    pasted = "Doe, Jane\na@example.org, b@example.org;\nc@example.org,\nann\tbob"
    assert split_list(pasted) == ["Doe, Jane", *(f"{x}@example.org" for x in "abc"), "ann", "bob"]


@pytest.mark.parametrize("file_format", ["csv", "tsv"])
def test_free_text_starts_no_formula_however_a_spreadsheet_splits_it(file_format):
    rng = random.Random(0)
    cells = ["".join(rng.choices('=+-@;,"a \t\n', k=rng.randint(1, 6))) for _ in range(3000)]
    rows = [["=1+1", "fine;=1+1;"], *zip(cells[::2], cells[1::2], strict=True)]
    text = write_rows(rows, file_format=file_format, free_text=True).decode()
    own = "," if file_format == "csv" else "\t"
    for separator in {own, ",", ";"}:
        read = [cell for row in csv.reader(text.splitlines(), delimiter=separator) for cell in row]
        assert [cell for cell in read if cell.startswith(("=", "+", "-", "@"))] == []
    assert write_rows([["-1.5", "+3"]], file_format="csv", free_text=True) == b"-1.5,+3\n"
    assert write_rows([["=1+1", "a;=b"]], file_format="csv") == b"=1+1,a;=b\n"


def test_a_character_that_xml_forbids_breaks_no_chart_or_workbook():
    chart = Chart(["name"], [], lambda axes: axes.set_title("a\uffffb\x01"))
    assert ElementTree.fromstring(chart.render("svg")).tag.endswith("svg")
    book = load_workbook(io.BytesIO(write_rows([["a\uffffb\x01"]], file_format="xlsx")))
    assert book.active["A1"].value.startswith("a")

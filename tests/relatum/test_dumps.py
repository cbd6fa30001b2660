"""Folksonomies in the layouts that they are published in."""

import io
import json
import random
import zipfile
from dataclasses import astuple

import duckdb
import pytest

from relatum import Columns, Filters, TableFormat, read_folksonomy
from relatum.files import database, text
from relatum.sources.folksonomy import numbering, rows
from tests.data import file_of, real
from tests.messages import raising, says

A, B, C = ("abc"[at] * 32 for at in range(3))
POSTS = [("1", "10", ["café", "c++"]), ("2", "10", ["café", "007"]), ("2", "20", ["c++"])]
HASHES = {"10": A, "20": B}


def lines(template, header="", join=None):
    """One line for each assignment or, given what joins tags, for each post."""
    posts = [(u, r, t) for u, r, tags in POSTS for t in ([join(tags)] if join else tags)]
    return header + "".join(template.format(u=u, r=r, t=t, h=HASHES[r]) + "\n" for u, r, t in posts)


def angled(tags):
    return "".join(f"<{tag}>" for tag in tags)


RECORDS = [{"user": int(u), "item": r, "tags": tags} for u, r, tags in POSTS]
STACK = "Id,PostTypeId,OwnerUserId,Tags\n9,2,5,\n8,1,,<x>\n"
FORMS = {
    "bibsonomy": lines("{u}\t{t}\t{r}\t1\t2008-01-02 03:04:05"),
    "delicious": lines(
        '{h}\t{u}\thttp://x/?a="{r}\t1200000000\t{t}', f"{C}\t3\tx\t1200000000\n", "\t".join
    ),
    "citeulike": lines("{r}|{u}|2004-11-04 02:25:05.373798+00|{t}"),
    "movielens": lines("{u},{r},{t},1445714994", "userId,movieId,tag,timestamp\n"),
    "movielens-10m": lines("{u}::{r}::{t}::1215184630"),
    "stack exchange": lines("{r},1,{u},{t}", STACK, angled),
    "stack exchange, pipes": lines("{r},1,{u},|{t}|", STACK.replace("<x>", "|x|"), "|".join),
    "stack exchange, commas": lines('{r},1,{u},"{t}"', STACK, ",".join),
    "semicolons in a cell": lines("{u},{r},{t}", "user,url,keywords\n", "; ".join),
    "pandas": lines('0,{u},{r},"{t}"', ",user,item,tags\n", repr),
    "numpy": lines("{u},{r},{t}", "user,item,tags\n", lambda tags: repr(tags).replace(",", "")),
    "all quoted": lines('"{u}","{t}","{r}"', '"user","tag","resource"\n'),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json": json.dumps(RECORDS, indent=1),
    "xml": lines(
        "<post user='{u}'><url>{r}</url><tags><tag>{t}</tag></tags></post>",
        "<posts>\n",
        "</tag><tag>".join,
    )
    + "</posts>",
}


def contents(folksonomy):
    matrices = (folksonomy.by_tag, folksonomy.by_user, folksonomy.by_resource)
    products = [(matrix @ matrix.T).toarray().tolist() for matrix in matrices]
    return folksonomy.tags, folksonomy.report.raw, folksonomy.report.filtered, products


@pytest.fixture(scope="module")
def expected():
    found = contents(read_folksonomy(file_of(lines("{u},{t},{r}", "user,tag,resource\n"))))
    assert (found[0], astuple(found[1])) == (["c++", "café", "007"], (2, 3, 2, 5))
    return found


@pytest.mark.parametrize("form", FORMS)
def test_every_layout_gives_the_same_folksonomy(form, expected):
    assert contents(read_folksonomy(file_of(FORMS[form]))) == expected


def test_parquet_under_a_name_that_is_a_pattern(tmp_path, expected):
    (tmp_path / "in.jsonl").write_text(FORMS["json lines"])
    duckdb.sql(f"COPY (FROM '{tmp_path}/in.jsonl') TO '{tmp_path}/out.parquet'")
    path = (tmp_path / "out.parquet").rename(tmp_path / "it's [a]*")
    assert contents(read_folksonomy(path)) == expected
    assert contents(read_folksonomy(file_of(path.read_bytes()))) == expected
    with raising("damaged_parquet"):
        read_folksonomy(file_of(path.read_bytes()[:-9]))


def test_tags_parted_by_spaces_are_asked_about(expected):
    file = file_of(lines("{u},{r},{t}", "user,item,tags\n", " ".join))
    with raising("unclear_tag_separator", "--tag-separator space"):
        read_folksonomy(file)
    assert contents(read_folksonomy(file, columns=Columns(tag_separator="space"))) == expected
    assert "café c++" in read_folksonomy(file, columns=Columns(tag_separator="none")).tags


def test_bibsonomy_with_its_escapes_and_tables(tmp_path):
    posts = [(1, r"a\\b", 11, 1), (2, '"web', 12, 1), (1, "x", 13, 2), (2, "x", 14, 2)]
    posts += [(3, "two\\\nlines", 11, 1), (3, r"\N", 11, 1), (3, "lost", 99, 1)]
    tas = "".join(
        f"{u}\t{t}\t{c}\t{k}\t2008-01-02 03:04:05\n" for u, t, c, k in posts[:4] * 3 + posts
    )
    (tmp_path / "tas").write_text(tas)
    assert says(
        read_folksonomy(file_of(tas.split("\n3\t")[0])).report.notes[-1],
        "unshared_resources",
        "bookmark",
        "bibtex",
    )
    (tmp_path / "bookmark").write_text(
        f"11\t{A}\tu\tone\r\\\n12\t{C}\t\\N\n12\t{A}\tu\t\t\n".replace(f"12\t{C}", f"12\\\t{C}")
    )
    (tmp_path / "bibtex").write_text(
        f"13\tj\\\tk\t\\N\t{A}\t{B}\t{C}\tx\n14\t\t\t{C}\t{B}\t{A}\tx\n"
    )
    folksonomy = read_folksonomy(tmp_path / "tas")
    assert (folksonomy.tags, astuple(folksonomy.report.raw)) == (
        ["x", '"web', "a\\b"],
        (2, 3, 2, 4),
    )
    lines, reasons = zip(*folksonomy.report.skipped_examples, strict=True)
    assert lines == (17, 19, 20)
    assert says(reasons[2], "unknown_resource", "“99”")


def test_a_movielens_tag_may_hold_colons():
    content = "1::2::a::b::1215184630\n1::2::see:::1215184630\n"
    assert read_folksonomy(file_of(content)).tags == ["a::b", "see:"]


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("lastfm/user_taggedartists.dat", (1892, 9749, 12523, 186479)),
        ("lastfm", (1892, 9749, 12523, 186479)),
        ("movielens-small", (58, 1475, 1572, 3683)),
        ("stackexchange/beer-Posts.xml", (325, 155, 659, 1214)),
        ("stackexchange/opendata-Posts.csv", (2325, 281, 3678, 8702)),
    ],
)
def test_real_files_and_their_zips(name, sizes):
    file = real(f"folksonomies/{name}")
    if file.is_dir():
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr("dump/ratings.csv", "userId,movieId,rating")
            for path in file.iterdir():
                archive.write(path, f"dump/{path.name}")
        file = file_of(packed.getvalue())
    assert astuple(read_folksonomy(file).report.raw) == sizes


def test_broken_bytes_cost_their_row_alone():
    content = (
        "user,tag,resource,note\nu,é,1,\nu,è,1,\nu,ü,1,\nu,a,1,".encode() + b"\xff\nu,\xff,1,\n"
    )
    report = read_folksonomy(file_of(content), table_format=TableFormat("utf-8")).report
    assert report.raw.tags == 4
    ((line, why),) = report.skipped_examples
    assert line == 6 and says(why, "bad_character", "utf-8")


def test_a_post_with_5000_tags_is_bounded_and_reported():
    content = "user,tag,resource\nu,t1,a\nu,t2,a\n" + "".join(f"bot,t{n},b\n" for n in range(5000))
    folksonomy = read_folksonomy(file_of(content))
    assert (folksonomy.by_tag.nnz, folksonomy.report.long_posts) == (2, 1)
    assert folksonomy.uses.sum() == 5002
    assert says(folksonomy.report.notes[0], "long_posts", 1, 5000)
    assert read_folksonomy(file_of(content), filters=Filters(top=3)).by_tag.nnz == 6


CELLS = ["a", "B", "é", "e\u0301", "É", "x y", "日本", "İ", "1.10", "#a", "a\\", "tag", "'"] * 6
CELLS += ["", " a", "a\xa0", "\u3000a", '"a"', '" a"', '"a,b"', '"a', 'a"', '""', '"a""b"', "a\x7f"]
CELLS += ["# a", "x" * 201, "é" * 150, "a\tb", "a,b", "a;b", "a||b", '"a\nb"', "a\u2028b", " ", "|"]


@pytest.mark.parametrize("seed", range(24))
def test_the_fast_way_equals_the_careful_one(seed, monkeypatch):
    rng = random.Random(seed)
    separator, header = rng.choice("\t,;|"), ["user", "tag", "resource", "note"]
    columns = Columns(tag_separator=rng.choice(["none", "none", "space", "pipe"]))
    cells = CELLS if seed % 2 else [cell for cell in CELLS if cell.count('"') % 2 == 0]
    table = [header, *(rng.choices(cells, k=rng.choice([4] * 20 + [0, 3, 5])) for _ in range(300))]
    table.insert(100, header)
    if seed % 6 in (4, 5):
        separator, columns = "\t", Columns(layout=["delicious", "bibsonomy"][seed % 2])
        table = [[*row, *rng.choices(cells, k=seed % 2 or rng.randrange(4))] for row in table]
    file = file_of("".join(separator.join(row) + "\n" for row in table))

    def read():
        skipped = []
        found = read_folksonomy(file, columns=columns, on_skip=lambda *row: skipped.append(row))
        return contents(found), skipped

    with monkeypatch.context() as careful:
        careful.setattr(rows, "has_plain_lines", lambda table: False)
        expected = read()
    monkeypatch.setattr(rows, "has_plain_lines", lambda table: True)
    monkeypatch.setattr(text, "_BLOCK", rng.choice([300, 1 << 20]))
    monkeypatch.setattr(database, "_BYTES_AT_ONCE", 2000)
    monkeypatch.setattr(numbering, "ROWS_IN_A_SLICE", 50)
    assert read() == expected

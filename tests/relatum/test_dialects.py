"""Tables in random dialects read back as they were written, and so does every export."""

import bz2
import csv
import gzip
import io
import json
import lzma
import random
import unicodedata
from collections import Counter

import duckdb
import numpy as np
import pytest

import relatum
from relatum import Benchmark, WordPair
from relatum.files.input_file import write_zip
from relatum.files.pairs import read_pairs
from relatum.files.write import write_table
from relatum.judgments.benchmarks.write import write_for_gensim
from tests.data import file_of

WORDS = ["007", "1.10", "2008", "null", "NA", "none", "#hashtag", "c++", "new york", "-ism", "café"]
WORDS += ['12" single', "a,b", "x;y", "p|q", "it's", "=sum", "@home", "back\\slash", "rock", "jazz"]
PACKS = [bytes, bytes, gzip.compress, bz2.compress, lzma.compress, lambda x: write_zip({"a/b": x})]


def in_some_dialect(rng, header, rows, folder):
    order = rng.sample(range(len(header)), len(header))
    header, *rows = ([row[at] for at in order] for row in (header, *rows))
    form = rng.choice(["text"] * 6 + ["xlsx", "json", "parquet"])
    if form == "xlsx":
        return write_table(header, rows, file_format="xlsx")
    records = "".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows)
    if form == "json":
        return rng.choice(PACKS)(records.encode())
    if form == "parquet":
        (folder / "a.jsonl").write_text(records)
        duckdb.sql(f"COPY (FROM '{folder}/a.jsonl') TO '{folder}/a.parquet'")
        return (folder / "a.parquet").read_bytes()
    separator, out = rng.choice(",;\t| "), io.StringIO()
    if separator == ";" and rng.random() < 0.5:
        rows = [
            [str(x).replace(".", ",") if isinstance(x, float) else x for x in row] for row in rows
        ]
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
    end = rng.choice(["", separator]) + rng.choice(["\n", "\n\n"])
    out.write(rng.choice(["", "", "# Made by a program\n", "Results\n\n"]))
    csv.writer(out, delimiter=separator, quoting=quoting, lineterminator=end).writerows(
        [header, *rows]
    )
    text = out.getvalue().replace("\n", rng.choice(["\n", "\r\n", "\r"]))
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
    text = unicodedata.normalize(
        "NFC" if encoding == "cp1252" else rng.choice(["NFC", "NFD"]), text
    )
    return rng.choice(PACKS)(text.encode(encoding))


@pytest.mark.parametrize("seed", range(80))
def test_benchmarks_pairs_and_ratings(seed, tmp_path):
    rng = random.Random(seed)
    pairs = list({WordPair(*rng.sample(WORDS, 2)).key: 0 for _ in range(rng.randint(1, 30))})
    rows = [(*pair, rng.randint(0, 40) / 4) for pair in pairs]
    names = rng.choice([("word1", "word2"), ("Word 1", "Word 2"), ("term1", "term2")])
    file = file_of(in_some_dialect(rng, (*names, "score"), rows, tmp_path))
    benchmark = relatum.read_benchmark(file)
    assert [(*p, s) for p, s in zip(benchmark.pairs, benchmark.scores, strict=True)] == rows
    assert read_pairs(file).pairs == pairs

    long = [(who, *row) for row in rows for who in ("007", "NA")]
    file = file_of(in_some_dialect(rng, ("Rater ID", *names, "rating"), long, tmp_path))
    ratings = relatum.read_ratings(file)
    assert (ratings.pairs, ratings.raters) == (pairs, ["007", "NA"])
    assert ratings.value.tolist() == [row[-1] for row in long]


@pytest.mark.parametrize("seed", range(40))
def test_folksonomies(seed, tmp_path):
    rng = random.Random(seed)
    rows = [tuple(rng.choices(WORDS, k=3)) for _ in range(rng.randint(10, 60))]
    header = rng.choice(
        [("user", "tag", "url"), ("userId", "tag", "movieId"), ("User ID", "Tag", "item")]
    )
    folksonomy = relatum.read_folksonomy(file_of(in_some_dialect(rng, header, rows, tmp_path)))
    uses = Counter(tag.lower() for _, tag, _ in set(rows))
    assert dict(zip(folksonomy.tags, folksonomy.uses, strict=True)) == uses
    sizes = folksonomy.report.raw
    assert (sizes.users, sizes.resources) == tuple(len({row[at] for row in rows}) for at in (0, 2))


@pytest.mark.parametrize("file_format", ["csv", "tsv", "xlsx", "gensim"])
def test_awkward_words_survive_an_export(file_format):
    words = [*WORDS, '"quoted"', '"', "#", "# a", "##b", "<?xml", '{"a":1}', "word1"]
    pairs = [WordPair(a, b) for a in words for b in words if a != b]
    if file_format == "gensim":
        content = write_for_gensim(Benchmark(pairs, np.ones(len(pairs))))
    else:
        content = write_table(
            ("word1", "word2", "score"), [(*p, 1) for p in pairs], file_format=file_format
        )
    assert [p.key for p in relatum.read_benchmark(file_of(content)).pairs] == [p.key for p in pairs]

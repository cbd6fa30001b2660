"""Tables, the methods text and citations, as pdfLaTeX and BibTeX read them."""

import csv
import io
import random
import string
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import relatum
from relatum.evaluation.compare import comparison_table, outcomes
from relatum.files.latex import as_latex, stand_ins
from relatum.files.results import ResultTable
from relatum.measures.given_scores import GivenScores
from relatum.publishing.bundle.citation import citation
from tests.bundles import CREDITS, compiled, made_up, tex, unpacked

ODD = ["α-cosine", "猫 кот 🙂", r"\input{none} 50% a_b", "[x]*", "}{ $&#^~", 'Ðǫ «ż» "q"']


@pytest.mark.parametrize("size", [9, 200])
def test_a_comparison_has_the_intervals_of_evaluate_and_of_scipy(size):
    made = made_up(size)
    benchmark, scores = made.benchmark, made.baselines[1].scores
    measure = GivenScores(benchmark.pairs, scores)
    table = comparison_table({"m": outcomes(measure, [benchmark], with_intervals=True)}, ["B"])
    latex = table.render("tex").decode()
    if size < 10:
        assert "interval" not in latex and "scriptsize" not in latex
        return
    low, high = relatum.evaluate(measure, benchmark).spearman_ci
    assert f"[{low:.3f}, {high:.3f}]" in latex and "95% " in latex.replace("\\", "")
    theirs = stats.bootstrap(
        (scores, benchmark.scores),
        lambda a, b, axis: stats.pearsonr(*stats.rankdata([a, b], axis=-1), axis=-1).statistic,
        paired=True,
        method="percentile",
        n_resamples=2000,
        random_state=np.random.default_rng(1),
    )
    assert (low, high) == pytest.approx(theirs.confidence_interval, abs=0.01)


@pytest.mark.full
@pytest.mark.parametrize("preamble", ["", r"\usepackage[T1]{fontenc}"])
def test_a_table_prints_its_names_and_intervals(tmp_path, preamble):
    rows, intervals = [[name, -0.25] for name in ODD], [[(-0.5, 0.125)]] * len(ODD)
    table = ResultTable("t", "R&D 犬", ["Measure", "β"], rows, intervals=intervals)
    body = r"\listoftables " + table.render("tex").decode()
    compiled(tmp_path, body, preamble)
    shown = compiled(tmp_path, body, preamble)  # Now with the list.
    assert shown.count("0.500,0.125]") == len(ODD)
    for text in ("\x0b-cosine", "[U+732B]", "[U+1F642]", "[U+72AC]", "input", "50%a", "[x]*"):
        assert text in shown  # Alpha is number 11 in its font.


@pytest.mark.full
def test_every_character_compiles_and_none_becomes_a_command(tmp_path):
    rng = random.Random(0)
    every = "".join(map(chr, [*range(0x3100), *range(0xFB00, 0xFB10), 0xD800, 0xFEFF, 0x10FFFF]))
    texts = [every[at : at + 40] for at in range(0, len(every), 40)]
    texts += ["".join(rng.choices(string.punctuation + "aα \n", k=12)) for _ in range(200)]
    lines = [rf"\hbox{{{as_latex(text)}}}\par" for text in texts]
    shown = compiled(tmp_path, "\n".join([*stand_ins("".join(lines)), *lines, "THEEND"]))
    assert "THEEND" in shown and "[U+3042]" in shown
    rows = [[text, text] for text in texts[-200:]]
    compiled(tmp_path, ResultTable("t", texts[-1], texts[-2:], rows).render("tex").decode())


@pytest.mark.full
def test_signs_do_not_fuse(tmp_path):
    assert compiled(tmp_path, as_latex("a--b---c''d,,e")).startswith("a--b---c''d,,e")


@pytest.mark.full
def test_a_paper_with_a_bundles_table_methods_and_citation_compiles(tmp_path):
    authors = ["Jörg Müller", "王小明", "R&D And Sons", "Wałęsa, Lech", "Nguyễn Văn Ân"]
    credits = replace(CREDITS, title="α & 猫: 100% {x", authors=authors)
    folder = unpacked(made_up(names=ODD, credits=credits), tmp_path)
    body = (
        r"\input{methods.tex}\input{leaderboard.tex}"
        r"\nocite{*}\bibliographystyle{abbrv}\bibliography{CITATION}"
    )
    compiled(folder, body)
    assert "Warning" not in tex(folder, "bibtex", "paper")
    shown = compiled(folder, body)
    (best, *_) = csv.DictReader(io.StringIO((folder / "leaderboard.csv").read_text()))
    interval = "[{:.3f},{:.3f}]".format(
        *(float(best[f"spearman_all_{x}"]) for x in ("low", "high"))
    )
    for text in (interval, "(95%in", "R&DAndSons", "[U+738B][U+5C0F][U+660E]", "100%", "L.Wa"):
        assert text in shown


# A style that writes each author's given and family names, as BibTeX divides them.
STYLE = """
ENTRY {author} {} {} INTEGERS {at}
FUNCTION {misc} { #0 'at := { at author num.names$ < }
  { at #1 + 'at := author at "{ff{ }}|{vv{ } }{ll{ }}" format.name$ write$ newline$ } while$ }
READ ITERATE {call.type$}
"""
NAMES = {
    "Ada Lovelace": "Ada|Lovelace",
    "Beethoven, Ludwig": "Ludwig|Beethoven",
    "Sandy Anderson": "Sandy|Anderson",
    "Émile Zola": r"{\'{E}}mile|Zola",
    "Metin And": "|{Metin And}",
    "And, Metin": "|{And, Metin}",
    "Research And Development": "|{Research And Development}",
    "B AND\tC": "|{B AND C}",
    "B\N{NO-BREAK SPACE}aNd\N{EM SPACE}C": "|{B aNd C}",
    "and": "|{and}",
    "others": "|{others}",
    "Dept. A, Univ. B, Town, Land": "|{Dept. A, Univ. B, Town, Land}",
    "Smith,": "|{Smith,}",
    "-": "|{-}",
    "a}": r"|{a\textbraceright{}}",
    "Иван Петров": "|{Иван Петров}",
}


def authors_in_bibtex(folder, names):
    entry = citation(replace(CREDITS, authors=names), year=2026, version=1, content_hash="0")
    (folder / "a.bib").write_text(entry)
    (folder / "a.bst").write_text(STYLE)
    (folder / "a.aux").write_text("\\citation{*}\n\\bibstyle{a}\n\\bibdata{a}\n")
    assert "Warning" not in tex(folder, "bibtex", "a")
    return (folder / "a.bbl").read_text().replace("\n  ", " ").splitlines()


@pytest.mark.full
def test_each_author_stays_one_author_in_bibtex(tmp_path):
    assert authors_in_bibtex(tmp_path, list(NAMES)) == list(NAMES.values())
    rng = random.Random(0)
    parts = ["and", "And", "AND", "others", "Ab", "de", "é", "ß", "猫", *" \t,,~-{}\\\"@%.'"]
    names = ["".join(rng.choices(parts, k=rng.randint(1, 6))).strip() for _ in range(500)]
    names = list(filter(None, names))
    assert len(authors_in_bibtex(tmp_path, names)) == len(names)

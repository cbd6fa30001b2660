from pathlib import Path

import pytest
from scipy import stats

from relatum.judgments.files import write_judgments
from relatum.judgments.kinds import KINDS
from relatum_site.cli import main
from tests.messages import raising
from tests.relatum.test_contrast import PAIRS, TRUTH, choices, crowd, moved


@pytest.fixture
def files(write):
    made = {
        "crowd.csv": ("rating", crowd(1)),
        "experts.csv": ("rating", crowd(2, moved(12))),
        "german.csv": ("rating", crowd(3, pairs=[(f"x{n}", f"y{n}") for n in range(60)])),
        "chosen.csv": ("comparison", choices(KINDS["comparison"], 4)),
    }
    for name, (kind, judgments) in made.items():
        write(name, write_judgments(KINDS[kind], judgments, file_format="csv"))
    rows = zip(PAIRS, TRUTH, moved(12), strict=True)
    write(
        "m.csv",
        "word1,word2,usual,moved\n" + "".join(f"{a},{b},{x},{y}\n" for (a, b), x, y in rows),
    )


def test_two_files_with_measures(run, files, capsys):
    measures = ("--scores", "m.csv:usual", "--scores", "m.csv:moved", "--missing", "none")
    found = run("contrast", "crowd.csv", "experts.csv", *measures, "--chart", "both.svg")
    expected = stats.spearmanr(crowd(1).means, crowd(2, moved(12)).means)[0]
    assert found["spearman"] == pytest.approx(expected) and found["differs"]
    assert [found["verdicts"][side]["best"] for side in ("first", "second")] == [*measures[1:4:2]]
    assert Path("both.svg").read_text().startswith("<?xml")
    main(["contrast", "crowd.csv", "experts.csv", *measures])
    printed = " ".join(capsys.readouterr().out.split())
    assert printed.startswith(found["sentence"]) and found["verdicts"]["sentence"] in printed
    assert "{word1} / {word2}".format(**found["pairs"][0]) in printed


def test_choices_scores_and_another_language(run, files):
    assert run("contrast", "crowd.csv", "chosen.csv")["differs"] is False
    assert run("contrast", "m.csv:usual", "m.csv:moved")["ceiling"] is None
    ordered = run(
        "contrast", "crowd.csv", "german.csv", "--match", "order", "--scores", "m.csv:usual"
    )
    assert ordered["differs"] is False and ordered["verdicts"]["second"]["best"] is None
    with raising("too_few_shared", "crowd", "german", "--match order"):
        run("contrast", "crowd.csv", "german.csv")
    with raising("would_overwrite"):
        run("contrast", "crowd.csv", "experts.csv", "--chart", "experts.csv")

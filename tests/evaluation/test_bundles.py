import csv
import hashlib
import io
import json
import re
import subprocess
import sys
import time
import zipfile

import pytest
import yaml
from django.utils import timezone
from gensim.models import KeyedVectors

import relatum
from annotate.actions import outcomes
from annotate.actions.imports import import_ratings
from evaluation.models import Bundle
from relatum.files.input_file import InputFile
from tests.data import real
from tests.study import RATED, Person, add_source, finished_campaign, open_campaign, sweep

TITLE = 'Pets & "cars": <b>50%</b> {x'


@pytest.fixture
def benchmark(team, source):
    return finished_campaign(team.project, reward="0.90").benchmarks.get()


def unpack(client, address, folder):
    response = client.get(address)
    assert response.status_code == 200
    zipfile.ZipFile(io.BytesIO(response.content)).extractall(folder)
    return next(folder.iterdir())


# In a process of its own, since importing it takes over the logging.
READ = """
import json, sys, mlcroissant
dataset = mlcroissant.Dataset(sys.argv[1])
assert not dataset.metadata.issues.warnings, dataset.metadata.issues.report()
found = {part.name: list(dataset.records(part.name)) for part in dataset.metadata.record_sets}
print(json.dumps(found, default=bytes.decode))
"""


def records(folder):
    done = subprocess.run(
        [sys.executable, "-c", READ, folder / "croissant.json"], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def test_gensim_and_mlcroissant_read_a_bundle_of_real_ratings(team, glove, tmp_path):
    file = InputFile.of(real("ratings/ws353-set2.csv"))
    benchmark = import_ratings(project=team.project, file=file)[0].benchmarks.get()
    folder = unpack(team.client("viewer"), f"/benchmarks/{benchmark.id}/bundle.zip", tmp_path)

    lines = real("vectors/glove50_4k.txt").read_text().splitlines()[1:]
    theirs = KeyedVectors(50)
    theirs.add_vectors(
        [x.split()[0] for x in lines], [list(map(float, x.split()[1:])) for x in lines]
    )
    _, spearman, unknown = theirs.evaluate_word_pairs(str(folder / "benchmark.tsv"))
    measure = relatum.make_measure("vector-cosine", glove)
    for name in ("benchmark.tsv", "scores.csv", "scores.xlsx"):
        ours = relatum.evaluate(measure, relatum.read_benchmark(folder / name))
        assert ours.spearman.value == pytest.approx(spearman.statistic, abs=1e-6)
        assert ours.pairs_scored == round(200 * (1 - unknown / 100)) > 50

    scores, ratings = records(folder).values()
    assert [row["scores/score"] for row in scores] == pytest.approx(
        [p.mean for p in benchmark.pairs.all()]
    )
    assert len(ratings) == 3200
    assert relatum.agreement(
        relatum.read_ratings(folder / "ratings.csv")
    ).alpha_interval.value == pytest.approx(0.4729, abs=1e-4)
    methods = (folder / "methods.txt").read_text()
    for fact in (
        "gathered elsewhere",
        "3,200 ratings by 16 raters, 16 for each",
        "(interval) was 0.47",
    ):
        assert fact in methods


def test_a_bundle_is_whole_private_and_always_the_same(team, benchmark, tmp_path):
    fields = {"title": TITLE, "authors": "A One\nB and C", "licence": "cc-by-4.0"}
    assert (
        team.api("owner")
        .request("patch", f"benchmarks/{benchmark.id}/publication/", **fields)
        .status_code
        == 200
    )
    client, address = team.client("viewer"), f"/benchmarks/{benchmark.id}/bundle.zip"
    folder, first = unpack(client, address, tmp_path), client.get(address).content
    sums = dict(line.split("  ")[::-1] for line in (folder / "SHA256SUMS").read_text().splitlines())
    files = {path.name: path.read_bytes() for path in folder.iterdir() if path.name != "SHA256SUMS"}
    assert sums == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert not any(b"person-" in content for content in files.values())
    assert files["ratings.csv"].startswith(b"rater,word1,word2,rating\n")
    assert b"Any connection counts" in files["instructions.txt"]
    row = next(csv.DictReader(io.StringIO(files["scores.csv"].decode())))
    assert float(row["low"]) < float(row["score"]) == pytest.approx(8 + 2 / 3)

    _, front, text = files["README.md"].decode().split("---\n", 2)
    card = yaml.safe_load(front)
    assert (card["pretty_name"], card["license"]) == (TITLE, "cc-by-4.0")
    assert r"\<b\>50%" in text
    entry = files["CITATION.bib"].decode()
    assert "author = {A One and {B and C}}" in entry
    assert entry.count("{") == entry.count("}")
    assert len(records(folder)["ratings"]) == 21

    Bundle.objects.all().delete()
    time.sleep(2)  # The times in a zip go in steps of two seconds.
    assert client.get(address).content == first


def test_the_methods_paragraph_has_the_real_numbers(team, tmp_path):
    settings = {"attention_checks": 1, "failure_threshold": 1, "reward": "0.90", "currency": "USD"}
    campaign = open_campaign(team.project, list(RATED), ratings_per_pair=2, **settings)
    Person(campaign, "careless").complete(misses=1)
    outcomes.withdraw(rater=Person(campaign, "gone").rater, now=timezone.now())
    for who in "ab":
        Person(campaign, who).complete(RATED.get)
    sweep()
    text = team.client("viewer").get(f"/benchmarks/{campaign.benchmarks.get().id}/share/").text
    for fact in (
        "7 pairs of 9 words were rated for relatedness on a scale from 0 to 10",
        "Of 4 raters who began, 1 withdrew and 1 was excluded (1 after failing the attention",
        "14 ratings by 2 raters, 2 for each pair",
        "The reward was USD 0.90",
        "(interval) was 1.00",
    ):
        assert fact in text


def test_a_bundle_of_simulated_comparisons(team, tmp_path):
    campaign = open_campaign(
        team.project, list(RATED), ratings_per_pair=2, kind="comparison", simulated=True
    )
    Person(campaign, "a").complete(RATED.get)
    sweep()
    address = f"/benchmarks/{campaign.benchmarks.get().id}/bundle.zip"
    folder = unpack(team.client("viewer"), address, tmp_path)
    assert {name: len(rows) for name, rows in records(folder).items()} == {
        "scores": 7,
        "comparisons": 7,
    }
    for name in ("README.md", "methods.txt", "croissant.json", "scores.csv", "benchmark.tsv"):
        assert "imulated" in (folder / name).read_text()


def test_publishing_and_withdrawing(team, benchmark):
    owner, anybody = team.client("owner"), team.client("anonymous")
    public, share = f"/public/{benchmark.id}/", f"/benchmarks/{benchmark.id}/share/"
    addresses = [public, public + "bundle.zip", public + "benchmark.tsv"]
    form = {"title": TITLE, "authors": "A One", "licence": "cc0-1.0"}
    owner.post(share, form)
    assert {anybody.get(address).status_code for address in addresses} == {404}

    owner.post(share, form | {"publish": ""})
    add_source(team, "scores", "cat,dog,1\nbus,car,2", "secret.csv")
    page = anybody.get(public).text
    assert "secret" not in page
    assert "&lt;b&gt;50%" in page
    assert "tag-cosine" in page
    assert "/projects/" not in page
    assert (
        anybody.get(addresses[1]).content
        == owner.get(f"/benchmarks/{benchmark.id}/bundle.zip").content
    )
    assert anybody.get(public + "ratings.csv").status_code == 404
    assert anybody.post(public).status_code == 405
    assert owner.post(share, form | {"title": "Other"}).status_code == 409

    owner.post(share, {"withdraw": ""})
    assert {anybody.get(address).status_code for address in addresses} == {404}


def test_a_bundle_that_was_tried_on_a_laptop_is_published_with_the_public_address(
    team, benchmark, settings
):
    def cited():
        content = team.client("owner").get(f"/benchmarks/{benchmark.id}/bundle.zip").content
        archive = zipfile.ZipFile(io.BytesIO(content))
        return b"".join(map(archive.read, archive.namelist()))

    assert b"http://testserver/public/" in cited()
    settings.PUBLIC_URL = "https://study.example.org"
    team.api("owner").post(f"benchmarks/{benchmark.id}/publish/")
    published = cited()
    assert b"https://study.example.org/public/" in published and b"testserver" not in published
    settings.PUBLIC_URL = "https://moved.example.org"
    team.api("owner").post(f"benchmarks/{benchmark.id}/publish/")
    assert cited() == published


def test_a_bundle_of_imported_sentences_does_not_call_them_words(team, tmp_path):
    rows = [
        f"r{who},It rains on day {n}.,We stay in for {n} hours.,{n + who}"
        for who in (1, 2)
        for n in range(4)
    ]
    (tmp_path / "ratings.csv").write_text("\n".join(["rater,word1,word2,rating", *rows]))
    campaign, _ = import_ratings(project=team.project, file=InputFile.of(tmp_path / "ratings.csv"))
    assert campaign.items == "sentences"
    address = f"/benchmarks/{campaign.benchmarks.get().id}/bundle.zip"
    card = (unpack(team.client("viewer"), address, tmp_path / "out") / "README.md").read_text()
    assert "4 pairs of 8 sentences" in card and "4 sentence pairs" in card
    assert not re.search(r"\bwords?\b", card)

from itertools import count

import numpy as np
import pytest

import relatum
from relatum.sources.taxonomy import wordnet as wordnet_module
from tests import study
from tests.data import lastfm_files, real
from tests.everything import write_toy_wordnet
from tests.models import stand_in_server
from tests.plugins import install_plugins
from tests.site import running

FULL_FOLDERS = {"browser", "operations"}
LONGEST = {*FULL_FOLDERS, "relatum_site", "stored", "test_docs", "test_install"}
FULL_FIXTURES = {"lastfm", "wordnet", "mesh", "brown", "glove", "site"}


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    """What the site leaves to chance, such as a rater's batch, is the same in every run."""
    make, seeds = np.random.default_rng, count(1000)
    monkeypatch.setattr(
        np.random, "default_rng", lambda seed=None: make(next(seeds) if seed is None else seed)
    )


@pytest.fixture(scope="session")
def lastfm():
    assignments, tags = lastfm_files()
    return relatum.read_folksonomy(assignments, tags=tags)


@pytest.fixture(scope="session")
def wordnet():
    real("nltk_data")
    return relatum.load_wordnet()


@pytest.fixture(scope="session")
def mesh():
    return relatum.read_taxonomy(real("taxonomies/2017MeshTree.txt"))


@pytest.fixture(scope="session")
def brown():
    return relatum.read_corpus(real("nltk_data/corpora/brown.zip"), documents="paragraph")


@pytest.fixture(scope="session")
def glove():
    return relatum.read_vectors(real("vectors/glove50_4k.txt"))


@pytest.fixture
def plugins(tmp_path, monkeypatch):
    install_plugins(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return tmp_path


@pytest.fixture
def stand_in():
    with stand_in_server() as server:
        yield server


@pytest.fixture
def no_wordnet(monkeypatch):
    monkeypatch.setattr(wordnet_module, "data_folders", list)


@pytest.fixture
def team(db, no_wordnet):
    return study.make_team()


@pytest.fixture
def wordnet_team(db, wordnet):
    made = study.make_team()
    study.work()
    return made


@pytest.fixture
def toy_team(db, monkeypatch, tmp_path):
    """A team on a site that has a WordNet of nine words."""
    folder = write_toy_wordnet(tmp_path)
    monkeypatch.setattr(wordnet_module, "data_folders", lambda: [folder])
    return study.make_team()


@pytest.fixture
def everything_is_large(monkeypatch):
    """The smallest study then takes the way of one with a million ratings."""
    for limit in (
        "annotate.actions.large_imports.LARGEST_AT_ONCE",
        "annotate.queries.pair_sets._FEW_PAIRS",
        "annotate.queries.pay._FEW_RATERS",
        "annotate.queries.stamps.QUICK_ANSWERS",
        "evaluation.downloads._FEW_PAIRS",
        "evaluation.queries.benchmarks._FEW_PAIRS",
        "evaluation.queries.verdicts._QUICK_SCORES",
        "projects.staging.FEW_ROWS",
    ):
        monkeypatch.setattr(limit, 0)


@pytest.fixture
def project(team):
    return team.project


@pytest.fixture
def source(project):
    return study.import_sample(project)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """`relatum serve`, with a real worker and broker, and its first admin."""
    with running(tmp_path_factory.mktemp("site")) as live:
        live.create_admin()
        yield live


def pytest_make_parametrize_id(val, argname):
    # Packed files hold the time, and parallel workers must agree on every test's name.
    return argname if isinstance(val, bytes) else None


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also the tests that are marked `full`")


def pytest_collection_modifyitems(config, items):
    """Without `--all`, run the quick tests, or whichever files the command names."""
    quick, others = [], []
    for item in items:
        is_slow = item.path.parent.name in FULL_FOLDERS or FULL_FIXTURES & {*item.fixturenames}
        if is_slow:
            item.add_marker("full")
        (others if item.get_closest_marker("full") else quick).append(item)
    if not config.getoption("all") and config.args_source != pytest.Config.ArgsSource.ARGS:
        config.hook.pytest_deselected(items=others)
        items[:] = quick
    # The longest files go first, so that no worker is left alone with one at the end.
    items.sort(key=lambda item: not {item.path.parent.name, item.path.stem} & LONGEST)

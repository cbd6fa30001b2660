"""The manual's examples run, its links lead somewhere, and it names every setting.

A command in an example is either run, or listed in `ONLY_PARSED`. A file that an example reads is
listed in `WRITTEN_HERE` or `PUBLIC`. Anything that is in no list fails.
"""

import re
import shlex
import shutil
from dataclasses import dataclass
from itertools import combinations, groupby, takewhile
from pathlib import Path
from urllib.parse import unquote

import pytest
from django.core import management

from relatum_site.cli import COMMANDS, main, parser_for
from tests.data import ROOT, real
from tests.study import FOLKSONOMY

RUN = {"agreement", "anonymise", "compare", "folksonomy", "plan", "score", "study"}
RUN |= {"contrast", "pairs", "related", "tag-prediction", "terms"}
# These serve, download, or need a site. Django's own commands may be listed too.
ONLY_PARSED = {
    *("serve", "demo", "web", "worker", "sweep", "fetch"),
    *("benchmark", "campaign", "source", "backup", "restore", "reset-password", "setup-link"),
    "verify",
}
ONLY_PARSED |= {"makemessages", "compilemessages"}
WITHOUT_PARSER = {"test", "lint", "docs"}
OTHER_PROGRAMS = {
    "caddy",
    "curl",
    "docker",
    "pip",
    "uv",
    ".ci/run",
    ".venv/bin/pip",
    ".venv/bin/python",
}
OTHER_LANGUAGES = {"toml", "json", "text"}

_PAIRS = list(combinations(["cat", "dog", "fish", "pet", "car", "bus"], 2))
_JOBS, _COUNTRIES = ["nurse", "doctor", "pilot", "baker"], ["France", "Spain", "Japan"]
_HEADING = (
    "<DescriptorRecord><DescriptorUI>{}</DescriptorUI><DescriptorName><String>{}</String>"
    "</DescriptorName><TreeNumberList><TreeNumber>{}</TreeNumber></TreeNumberList>"
    "</DescriptorRecord>"
)
WRITTEN_HERE = {
    "tags.csv": FOLKSONOMY,
    "best-worst.csv": (ROOT / "docs/samples/best-worst.csv").read_text(),
    "pairs.csv": "".join(f"{a},{b},{at % 10}\n" for at, (a, b) in enumerate(_PAIRS)),
    "people.csv": "job,country,age,answer\n"
    + "".join(f"{_JOBS[n % 4]},{_COUNTRIES[n % 3]},{20 + n},{n % 2}\n" for n in range(30)),
    "countries.csv": "France;Europe;*\nSpain;Europe;*\nJapan;Asia;*\n",
    "comments.txt": "I rated these during my cancer treatment.\nThe pairs were easy.\n",
    "corpus.txt": "cancer needs treatment\n" * 3 + "the pairs were easy\n" * 9,
    "mesh.xml": "<DescriptorRecordSet>"
    + _HEADING.format("D000001", "Flu", "C08.730")
    + _HEADING.format("D000002", "Asthma", "C08.127")
    + "</DescriptorRecordSet>",
}
_BENCHMARKS = (
    *("EN-RG-65.txt", "EN-MC-30.txt", "ws353-combined.csv", "Mtruk.csv", "SimLex-999.txt"),
    *("MEN_dataset_natural_form_full", "Hliaoutakis2005_mesh.csv", "MiniMayoSRS_mesh.csv"),
)
PUBLIC = {
    **{name: f"benchmarks/{name}" for name in _BENCHMARKS},
    "raw-c.csv": "benchmarks/raw-c.csv",
    "diseases.obo": "taxonomies/DO_cancer_slim.obo",
    "rg65.txt": "benchmarks/EN-RG-65.txt",
    "men.txt": "benchmarks/MEN_dataset_natural_form_full",
    "ws353.csv": "benchmarks/ws353-combined.csv",
    "ratings.csv": "ratings/ws353-set1.csv",
    "crowd.csv": "ratings/ws353-set1.csv",
    "experts.csv": "ratings/ws353-set1.tab",
    "glove.txt": "vectors/glove50_4k.txt",
    "glove50_4k.txt": "vectors/glove50_4k.txt",
    "user_taggedartists.dat": "folksonomies/lastfm/user_taggedartists.dat",
    "tags.dat": "folksonomies/lastfm/tags.dat",
    "brown.zip": "nltk_data/corpora/brown.zip",
    "2017MeshTree.txt": "taxonomies/2017MeshTree.txt",
}

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
_FENCED = re.compile(r"^( *)```(.*)\n((?s:.*?))^ *```$", re.M)
_LAUNCHER = re.compile(r"(\./run|(\S*/)?relatum|(\S*/)?python3? manage\.py) ")


@dataclass(frozen=True)
class Example:
    place: str
    language: str
    code: str

    @property
    def lines(self):
        """The words of each shell command, without variables before it or redirections after."""
        for line in self.code.replace("\\\n", " ").splitlines():
            words = shlex.shlex(line, posix=True, punctuation_chars=True)
            words.whitespace_split = True
            for is_joint, part in groupby(words, key={"&&", "||", "|", ";", "&"}.__contains__):
                command = list(takewhile(lambda word: word not in ("<", ">", ">>"), part))
                while command and re.match(r"\w+=|export$", command[0]):
                    del command[0]
                if command and not is_joint:
                    yield command

    @property
    def commands(self):
        """The arguments of those that call Relatum."""
        return [found for line in self.lines if (found := relatum_arguments(line))]


def relatum_arguments(line):
    found = _LAUNCHER.match(" ".join(line))
    return line[len(found[0].split()) :] if found else None


def examples_of(page):
    text = page.read_text(encoding="utf-8")
    for found in _FENCED.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        code = re.sub(f"(?m)^{found[1]}", "", found[3])
        yield Example(f"{page.relative_to(ROOT)}:{line}", found[2].strip(), code)


EXAMPLES = [example for page in PAGES for example in examples_of(page)]
SHELL = [example for example in EXAMPLES if example.language == "sh"]


def each(examples):
    return pytest.mark.parametrize("example", examples, ids=lambda example: example.place)


def parser_of(name):
    if name not in COMMANDS:
        command = management.load_command_class(management.get_commands()[name], name)
        return command.create_parser("relatum", name)
    return parser_for(name)


@pytest.fixture
def among_its_files(example, wordnet, plugins, monkeypatch):
    """Public files are copied, so that no example can write through a link to one."""
    monkeypatch.chdir(plugins)
    named = set(re.findall(r"[\w.-]+", example.code))
    for name in named & WRITTEN_HERE.keys():
        Path(name).write_text(WRITTEN_HERE[name])
    for name in named & PUBLIC.keys():
        shutil.copyfile(real(PUBLIC[name]), name)


def test_every_example_is_in_a_known_language():
    known = {"sh", "python", *OTHER_LANGUAGES}
    assert [example.place for example in EXAMPLES if example.language not in known] == []
    fences = sum(len(re.findall(r"(?m)^\s*(```|~~~)", page.read_text("utf-8"))) for page in PAGES)
    assert fences == 2 * len(EXAMPLES) > 0


@each(SHELL)
def test_every_shell_line_is_known_and_parses(example):
    for line in example.lines:
        if (arguments := relatum_arguments(line)) is None:
            assert line[0] in OTHER_PROGRAMS
            for script in re.findall(r"\bbench[./](\w+)", " ".join(line)):
                assert (ROOT / "bench" / f"{script}.py").exists()
        elif arguments[0] not in WITHOUT_PARSER:
            assert arguments[0] in RUN | ONLY_PARSED
            parser_of(arguments[0]).parse_args(arguments[1:])


@each([example for example in SHELL if any(name in RUN for name, *_ in example.commands)])
def test_commands_on_files_run(example, among_its_files, capsys):
    for arguments in example.commands:
        while "--model" in arguments:  # A model is a download, so a plug-in takes its place.
            at = arguments.index("--model")
            arguments[at : at + 2] = ["--plugin", "letters"]
        if arguments[0] in RUN:
            main(arguments)
            assert capsys.readouterr().out


@each([example for example in EXAMPLES if example.language == "python"])
def test_python_runs(example, among_its_files):
    exec(compile(example.code, example.place, "exec"), {"__name__": "example"})


def prose_of(page):
    return _FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them: a heading that comes again gets a number."""
    headings = re.findall(r"(?m)^#+ +(.*)", prose_of(page))
    names = [re.sub(r"[^\w -]", "", text.strip().lower()).replace(" ", "-") for text in headings]
    return {f"{name}-{n}" if n else name for name in names for n in range(names.count(name))}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_relative_links_resolve(page):
    links = re.findall(r'(?m)(?:\]\(|^\[[^]]+\]: +|\b(?:src|href)=")([^\s)"]+)', prose_of(page))
    broken = []
    for link in (link for link in links if not re.match(r"[a-z]+:", link)):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []


def test_every_variable_that_the_source_reads_is_in_the_manual():
    def variables(files):
        return {
            name for file in files for name in re.findall(r"RELATUM_\w+", file.read_text("utf-8"))
        }

    packages = [marker.parent for marker in ROOT.glob("*/__init__.py")]
    source = [ROOT / "run", *(file for package in packages for file in package.rglob("*.py"))]
    read = variables(source)
    assert "RELATUM_DATA_DIR" in read
    assert read - variables(PAGES) == set()

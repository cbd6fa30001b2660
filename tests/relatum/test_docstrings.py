"""Every public name explains itself, with an example that runs."""

import doctest
import inspect
import re

import pytest

import relatum
from tests.data import ROOT

NAMES = [name for name in relatum.__all__ if name != "__version__"]
NEED_WORDNET = ("load_wordnet", "study_folksonomy")


@pytest.mark.parametrize("name", [n for n in NAMES if inspect.isfunction(getattr(relatum, n))])
def test_a_function_explains_its_arguments_and_its_result(name):
    function = getattr(relatum, name)
    arguments, returns, _ = inspect.getdoc(function).partition("\nReturns:\n")
    explained = re.findall(r"(?m)^    \**(\w+): ", arguments)
    assert returns and explained == list(inspect.signature(function).parameters)


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.full] * (n in NEED_WORDNET)) for n in NAMES]
)
def test_the_example_runs(name, monkeypatch, request):
    if name in NEED_WORDNET:
        request.getfixturevalue("wordnet")
    monkeypatch.chdir(ROOT / "docs" / "samples")
    text = inspect.getdoc(getattr(relatum, name))
    example = doctest.DocTestParser().get_doctest(text, {"relatum": relatum}, name, None, None)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried > failed == 0

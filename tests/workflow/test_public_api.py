import ast
import inspect
import re
import runpy

import pytest

import spacy_argmine
from spacy_argmine import tools

from ..helpers import DATA, ROOT
from .public_surface import surface

FUNCTIONS = [
    value
    for module in (spacy_argmine, tools)
    for name in module.__all__
    if inspect.isfunction(value := getattr(module, name))
]
REFERENCE = runpy.run_path(str(ROOT / "scripts/write_reference.py"))
#: Their examples train, change the package or do not return, and tests of their own run them.
SLOW = {"train", "sweep", "serve", "share_weights"}


def test_no_released_name_parameter_or_flag_is_gone():
    released = (DATA / "released.txt").read_text(encoding="utf-8").splitlines()
    assert sorted(set(released) - surface()) == []


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_a_docstring_gives_each_parameter_and_an_example_that_runs(function, in_scratch):
    text = inspect.getdoc(function)
    described = re.findall(r"^    \*{0,2}(\w+): ", text.partition("Example:")[0], re.MULTILINE)
    assert described == list(inspect.signature(function).parameters)
    example = compile(REFERENCE["example_of"](function), function.__name__, "exec")
    assert function.__name__ in example.co_names
    if function.__name__ not in SLOW:
        exec(example, {"spacy_argmine": spacy_argmine, "tools": tools})


def test_the_reference_is_that_of_the_docstrings():
    assert REFERENCE["render"]() == REFERENCE["PAGE"].read_text(encoding="utf-8")


def test_scripts_benchmarks_and_docs_import_nothing_private():
    files = [*ROOT.glob("scripts/*.py"), *ROOT.glob("benchmarks/*.py"), *ROOT.glob("docs/*.md")]
    private = re.compile(r"spacy_argmine\._[a-z]|from spacy_argmine\S* import.*\b_[a-z]")
    assert [file.name for file in files if private.search(file.read_text(encoding="utf-8"))] == []


def test_library_errors_name_no_flags():
    for file in (ROOT / "spacy_argmine").rglob("*.py"):
        nodes = () if "_cli" in file.parts else ast.walk(ast.parse(file.read_bytes()))
        for call in (node for node in nodes if isinstance(node, ast.Call)):
            if getattr(call.func, "id", "") == "ArgmineError":
                assert not re.search(r"[\s'\"]--[a-z]", ast.unparse(call)), file

import inspect
import re
import textwrap

import pytest

import spacy_argmine
from spacy_argmine import tools

from ..helpers import zipped

FUNCTIONS = [name for name in tools.__all__ if callable(getattr(tools, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_parameter_is_documented_and_the_example_runs(name, in_scratch):
    function = getattr(tools, name)
    arguments, example = inspect.getdoc(function).split("Args:\n")[1].split("Example:\n")
    assert re.findall(r"(?m)^    (\w+):", arguments) == list(inspect.signature(function).parameters)
    exec(textwrap.dedent(example), {"spacy_argmine": spacy_argmine})


def test_files_are_read_from_an_archive_inside_another(tmp_path):
    inner = zipped({"articles/clean_1.txt": "One.", "articles/raw_1.txt": "1"})
    (tmp_path / "corpus.zip").write_bytes(zipped({"articles.zip": inner}))
    [(name, content)] = tools.read_files(tmp_path / "corpus.zip", "clean_*")
    assert (name.endswith("clean_1.txt"), content) == (True, b"One.")


def test_sentences_and_their_bm25_scores():
    text = "Boxing damages the brain. Tea is hot."
    sentences = [text[start:end] for start, end in tools.find_sentences(text)]
    assert sentences == ["Boxing damages the brain.", "Tea is hot."]
    assert [score > 0 for score in tools.bm25("We should ban boxing", sentences)] == [True, False]

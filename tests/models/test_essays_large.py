"""The large essay model, on texts written for these tests."""

import pytest

from ..helpers import ESSAY, assert_essay_scheme, load_or_skip
from .test_bundled import COMMENT, SENTENCE, content


@pytest.fixture(scope="module")
def large():
    return load_or_skip("essays-large")


def test_the_example_essay(large):
    graph = large(ESSAY)._.arguments
    assert_essay_scheme(graph)
    assert graph.theses[0].text == "town centres should be closed to private cars"
    assert "attacks" in {relation.label for relation in graph.relations}


def test_a_lone_sentence(large):
    [relation] = large(SENTENCE)._.arguments.relations
    assert (relation.source.text, relation.label) == ("it scared away many songbirds", "supports")


def test_batching_and_line_ends_change_nothing(large):
    texts = [ESSAY, "", SENTENCE, COMMENT]
    found = large.pipe(text.replace("\n", "\r\n") for text in texts)
    assert list(map(content, found)) == [content(large(text)) for text in texts]

"""The bundled comments model, on a comment written for these tests."""

import pytest

from ..helpers import load_or_skip

COMMENT = (
    "Debt collectors should not be allowed to call people at work. I was called six times in one "
    "day at my office. That kind of pressure is humiliating."
)


@pytest.fixture(scope="module")
def comments():
    return load_or_skip("comments")


def test_types_and_reasons(comments):
    graph = comments(COMMENT)._.arguments
    assert [unit.label for unit in graph.units] == ["policy", "testimony", "value"]
    assert graph.units[2] in graph.supporters(graph.units[0])

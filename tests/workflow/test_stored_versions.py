"""Files that a release wrote. They are never regenerated: a new format adds a folder."""

import pytest

import spacy_argmine
from spacy_argmine import ArgumentGraph, Relation, Unit
from spacy_argmine._formats.corpus import read_corpus

from ..helpers import CORPUS, DATA, TRAMS, shape

_FEES = [
    Unit(0, 14, "Claim", "For", 0.91, attributes={"Quoted": True}),
    Unit(19, 38, "Premise", fragments=((19, 23), (30, 38))),
]
FEES = ArgumentGraph(
    "Fees should go, as they deter the poor. 🎓",
    _FEES,
    [Relation(_FEES[1], _FEES[0], "supports", 0.95)],
    id="fees",
)


@pytest.mark.parametrize("name", ["graphs.jsonl", "graphs.spacy"])
def test_version_1_graphs_open_whole(name):
    assert list(read_corpus(DATA / "v1" / name)) == [TRAMS, FEES]


def test_a_version_1_pipeline_gives_the_graphs_it_learnt():
    nlp = spacy_argmine.load(DATA / "v1" / "pipeline")
    assert [shape(nlp(gold.text)._.arguments) for gold in CORPUS] == list(map(shape, CORPUS))

"""Files that a release wrote. They are never regenerated: a new format adds a folder."""

import pytest
import spacy

import spacy_argmine
from spacy_argmine import ArgumentGraph, Relation, Unit
from spacy_argmine._corpus import read_corpus

from ..helpers import CORPUS, DATA, TRAMS, shape
from ..models import framings
from ..pair_helpers import ZOOS, assert_learnt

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


def test_version_1_adapters_give_the_graphs_they_learnt():
    config = {"components.encoder.model.name": str(DATA / "v1" / "adapters" / "encoder")}
    nlp = spacy_argmine.load(DATA / "v1" / "adapters" / "pipeline", config=config)
    assert [shape(nlp(gold.text)._.arguments) for gold in CORPUS] == list(map(shape, CORPUS))


@pytest.mark.parametrize("name", ["topics.jsonl", "topics.spacy"])
def test_version_1_topics_open_whole(name):
    [graph] = read_corpus(DATA / "v1" / name)
    assert (graph.id, graph.topic) == ("zoos", ZOOS)
    assert graph.text == "Cages make animals ill. The gate opens at nine."
    assert [(u.text, u.label, u.stance) for u in graph.units] == [(graph.text[:23], "claim", "For")]
    assert [(p.start, p.end, p.scores) for p in graph.passages] == [
        (0, 23, {"claim": 0.91, "pro": 0.8}),
        (24, 47, {"claim": 0.02}),
    ]


@pytest.mark.parametrize("name", ["bisequence", "cross-encoder"])
def test_a_version_1_pair_pipeline_gives_the_scores_it_learnt(name):
    assert_learnt(spacy_argmine.load(DATA / "v1" / name))


@pytest.mark.parametrize("name", framings.FRAMINGS)
def test_a_version_1_framing_gives_the_graphs_it_learnt(name):
    nlp = spacy_argmine.load(DATA / "v1" / "framings" / name)
    assert [shape(nlp(gold.text)._.arguments) for gold in CORPUS[1:]] == list(
        map(shape, CORPUS[1:])
    )


def test_a_version_1_calibrator_gives_its_scores():
    pipe = spacy.blank("en").add_pipe("argument_calibrator").from_disk(DATA / "v1" / "calibrator")
    doc = spacy.blank("en")(FEES.text)
    doc._.arguments = FEES
    assert [unit.score for unit in pipe(doc)._.arguments.units] == [0.6411, 1]

"""The bundled comments model, on a comment written for these tests."""

import json

import pytest

import spacy_argmine
from spacy_argmine._errors import EncoderUnavailable
from spacy_argmine._formats.corpus import read_corpus, split_by_folder
from spacy_argmine._inference import predict_and_compare
from spacy_argmine._metrics.graphs import score_graphs
from spacy_argmine._training.export import megabytes

from ..helpers import ROOT

COMMENT = (
    "Debt collectors should not be allowed to call people at work. I was called six times in one "
    "day at my office. That kind of pressure is humiliating."
)


@pytest.fixture(scope="module")
def comments():
    nlp = spacy_argmine.load("comments")
    try:
        nlp(COMMENT)
    except EncoderUnavailable as error:
        pytest.skip(str(error))
    return nlp


def test_types_and_reasons(comments):
    graph = comments(COMMENT)._.arguments
    assert [unit.label for unit in graph.units] == ["policy", "testimony", "value"]
    assert graph.units[2] in graph.supporters(graph.units[0])


def test_size_and_metadata():
    nlp = spacy_argmine.load("comments")
    assert (megabytes(nlp.path) <= 8, "ODbL" in nlp.meta["license"]) == (True, True)
    published = json.loads((ROOT / "metrics" / "comments-test.json").read_text())
    for key, value in nlp.meta["performance"].items():
        assert value == pytest.approx(published[key], abs=1e-4)


@pytest.mark.corpus
def test_the_published_scores_are_this_models(comments, corpora):
    golds = [g for g in read_corpus(corpora / "cdcp") if split_by_folder(g) == "test"]
    scores = score_graphs(list(predict_and_compare(comments, golds)))
    for key, value in comments.meta["performance"].items():
        assert scores[key] == pytest.approx(value, abs=0.005)

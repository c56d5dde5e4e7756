"""The large essay model, on texts written for these tests."""

import json

import pytest

import spacy_argmine
from spacy_argmine._errors import EncoderUnavailable
from spacy_argmine._formats.corpus import read_corpus
from spacy_argmine._formats.essays import split_of
from spacy_argmine._inference import predict_and_compare
from spacy_argmine._metrics.graphs import score_graphs
from spacy_argmine._training.export import megabytes

from ..helpers import ESSAY, ROOT, assert_essay_scheme
from .test_bundled import COMMENT, SENTENCE, content


@pytest.fixture(scope="module")
def large():
    nlp = spacy_argmine.load("essays-large")
    try:
        nlp(SENTENCE)
    except EncoderUnavailable as error:
        pytest.skip(str(error))
    return nlp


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


def test_size_and_metadata():
    nlp = spacy_argmine.load("essays-large")
    assert megabytes(nlp.path) <= 20
    assert "research use only" in nlp.meta["license"]
    published = json.loads((ROOT / "metrics" / "essays-large-test.json").read_text())
    for key, value in nlp.meta["performance"].items():
        assert value == pytest.approx(published[key], abs=1e-4)


@pytest.mark.corpus
def test_the_published_scores_are_this_models(large, corpora):
    golds = [g for g in read_corpus(corpora / "aae2", "essays") if split_of(g) == "test"]
    scores = score_graphs(list(predict_and_compare(large, golds)))
    for key, value in large.meta["performance"].items():
        assert scores[key] == pytest.approx(value, abs=0.01)  # CPUs round differently

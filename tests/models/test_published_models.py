"""What each bundled graph model says of itself is true."""

import json

import pytest

import spacy_argmine
from spacy_argmine._corpus import read_corpus
from spacy_argmine._datasets.essays import split_of
from spacy_argmine._datasets.splits import by_folder
from spacy_argmine._inference import predict_and_compare
from spacy_argmine._metrics.graphs import score_graphs
from spacy_argmine._training.export import megabytes

from ..helpers import ROOT, load_or_skip


@pytest.mark.parametrize(
    ("name", "size", "terms"),
    [
        ("essays", 30, "research use only"),
        ("essays-large", 20, "research use only"),
        ("comments", 8, "ODbL"),
    ],
)
def test_size_and_metadata(name, size, terms):
    nlp = spacy_argmine.load(name)
    assert megabytes(nlp.path) <= size
    assert terms in nlp.meta["license"]
    published = json.loads((ROOT / "metrics" / f"{name}-test.json").read_text())
    for key, value in nlp.meta["performance"].items():
        assert value == pytest.approx(published[key], abs=1e-4)


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("name", "folder", "form", "split", "tolerance"),
    [
        ("essays", "aae2", "essays", split_of, 0.01),  # CPUs round int8 products differently
        ("essays-large", "aae2", "essays", split_of, 0.01),
        ("comments", "cdcp", None, by_folder, 0.005),
    ],
)
def test_the_published_scores_are_this_models(name, folder, form, split, tolerance, corpora):
    nlp = load_or_skip(name)
    golds = [gold for gold in read_corpus(corpora / folder, form) if split(gold) == "test"]
    scores = score_graphs(list(predict_and_compare(nlp, golds)))
    for key, value in nlp.meta["performance"].items():
        assert scores[key] == pytest.approx(value, abs=tolerance)

"""The bundled debate model, on articles written for this project."""

import json
import pickle

import pytest

import spacy_argmine
from spacy_argmine._corpus import read_corpus
from spacy_argmine._graph.pairs import pairs_of
from spacy_argmine._metrics.pairs import score_pairs
from spacy_argmine._tasks.classifying import classifiers, predict
from spacy_argmine._training.export import megabytes

from ..helpers import ROOT
from ..pair_helpers import with_topic

ARTICLES = ROOT / "examples" / "articles"
TOPIC = "We should ban fireworks"
HARM = "Fireworks cause serious and avoidable injuries, most of them to children."
JOY = "Firework displays bring communities together and are an important part of our culture."


@pytest.fixture(scope="module")
def debate():
    return spacy_argmine.load("debate")


@pytest.fixture(scope="module")
def stance(debate):
    """Gives the `pro` score of a text."""

    def pro(topic, text):
        return debate(with_topic(debate, text, topic))._.argument_scores.get("pro")

    if pro(TOPIC, HARM) is None:
        pytest.skip("the stance encoder could not be downloaded")
    return pro


def test_the_example_articles(debate):
    findings = spacy_argmine.rank(TOPIC, ARTICLES, model=debate)
    claims = [finding.text for finding in findings if finding.kind == "claim"]
    types = {" ".join(f.text.split()[:2]): f.evidence_type for f in findings if f.evidence_type}
    assert HARM in claims
    assert (types["A survey"], types["According to"]) == ("study", "expert")
    assert all("firework" in finding.text.lower() for finding in findings)


@pytest.mark.parametrize("topic", ["We should abolish the monarchy", "We should tax sugar"])
def test_a_topic_that_the_articles_do_not_discuss(debate, topic):
    assert spacy_argmine.rank(topic, ARTICLES, model=debate) == []


def test_the_wording_of_the_topic_changes_nothing(debate):
    topics = [TOPIC, "This house would ban fireworks", "Should fireworks be banned?"]
    first, *others = (spacy_argmine.rank(topic, ARTICLES, model=debate) for topic in topics)
    assert others == [first, first]


def test_stance_follows_the_topic(stance):
    assert stance(TOPIC, HARM) > 0.5 > stance(TOPIC, JOY)
    for opposite in ("We should not ban fireworks", "We should allow fireworks"):
        assert stance(opposite, HARM) < 0.5 < stance(opposite, JOY)


def test_without_the_stance_encoder_the_rest_works(tmp_path, caplog):
    config = {"components.argument_stance.model.name": str(tmp_path / "absent")}
    findings = spacy_argmine.rank(
        TOPIC, ARTICLES, model=spacy_argmine.load("debate", config=config)
    )
    assert {finding.stance for finding in findings} == {None}
    assert caplog.text.count("stance is missing") == 1


def test_a_used_pipeline_can_be_pickled():
    nlp = spacy_argmine.load("debate", exclude=["argument_stance"])
    scores = nlp(with_topic(nlp, HARM, TOPIC))._.argument_scores
    copy = pickle.loads(pickle.dumps(nlp))
    assert copy(with_topic(copy, HARM, TOPIC))._.argument_scores == pytest.approx(scores)


def test_size_and_metadata(debate):
    assert megabytes(debate.path) <= 30
    published = json.loads((ROOT / "metrics/debate-stance.json").read_text())["pair_accuracy"]
    assert debate.meta["performance"]["pro_accuracy"] == pytest.approx(published, abs=1e-4)


@pytest.mark.corpus
def test_the_published_score_is_this_models(debate, corpora):
    graphs = read_corpus(corpora / "ibm-evidence-sentences", "ibm-evidence")
    pairs = list(pairs_of(graph for graph in graphs if graph.id.startswith("test/")))
    accuracy = score_pairs(pairs, list(predict(classifiers(debate)[:1], pairs)))["pair_accuracy"]
    assert accuracy == pytest.approx(debate.meta["performance"]["evidence_accuracy"], abs=0.002)

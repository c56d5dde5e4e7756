"""The default model and the school model, on texts that were written for these tests."""

import json

import pytest
import spacy

import spacy_argmine
from spacy_argmine import tools

from ..helpers import ESSAY, ROOT, shape
from .test_bundled import COMMENT

RECIPE = (
    "Rinse the lentils and put them in a pan with a litre of water. Add a chopped onion and two "
    "carrots. Simmer for twenty minutes, stirring now and then. Season, and serve with bread."
)
REPORT = (
    "The number 14 bus was diverted on Monday after a water main burst on Hill Road. Engineers "
    "arrived at seven and closed the street. The road reopened shortly after three."
)
CLASS = {text.id: text.text for text in spacy_argmine.read_texts(ROOT / "examples/class")}


@pytest.fixture(scope="module")
def general():
    return spacy.load("spacy_argmine")


@pytest.fixture(scope="module", params=["general", "school"])
def model(request):
    return spacy_argmine.load(request.param)


def test_it_is_the_default_and_may_be_used_commercially(general):
    assert (general.meta["name"], general.meta["license"]) == ("argmine_general", "CC BY-SA 4.0")
    assert not any("NC" in source["license"] for source in general.meta["sources"])
    assert "non-commercial" in spacy_argmine.load("school").meta["license"]


def test_a_comment_has_its_thesis_and_reasons(general):
    graph = general(COMMENT)._.arguments
    assert graph.main_point.text == "The council should keep the swimming pool open"
    assert len(graph.supporters(graph.main_point)) >= 2 and graph.argues > 0.8


def test_an_essay_keeps_its_outline_without_title_or_paragraphs(general):
    graph = general(ESSAY)._.arguments
    assert "town centres should be closed" in graph.theses[0].text and len(graph.outline()) > 3
    untitled = tools.perturb(graph, "no_title")
    assert shape(general(untitled.text)._.arguments) == shape(untitled)
    assert (
        general(" ".join(untitled.text.split()))._.arguments.theses[0].text == graph.theses[0].text
    )


@pytest.mark.parametrize("text", [RECIPE, REPORT, "", "🚋"])
def test_a_text_that_does_not_argue_gets_no_map_and_no_checklist(model, text):
    doc = model(text)
    assert (doc._.arguments.units, doc._.argument_feedback.checklist) == ([], [])
    assert doc._.arguments.argues < 0.3


@pytest.mark.parametrize(
    "text", ["?", "\u0301", "[SEP]", "a\x00b", "电车应该通宵运行。", "-" * 900]
)
def test_odd_text_gives_feedback(model, text):
    assert model(text)._.argument_feedback.next_step


def test_the_other_side_is_quoted_and_words_of_concession_are_not_taken_for_it(model):
    def status(text):
        return model(text)._.arguments.checks["counter-argument"]

    checklist = model(CLASS["uniforms-1"])._.argument_feedback.checklist
    [other_side] = [check for check in checklist if check.code == "counter-argument"]
    assert "showing who we are" in other_side.quotes[0].text and other_side.status != "missing"
    assert status(CLASS["uniforms-2"]) == "missing"
    assert status(f"{CLASS['uniforms-2']} However, I like pizza. However, I like cats.") != "found"


def test_batching_changes_nothing(model):
    texts = [*CLASS.values(), "", RECIPE]
    found = [shape(doc._.arguments) for doc in model.pipe(texts)]
    assert found == [shape(model(text)._.arguments) for text in texts]


def test_the_school_model_gives_teachers_labels_and_links_them():
    graph = spacy_argmine.mine(CLASS["uniforms-1"], model="school")
    assert "should keep its uniform" in graph.main_point.text
    [objection] = graph.attackers(graph.main_point)
    assert [objection.label, graph.attackers(objection)[0].label] == ["Counterclaim", "Rebuttal"]
    assert graph.units[-1].label == "Concluding Statement"


@pytest.mark.parametrize("name", ["general", "general-large", "school"])
def test_a_model_states_the_published_scores(name):
    stated = spacy_argmine.load(name).meta["performance"]
    if name == "school":
        published = json.loads((ROOT / "metrics/school-feedback.json").read_text())["test"]["spans"]
    else:
        published = json.loads((ROOT / f"metrics/{name}.json").read_text())["essays-test"]
    assert stated and stated == pytest.approx({key: published[key] for key in stated}, abs=1e-3)


@pytest.mark.corpus
def test_the_published_scores_are_this_models(general, corpora):
    scores = spacy_argmine.evaluate(general, corpora / "genres/short.jsonl")
    published = json.loads((ROOT / "metrics/general.json").read_text())["short"]
    assert scores == pytest.approx(published, abs=0.02)

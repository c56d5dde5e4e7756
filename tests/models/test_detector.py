import pytest
import spacy

from spacy_argmine import ArgumentGraph, Unit
from spacy_argmine._models.detector.pipe import Judgement

from ..helpers import CORPUS, graph, shape, train
from .pipelines import build

GOLDS = [*CORPUS, graph("[M Mend the pier], since [P+0 it sways].")]


@pytest.fixture(scope="module")
def nlp():
    nlp = build("tok2vec", sides=True, linker_settings={"thesis_rule": {"least": 0.0}})
    model = {"tok2vec": {"@architectures": "spacy.Tok2VecListener.v1", "width": 32}, "width": 32}
    nlp.add_pipe("argument_detector", before="argument_linker", config={"model": model})
    return train(nlp, GOLDS, steps=100)


def predict(nlp):
    return [doc._.arguments for doc in nlp.pipe(gold.text for gold in GOLDS)]


def test_overfits_saves_reloads_and_agrees(nlp, tmp_path):
    found = predict(nlp)
    assert list(map(shape, found)) == list(map(shape, GOLDS))
    assert [round(each.argues) for each in found] == [bool(gold) for gold in GOLDS]
    nlp.to_disk(tmp_path)
    assert predict(spacy.load(tmp_path)) == found


def test_a_text_under_the_threshold_has_no_map(nlp, monkeypatch):
    monkeypatch.setattr(nlp.get_pipe("argument_detector"), "threshold", 1.0)
    assert [(len(each), each.argues > 0.5) for each in predict(nlp)[:2]] == [(0, True)] * 2


def test_a_text_without_words_does_not_argue(nlp):
    assert [doc._.arguments.argues for doc in nlp.pipe(["", GOLDS[3].text, " "])][::2] == [0, 0]


def test_a_persons_units_and_labels_stay(nlp):
    doc = nlp.make_doc(GOLDS[3].text)
    doc._.arguments = ArgumentGraph(doc.text, [Unit(0, 12, "MajorClaim"), Unit(18, 27)])
    found = nlp(doc, disable=["argument_tagger"])._.arguments
    assert (found.argues < 0.5, len(found), found.units[0].label) == (True, 2, "MajorClaim")


def test_a_thesis_that_the_tagger_missed_is_added(nlp):
    [unit] = nlp(GOLDS[4].text, disable=["argument_tagger"])._.arguments.units
    assert unit.text == "Mend the pier, since it sways"


@pytest.mark.parametrize("sign", [1, -1])
def test_a_surer_unit_never_speaks_against_arguing(nlp, sign, monkeypatch):
    detector = nlp.get_pipe("argument_detector")
    monkeypatch.setitem(detector.cfg, "calibration", [0.0, 1.0, 0.0])
    monkeypatch.setattr(detector, "predict", lambda judgements: judgements)
    judgements = [Judgement([odds, sign * odds], None) for odds in [2.0, -2.0] * 10]
    detector.calibrate(judgements, [GOLDS[-1], ArgumentGraph("It rains.")] * 10)
    _, own, surest = detector.cfg["calibration"]
    assert own > 0 and surest == pytest.approx(own if sign > 0 else 0)

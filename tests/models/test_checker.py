"""A tagger of long spans, linked by rule, with a checker."""

import pytest
import spacy

import spacy_argmine
from spacy_argmine import tools
from spacy_argmine._models.checker import ArgumentChecker
from spacy_argmine._models.expected import LABEL_COUNTS, Expected

from ..feedback.essays import ONE_SIDED, WHOLE
from ..helpers import shape, train

ESSAYS = [WHOLE, ONE_SIDED]
OWN = {"Position": "These", "Counterclaim": "Einwand"}
ROLES = {"These": "thesis", "Einwand": "counterclaim"}


def renamed(essay):
    record = essay.to_dict()
    units = [unit | {"label": OWN.get(unit["label"], unit["label"])} for unit in record["units"]]
    return spacy_argmine.ArgumentGraph.from_dict(record | {"units": units})


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    nlp = spacy.blank("en")
    nlp.add_pipe("argument_tagger", config={"relations": False, "overlap_thresholds": {}})
    nlp.add_pipe("argument_roles", config={"link": True})
    folder = tmp_path_factory.mktemp("long-spans") / "model"
    golds = list(map(renamed, ESSAYS))
    tools.export(train(nlp, golds, steps=50), folder, meta={}, dev=golds)
    return folder


def test_it_overfits_reloads_and_agrees_whatever_the_batch(trained):
    nlp = spacy.load(trained)
    docs = list(nlp.pipe([WHOLE.text, "", ONE_SIDED.text]))
    for doc, gold in zip(docs[::2], ESSAYS, strict=True):
        spans = [unit[:3] for unit in shape(doc._.arguments)[0]]
        assert spans == [unit[:3] for unit in shape(renamed(gold))[0]]
        assert shape(nlp(gold.text)._.arguments) == shape(doc._.arguments)
    assert nlp.get_pipe("argument_tagger").overlap_thresholds["These"] == 0.5


def test_calibrating_gives_a_scheme_its_roles_and_the_checklist_its_limits(trained, tmp_path):
    spacy_argmine.calibrate(trained, list(map(renamed, ESSAYS)) * 25, tmp_path / "a", roles=ROLES)
    nlp = spacy.load(tmp_path / "a")
    whole, one_sided = (nlp(essay.text)._.arguments for essay in ESSAYS)
    assert set(whole.checks.values()) == {"found"}
    assert one_sided.checks["counter-argument"] == "missing"
    assert [unit.label for unit in whole.attackers(whole.main_point)] == ["Einwand"]


def test_faint_chances_of_an_objection_do_not_add_up_over_a_long_text(trained):
    doc = spacy.load(trained)(ONE_SIDED.text)
    doc._.arguments = doc._.arguments.with_roles(ROLES)
    checker = ArgumentChecker("checker", ROLES)
    checker.limits = {"counter-argument": (0.1, 0.9)}
    verdicts = []
    for peak in (0.05, 0.5):
        LABEL_COUNTS[doc]["Einwand"] = Expected(units=2.0, peak=peak)
        verdicts.append(checker(doc)._.arguments.checks["counter-argument"])
    assert verdicts == ["missing", "unsure"]

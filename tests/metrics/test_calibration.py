import json
import random

import pytest
import spacy

from spacy_argmine import ArgumentGraph, Unit
from spacy_argmine._corpus import write_corpus
from spacy_argmine._metrics.calibration import calibrated, calibration_errors, fit
from spacy_argmine._metrics.tokens import Comparison

from ..helpers import CORPUS, ESSAY, ROOT, TRAMS


def overconfident(seed):
    """A unit that scores p is right with probability p to the fourth."""
    rng = random.Random(seed)
    units = [Unit(2 * i, 2 * i + 1, "X", score=rng.uniform(0.5, 0.999)) for i in range(2000)]
    gold = [Unit(u.start, u.end, "X") for u in units if rng.random() < u.score**4]
    text = "w " * len(units)
    words = [(unit.start, unit.end) for unit in units]
    return Comparison(ArgumentGraph(text, gold), ArgumentGraph(text, units), words)


def test_the_error_is_the_mean_gap_within_bins():
    scores, text = (0.1, 0.9, 0.9, 0.9), "w w w w"
    units = [Unit(2 * i, 2 * i + 1, "X", score=score) for i, score in enumerate(scores)]
    words = [(unit.start, unit.end) for unit in units]
    both = ArgumentGraph(text, units[2:]), ArgumentGraph(text, units)
    errors = calibration_errors([Comparison(*both, words)])
    assert errors == {"units_ece": pytest.approx((0.1 + 0.7) / 4), "relations_ece": None}


def test_fitting_on_one_sample_calibrates_another():
    weights, test = fit([overconfident(0)]), overconfident(1)
    after = test._replace(predicted=calibrated(test.predicted, weights))
    assert (
        calibration_errors([test])["units_ece"]
        > 0.3
        > 0.07
        > calibration_errors([after])["units_ece"]
    )
    assert calibrated(TRAMS, weights).units == TRAMS.units


def test_min_score_leaves_no_relation_dangling(argmine):
    every = spacy.load("spacy_argmine")(ESSAY)._.arguments
    least = sorted(unit.score for unit in every.units)[len(every) // 2]
    nlp = spacy.load("spacy_argmine", config={"components.argument_calibrator.min_score": least})
    sure = nlp(ESSAY)._.arguments
    assert [u.text for u in sure.units] == [u.text for u in every.units if u.score >= least]
    assert all(r.score >= least and r.source in sure.units for r in sure.relations)
    out = argmine("mine", ROOT / "examples/essay.txt", "--min-score", least, "-f", "jsonl")[1]
    assert json.loads(out) == {**sure.to_dict(), "id": "essay"}


def test_too_little_data_leaves_the_scores_and_stores_no_words(argmine, tmp_path):
    write_corpus(CORPUS[1:], tmp_path / "dev.jsonl", "jsonl", "en")
    model = ROOT / "tests/data/v1/pipeline"
    status, _, [notice] = argmine(
        "calibrate", model, tmp_path / "dev.jsonl", "-o", tmp_path / "new"
    )
    old, new = spacy.load(model), spacy.load(tmp_path / "new")
    assert (status, "not calibrated" in notice, "clover" in new.vocab.strings) == (0, True, False)
    assert new(TRAMS.text)._.arguments == old(TRAMS.text)._.arguments

"""Fitting a pair classifier's scores after training: alone, and with an earlier pipe's."""

import pytest
import spacy

import spacy_argmine
from spacy_argmine import ArgmineError
from spacy_argmine._graph.pairs import Pair, graph_of

from ..pair_helpers import ZOOS, train_pairs, with_topic

POINT, NOTICE, FILLER = "Cages make animals ill.", "Tickets are sold here.", "My aunt likes tea."
#: The first pipe is surest of the notice, which only the second knows to take no side.
CLAIMS = [Pair(ZOOS, t, {"claim": s}) for t, s in ((POINT, 0.8), (NOTICE, 0.95), (FILLER, 0.1))]
SIDES = [Pair(ZOOS, t, {"neutral": s}) for t, s in ((POINT, 0.05), (NOTICE, 0.95), (FILLER, 0.5))]
TEXT = f"{NOTICE} {POINT} {FILLER}"


def scores(nlp):
    records = ({"topic": ZOOS, "text": pair.text} for pair in CLAIMS)
    return [record["scores"] for record in spacy_argmine.classify(records, model=nlp)]


def claims(nlp, **settings):
    return [finding.text for finding in spacy_argmine.rank(ZOOS, TEXT, model=nlp, **settings)]


@pytest.fixture
def nlp():
    nlp = train_pairs(CLAIMS, steps=80, positive_weight=1)
    later = train_pairs(SIDES, steps=80, positive_weight=1, unit_labels=["claim"])
    nlp.add_pipe("argument_pair_classifier", "sides", source=later)
    return nlp


def test_a_revised_score_decides_the_ranking_and_the_units(nlp, tmp_path):
    assert claims(nlp) == [NOTICE, POINT]
    nlp.get_pipe("sides").stack("claim", scores(nlp) * 20, [True, False, False] * 20)
    nlp.to_disk(tmp_path)
    reloaded = spacy.load(tmp_path)
    assert [round(each["claim"]) for each in scores(reloaded)] == [1, 0, 0]
    assert claims(reloaded) == [POINT]
    assert claims(reloaded, min_score=0)[0] == POINT
    assert [unit.text for unit in reloaded(with_topic(nlp, TEXT))._.arguments.units] == [POINT]
    [finding] = spacy_argmine.rank(ZOOS, TEXT, model=reloaded)
    assert finding.score == pytest.approx(scores(reloaded)[0]["claim"], abs=1e-4)
    golds = [graph_of(Pair(ZOOS, p.text, {"claim": p.text == POINT})) for p in CLAIMS]
    assert spacy_argmine.evaluate(reloaded, golds)["pair_avgp"] == 1


def test_calibrating_moves_the_cut_and_keeps_the_order(nlp):
    golds = [graph_of(Pair(ZOOS, p.text, {"claim": p.text == NOTICE})) for p in CLAIMS]
    nlp.get_pipe("argument_pair_classifier").calibrate(golds * 20, "claim")
    point, notice, filler = (each["claim"] for each in scores(nlp))
    assert notice > 0.5 > point > filler


def test_a_label_that_the_scores_lack_is_refused(nlp):
    with pytest.raises(ArgmineError, match="'evidence'"):
        nlp.get_pipe("sides").stack("evidence", scores(nlp) * 20, [True, False, False] * 20)

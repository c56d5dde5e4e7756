from itertools import product

import numpy as np
import pytest

from spacy_argmine._decoding.theses import ThesisRule, best_sides, pool_theses
from spacy_argmine._decoding.trees import ROOT


@pytest.mark.parametrize("seed", range(40))
def test_the_sides_are_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(1, 8)
    order = rng.permutation(size).tolist()
    heads = [ROOT] * size
    for position, unit in enumerate(order):
        heads[unit] = int(rng.choice([ROOT, *order[:position]]))
    opposes, attacks = rng.normal(size=(2, size)) * 3

    def score(sides):
        differs = [
            head != ROOT and side != sides[head] for side, head in zip(sides, heads, strict=True)
        ]
        return opposes @ sides + attacks @ differs

    assert best_sides(heads, opposes, attacks) == list(
        max(product([False, True], repeat=size), key=score)
    )


@pytest.mark.parametrize(
    ("evidence", "chosen"),
    [([-2, -1, -2.5], [0, 1, 0]), ([1, -1, 3], [1, 0, 1]), ([-5, -4, -6], [0, 0, 0])],
)
def test_the_best_candidate_needs_less_evidence_than_a_restatement(evidence, chosen):
    rule = ThesisRule(linker=0.5, detector=0.5, least=-3, restatement=0)
    assert rule.choose(np.array(evidence), np.array(evidence), np.arange(3)).tolist() == chosen


def test_a_sentences_vote_goes_to_one_of_its_units():
    chosen = ThesisRule().choose(np.array([-2, 1, -2]), np.array([5, 5, 5]), np.array([0, 0, 1]))
    assert chosen.tolist() == [False, True, True]


def test_restatements_do_not_split_a_links_probability():
    arcs = np.log(
        [
            [0.97, 0.01, 0.01, 0.01],
            [0.3, 0.1, 0.35, 0.25],
            [0.1, 0.1, 0.7, 0.1],
            [0.01, 0.01, 0.01, 0.97],
        ]
    )
    pooled = np.exp(pool_theses(arcs, np.array([True, False, False, True])))
    assert pooled[1].argmax() == 0
    assert pooled[1, 0] == pytest.approx(0.3 + 0.25 + 0.1)
    assert pooled[2, 2] == pytest.approx(0.7 + 0.1 + 0.1)

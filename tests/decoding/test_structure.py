from itertools import product

import numpy as np
import pytest
from scipy.special import log_softmax

from spacy_argmine import Unit
from spacy_argmine._decoding.ilp import solve_structure
from spacy_argmine._decoding.linking import Labeller
from spacy_argmine._decoding.structure import best_structure
from spacy_argmine._decoding.trees import ROOT, best_forest
from spacy_argmine._graph.scheme import Scheme

from ..helpers import TRAMS


def is_forest(heads):
    nodes = range(len(heads))
    for _ in heads:
        nodes = [heads[node] for node in nodes if heads[node] != ROOT]
    return not nodes


def forests(size):
    return [heads for heads in product([ROOT, *range(size)], repeat=size) if is_forest(heads)]


FORESTS = {size: forests(size) for size in range(1, 6)}


def arc_score(arcs, heads):
    return sum(arcs[i, i if head == ROOT else head] for i, head in enumerate(heads))


def is_allowed(labels, heads, can_root, can_link):
    return all(
        can_root[label] if head == ROOT else can_link[label, labels[head]]
        for label, head in zip(labels, heads, strict=True)
    )


def test_best_forest_against_enumeration():
    rng = np.random.default_rng(0)
    for size in rng.integers(1, 6, 200):
        arcs = np.where(rng.random((size, size)) < 0.15, -np.inf, rng.normal(size=(size, size)))
        np.fill_diagonal(arcs, rng.normal(-2, 1, size))
        heads = best_forest(arcs)
        assert is_forest(heads)
        best = max(arc_score(arcs, forest) for forest in FORESTS[size])
        assert arc_score(arcs, heads) == pytest.approx(best)


@pytest.mark.parametrize("decode", [best_structure, solve_structure])
def test_best_structure_against_enumeration_in_random_schemes(decode, monkeypatch):
    monkeypatch.delattr("spacy_argmine._decoding.ilp.best_structure")  # the ILP gets no help
    rng = np.random.default_rng(0)
    for size in rng.integers(1, 5, 80):
        types, arcs = rng.normal(size=(size, 3)), rng.normal(size=(size, size))
        can_root, can_link = np.array([True, *(rng.random(2) < 0.4)]), rng.random((3, 3)) < 0.4
        best = max(
            types[range(size), labels].sum() + arc_score(arcs, heads)
            for labels in product(range(3), repeat=size)
            for heads in FORESTS[size]
            if is_allowed(labels, heads, can_root, can_link)
        )
        labels, heads, _ = decode(types, arcs, can_root, can_link)
        assert is_forest(heads)
        assert is_allowed(labels, heads, can_root, can_link)
        assert types[range(size), labels].sum() + arc_score(arcs, heads) == pytest.approx(best)


ESSAY_ROOTS = np.array([True, True, False])
ESSAY_LINKS = np.array([[False] * 3, [False] * 3, [False, True, True]])


def test_the_ilp_ends_on_scores_that_favour_every_cycle():
    types, arcs = np.tile([-3.0, -3, 0], (30, 1)), -np.eye(30)
    labels, heads, _ = solve_structure(types, arcs, ESSAY_ROOTS, ESSAY_LINKS)
    assert is_forest(heads)
    assert is_allowed(labels, heads, ESSAY_ROOTS, ESSAY_LINKS)


def test_a_spent_budget_still_gives_a_valid_structure():
    rng = np.random.default_rng(0)
    types, arcs = rng.normal(size=(40, 3)), rng.normal(size=(40, 40))
    labels, heads, _ = best_structure(types, arcs, ESSAY_ROOTS, ESSAY_LINKS, budget=0)
    assert is_forest(heads)
    assert is_allowed(labels, heads, ESSAY_ROOTS, ESSAY_LINKS)


@pytest.mark.parametrize("decode", [best_structure, solve_structure])
def test_fixed_labels_that_allow_no_structure_leave_the_unit_unlinked(decode):
    types = np.array([[0, -np.inf, -np.inf], [-np.inf, -np.inf, 0]])
    labels, heads, _ = decode(types, np.zeros((2, 2)), ESSAY_ROOTS, ESSAY_LINKS)
    assert (labels, heads) == ([0, 2], [ROOT, ROOT])


def test_the_graph_decoder_takes_every_allowed_link_over_the_threshold():
    rng, scheme = np.random.default_rng(0), Scheme.observe([TRAMS])
    for size in rng.integers(1, 6, 50):
        units = [Unit(i, i + 1, score=0.5) for i in range(size)]
        shapes = (size, 3), (size, 3), (size, size), (size, size, 2)
        scores = [log_softmax(rng.normal(size=shape), axis=-1) for shape in shapes]
        typed, links = Labeller(scheme, "graph", 0.4).decode(units, *scores)
        odds = np.exp(scores[2])
        assert {(r.source.start, r.target.start) for r in links} == {
            (a, b)
            for a, b in product(range(size), repeat=2)
            if (typed[a].label, typed[b].label) == ("Premise", "Claim")
            and odds[a, b] / (odds[a, b] + odds[a, a]) > 0.4
        }

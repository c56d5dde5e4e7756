from itertools import combinations

import numpy as np
import pytest

from spacy_argmine._decoding import grouping


def unit_rows(rng, count, width=6):
    rows = rng.normal(size=(count, width))
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def partition(labels):
    return {frozenset(np.flatnonzero(labels == label)) for label in set(labels) - {grouping.NONE}}


def by_brute_force(vectors, threshold):
    def likeness(pair):
        return np.mean([vectors[a] @ vectors[b] for a in pair[0] for b in pair[1]])

    groups = {frozenset([row]) for row in range(len(vectors))}
    while len(groups) > 1:
        best = max(combinations(groups, 2), key=likeness)
        if likeness(best) < threshold:
            break
        groups = groups - set(best) | {best[0] | best[1]}
    return {group for group in groups if len(group) > 1}


@pytest.mark.parametrize("seed", range(20))
def test_groups_are_those_of_average_linkage(seed):
    rng = np.random.default_rng(seed)
    vectors, threshold = unit_rows(rng, rng.integers(0, 14)), rng.uniform(0, 0.6)
    assert partition(grouping.group(vectors, threshold)) == by_brute_force(vectors, threshold)


def test_more_rows_than_are_linked_at_once(monkeypatch):
    monkeypatch.setattr(grouping, "_CHUNK", 25)
    rng = np.random.default_rng(0)
    kinds = rng.integers(0, 5, 200)
    vectors = np.eye(6)[kinds] + 0.1 * unit_rows(rng, 200)
    assert partition(grouping.group(vectors, 0.6)) == partition(kinds)


@pytest.mark.parametrize("seed", range(5))
def test_the_mean_cosine_and_levelling(seed):
    vectors = unit_rows(np.random.default_rng(seed), 9)
    mean = np.mean([a @ b for a, b in combinations(vectors, 2)])
    assert grouping.mean_cosine(vectors) == pytest.approx(mean)
    products = (levelled := grouping.levelled(vectors)) @ levelled.T
    assert products.mean(axis=1) == pytest.approx([(vectors @ vectors.T).mean()] * 9)


def test_a_match_needs_the_threshold_and_heeds_penalties():
    keys = np.eye(3)[:2]
    vectors = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0.8, 0.6, 0]])
    penalties = np.zeros((4, 2))
    assert grouping.match(vectors, keys, penalties, 0.3).keys.tolist() == [0, 1, grouping.NONE, 0]
    penalties[3, 0] = 0.6
    assert grouping.match(vectors, keys, penalties, 0.3).keys[3] == 1

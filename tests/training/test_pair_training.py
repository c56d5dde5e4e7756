from collections import Counter

import pytest

from spacy_argmine import ArgmineError
from spacy_argmine._graph.pairs import Pair
from spacy_argmine._tasks.sweeping import leave_one_topic_out
from spacy_argmine._training.pair_batcher import make_pair_batcher
from spacy_argmine._training.splits import split

from ..pair_helpers import TRAMS, ZOOS


def epoch(batcher, pairs):
    return [pair for batch in batcher.epoch(pairs) for pair in batch]


def test_every_positive_and_fresh_negatives_each_epoch():
    pairs = [Pair(ZOOS, f"text {i}", {"claim": i < 3}) for i in range(100)]
    balanced = [Pair(TRAMS, f"other {i}", {"evidence": i % 2}) for i in range(10)]
    batcher = make_pair_batcher(4, negatives=2)
    first, second = ({pair.text for pair in epoch(batcher, pairs + balanced)} for _ in range(2))
    assert len(first) == len(second) == 3 + 6 + 10
    assert first != second
    assert first & second >= {pair.text for pair in pairs[:3] + balanced}


def test_a_positive_of_one_label_is_no_likelier_a_negative_of_another():
    kinds = {"claim": (1, 0), "study": (0, 1), **{f"filler {i}": (0, 0) for i in range(20)}}
    pairs = [Pair(ZOOS, text, {"claim": a, "study": b}) for text, (a, b) in kinds.items()]
    found = epoch(make_pair_batcher(4, negatives=2, even_labels=True), pairs * 500)
    counts = Counter(pair.text for pair in found if "claim" in pair.scores)
    assert counts["claim"] == 500
    assert counts["study"] == pytest.approx(counts["filler 0"], abs=40)


def test_off_topic_negatives_use_only_labels_that_both_topics_train():
    pairs = [Pair(ZOOS, "Cages.", {"claim": 1, "study": 1}), Pair(TRAMS, "Rails.", {"claim": 1})]
    made = [p for p in epoch(make_pair_batcher(4, off_topic=20), pairs) if p not in pairs]
    assert {(p.topic, p.text) for p in made} == {(ZOOS, "Rails."), (TRAMS, "Cages.")}
    assert all(pair.scores == {"claim": 0} for pair in made)


def test_an_opposite_topic_has_the_opposite_stance():
    pairs = [
        Pair(ZOOS, "Cages.", {"pro": 1}),
        Pair("Zoos should not be closed", "Cages.", {"pro": 0}),
    ]
    found = epoch(make_pair_batcher(4, opposites={"close": ["keep"]}), pairs * 20)
    turned = [pair for pair in found if pair not in pairs]
    assert turned == [Pair("We should keep zoos", "Cages.", {"pro": 0})] * len(turned) != []


def test_a_split_keeps_groups_whole_and_fills_every_split():
    items = list(range(200))
    parts = split(items, [i % 20 for i in items], {"train": 60, "dev": 10, "test": 30}, 0)
    assert [Counter(Counter(i % 20 for i in part).values()) for part in parts.values()] == [
        {10: count} for count in (12, 2, 6)
    ]
    assert all(split(items[:3], items[:3], {"train": 98, "dev": 1, "test": 1}, 0).values())
    with pytest.raises(ArgmineError, match="cannot fill 3 splits"):
        split(items[:2], items[:2], {"train": 1, "dev": 1, "test": 1}, 0)


def test_a_topic_left_out_is_left_out_in_every_wording():
    pairs = [Pair(topic, "t") for topic in (ZOOS, TRAMS, "Should zoos be closed?", "Tea is good")]
    folds = leave_one_topic_out(pairs)
    assert [fold.test for fold in folds] == [[pairs[0], pairs[2]], [pairs[1]], [pairs[3]]]
    for fold in folds:
        assert fold.dev
        assert sorted(fold.train + fold.dev + fold.test) == sorted(pairs)

import random

import pytest

from spacy_argmine._graph.pairs import Pair
from spacy_argmine._metrics.pairs import score_pairs


def score(rows):
    golds = [Pair(topic, "text", {"x": gold}) for topic, gold, _ in rows]
    return score_pairs(golds, [{"x": predicted} for *_, predicted in rows])["pair_per_label"]["x"]


@pytest.mark.parametrize("seed", range(10))
def test_against_the_definitions(seed):
    rng = random.Random(seed)
    rows = [(topic, gold, rng.random()) for topic in "ab" for gold in [1, 1, 1, *[0] * (9 + seed)]]
    rows += [("no positives", 0, rng.random())]
    found = score(rows)

    def measures(rows):
        golds = [gold for _, gold, _ in sorted(rows, key=lambda row: -row[2])]
        places = [place for place, gold in enumerate(golds, 1) if gold]
        below = sum(golds[place:].count(0) for place in places)
        p, r = sum(golds[:5]) / 5, sum(golds[:5]) / len(places)
        return {
            "avgp": sum(hits / place for hits, place in enumerate(places, 1)) / len(places),
            "auc": below / (len(places) * golds.count(0)),
            "reciprocal_rank": 1 / places[0],
            "p@5": p,
            "r@5": r,
            "f1@5": p and 2 * p * r / (p + r),
        }

    each = [measures([row for row in rows if row[0] == topic]) for topic in "ab"]
    for name, value in measures(rows).items():
        assert found["pooled"][name] == pytest.approx(value)
        assert found["macro"][name] == pytest.approx((each[0][name] + each[1][name]) / 2)
    assert (found["map"], found["mrr"]) == (
        found["macro"]["avgp"],
        found["macro"]["reciprocal_rank"],
    )
    assert (found["topics"], found["topics_with_positives"]) == (3, 2)


def test_ties_earn_nothing_from_the_order_of_the_file():
    assert score([("a", 1, 0.5), ("a", 0, 0.5)])["mrr"] == 0.5


def test_a_missing_label_is_not_scored_and_classes_go_by_the_highest():
    golds = [Pair("a", "t", {"x": 1}), Pair("a", "t", {"y": 0})]
    scores = score_pairs(golds, [{"x": 0.9, "y": 0.9}, {"x": 0.9, "y": 0.1}])
    assert (scores["pair_accuracy"], scores["pair_auc"]) == (1, None)
    golds = [Pair("a", "t", {"x": i == 0, "y": i == 1, "z": 0}) for i in range(2)]
    assert score_pairs(golds, [{"x": 0.4, "y": 0.3, "z": 0.3}] * 2)["pair_accuracy"] == 0.5

import random
from itertools import combinations

import pytest

from spacy_argmine._graph.pairs import Pair
from spacy_argmine._graph.statements import Statement
from spacy_argmine._metrics.pairs import score_pairs
from spacy_argmine._metrics.points import score_groups, score_matches


def gold(points, others="", topic="zoos", pro=1):
    return Statement(Pair(topic, "text", {"pro": pro}), tuple(points), tuple(others))


def test_only_the_better_half_counts_and_undecided_pairs_depend_on_the_rule():
    golds = [gold("a"), gold("", "a"), gold(""), *[gold("a")] * 4]
    scores = score_matches(golds, [("a", 1 - rank / 10) for rank in range(7)])
    assert scores == pytest.approx({"map_strict": 1 / 3, "map_relaxed": (1 + 2 / 3) / 2 * 2 / 3})


def test_a_missing_match_in_the_better_half_is_wrong_and_ranks_first():
    scores = score_matches([gold("a")] * 4, [("a", 0.5), None, None, None])
    assert scores["map_relaxed"] == 1 / 2 * 1 / 2


def test_each_side_of_each_topic_counts_alike():
    golds = [*[gold("a")] * 8, *[gold("b", "a", pro=0)] * 2]
    assert score_matches(golds, [("a", 0.5)] * 10)["map_strict"] == 0.5


@pytest.mark.parametrize("seed", range(5))
def test_pairwise_f1_is_that_of_listing_the_pairs(seed):
    rng = random.Random(seed)
    golds = [gold(rng.choice(["", "a", "b", "c", "ab"]), topic=rng.choice("xy")) for _ in range(60)]
    groups = [rng.choice([None, 0, 1, 2]) for _ in golds]
    each = []
    for topic in "xy":
        own = [n for n, g in enumerate(golds) if g.pair.topic == topic and len(g.points) == 1]
        wanted = {(a, b) for a, b in combinations(own, 2) if golds[a].points == golds[b].points}
        found = {(a, b) for a, b in combinations(own, 2) if groups[a] == groups[b] is not None}
        each.append(2 * len(wanted & found) / (len(wanted) + len(found)))
    assert score_groups(golds, groups)["pairwise_f1"] == pytest.approx(sum(each) / 2)


def test_pearson_takes_the_gold_scores_as_they_are():
    golds = [Pair("zoos", "text", {"quality": value}) for value in (0.6, 0.7, 0.9)]
    for found, wanted in (((0.1, 0.2, 0.4), 1), ((0.5, 0.5, 0.5), None)):
        scores = score_pairs(golds, [{"quality": value} for value in found])
        assert scores["pair_per_label"]["quality"]["pearson"] == pytest.approx(wanted)

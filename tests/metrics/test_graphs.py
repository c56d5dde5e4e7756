import random
import re

import pytest

from spacy_argmine import ArgumentGraph, Unit
from spacy_argmine._metrics.graphs import LEVELS, score_graphs
from spacy_argmine._metrics.tokens import Comparison

from ..helpers import TRAMS, graph


def compare(gold, predicted):
    return Comparison(gold, predicted, [m.span() for m in re.finditer(r"\w+|\S", gold.text)])


def counts(scores, task, level="100"):
    return tuple(scores[f"{task}_{name}_{level}"] for name in ("tp", "fp", "fn"))


def score(gold, predicted, rule=None):
    return score_graphs([compare(graph(gold), graph(predicted))], rule)


def test_every_unit_gives_one_relation():
    scores = score_graphs([compare(TRAMS, TRAMS)])
    assert (scores["rule"], scores["f1_100"], counts(scores, "r")) == ("eger", 1.0, (6, 0, 0))
    by_label = {label: row["tp"] for label, row in scores["r_per_label_100"].items()}
    assert by_label == {"root": 2, "For": 1, "Against": 1, "supports": 1, "attacks": 1}


def test_half_is_not_enough():
    assert counts(score("[C+ a b c d]", "[C+ a b] c d"), "c", "50") == (0, 1, 1)
    scores = score("[C+ a b c d]", "[C+ a b c] d")
    assert (scores["c_f1_50"], scores["c_f1_100"]) == (1.0, 0.0)


def test_a_claim_points_to_its_own_graphs_last_thesis():
    assert counts(score("[M a] [C+ b] [M c]", "[M a] [C+ b] c"), "r") == (1, 1, 2)


def test_the_type_of_the_target_is_not_checked():
    assert counts(score("[C+ a] [P+0 b] [P+1 c]", "[C+ a] [C+ b] [P+1 c]"), "r") == (2, 1, 1)


def test_a_hanging_premise_is_a_false_positive():
    assert counts(score("[C+ a] [P+0 b]", "[C+ a] [P b]"), "r") == (1, 1, 1)


def test_other_schemes_are_scored_on_stored_relations():
    scores = score("[C a] [P+0 b] [C+0 c]", "[C a] [P+0 b] [C c]")
    assert (scores["rule"], counts(scores, "r")) == ("stored", (1, 0, 1))
    assert scores["f1_100"] == pytest.approx(0.8)


def test_unit_counts_against_comparing_all_pairs():
    rng = random.Random(0)
    for _ in range(200):
        sides = [
            [(rng.choice("AB"), *sorted(rng.sample(range(9), 2))) for _ in range(rng.randint(0, 4))]
            for _ in range(2)
        ]
        graphs = [
            ArgumentGraph("w " * 8, [Unit(2 * a, 2 * b - 1, label) for label, a, b in side])
            for side in sides
        ]
        scores = score_graphs([compare(*graphs)])
        for level, threshold in LEVELS.items():
            hits = [
                (i, j)
                for i, (x, a, b) in enumerate(sides[0])
                for j, (y, c, d) in enumerate(sides[1])
                if x == y and len({*range(a, b)} & {*range(c, d)}) > threshold * max(b - a, d - c)
            ]
            tp, matched = len({i for i, _ in hits}), len({j for _, j in hits})
            assert counts(scores, "c", level) == (tp, len(sides[1]) - matched, len(sides[0]) - tp)


def test_morios_rule_folds_stance_into_the_type_and_counts_premise_links():
    scores = score("[M a] [C+ b] [P+1 c]", "[M a] [C- b] [P+1 c]", "morio")
    assert (counts(scores, "c"), counts(scores, "r")) == ((2, 1, 1), (1, 0, 0))
    assert counts(score("[C+ ab]", "[C+ a]b", "morio"), "c") == (0, 1, 1)
    assert counts(score("[C+ ab]", "[C+ a]b", "eger"), "c") == (1, 0, 0)


def test_baos_rule_checks_both_types_and_links_claims_within_a_paragraph():
    gold = "[M a] [C+ b].\n\n[C- c] [P+2 d]."
    assert counts(score(gold, gold, "bao"), "r") == (2, 0, 0)
    assert counts(score(gold, "[M a] [C+ b].\n\n[M c] [P+2 d].", "bao"), "r") == (1, 1, 1)


def test_token_scores():
    scores = score("[C+ a b] c [P+0 d e]", "[C+ a b c] [P-0 d e]")
    assert scores["token_accuracy"] == 2 / 5
    precision, recall = (1 + 2 / 3 + 0) / 3, (1 + 1 + 0) / 3
    assert scores["bio_macro_f1"] == pytest.approx(2 * precision * recall / (precision + recall))


def test_links_by_distance():
    scores = score("[C+ a] [P+0 b] [P+0 c] [P+2 d]", "[C+ a] [P+0 b] [P+1 c] d")
    assert scores["r_by_distance"] == {
        "1": {"gold": 2, "spans_found": 1, "found": 1, "accuracy": 0.5},
        "2": {"gold": 1, "spans_found": 1, "found": 0, "accuracy": 0.0},
    }

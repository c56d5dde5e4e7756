import random
import re
from itertools import accumulate

import pytest

from spacy_argmine import ArgumentGraph, Relation, Unit
from spacy_argmine._metrics.graphs import LEVELS, Comparison, score_graphs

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


def read_absolute_conll(path):
    """Eger's three-column files, each token replaced by one letter."""
    for block in re.split(r"\n\s*\n", path.read_text(encoding="utf-8").strip()):
        tags = [line.split("\t")[-1].strip() for line in block.split("\n")]
        numbers = list(accumulate(tag[0] == "B" for tag in tags))
        units, links = {}, []
        for i in (i for i, tag in enumerate(tags) if tag[0] == "B"):
            end = next((j for j in range(i + 1, len(tags)) if tags[j][0] != "I"), len(tags))
            label, *rest = tags[i][2:].split(":")
            units[numbers[i]] = Unit(2 * i, 2 * end - 1, label, rest[0] if len(rest) == 1 else None)
            if len(rest) == 2 and tags[int(rest[0]) - 1][0] == "B":
                links.append((numbers[i], numbers[int(rest[0]) - 1], rest[1]))
        relations = [Relation(units[a], units[b], label) for a, b, label in links if a != b]
        yield ArgumentGraph("w " * len(tags), units.values(), relations)


@pytest.mark.corpus
def test_egers_predictions_get_egers_counts(corpora):
    folder = corpora / "eger-conll"
    golds = read_absolute_conll(folder / "Essay_Level" / "test.dat.abs")
    found = read_absolute_conll(folder / "prediction" / "maj_best10.out.corr.abs")
    scores = score_graphs([compare(*pair) for pair in zip(golds, found, strict=True)], "eger")
    assert counts(scores, "c") == (768, 395, 498)
    assert counts(scores, "c", "50") == (844, 319, 422)
    assert counts(scores, "r") == (423, 740, 843)
    assert counts(scores, "r", "50") == (482, 681, 784)

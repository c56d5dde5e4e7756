import pytest

from spacy_argmine import ArgmineError
from spacy_argmine._metrics import statistics

from ..helpers import graph
from .test_graphs import compare

GOLD = graph("[C+ a] [P+0 b]")
RIGHT, WRONG = compare(GOLD, GOLD), compare(GOLD, graph("[M a] [M b]"))


def test_an_interval_is_that_of_the_binomial_distribution():
    found = statistics.intervals([RIGHT, WRONG] * 50, "eger")
    assert found["c_f1_100"] == pytest.approx([0.4, 0.6], abs=0.011)
    assert statistics.intervals([RIGHT] * 3, "eger")["r_f1_50"] == [1, 1]


def test_six_wins_out_of_six_happen_by_chance_once_in_32():
    tests = statistics.paired_tests([RIGHT] * 8, [WRONG] * 6 + [RIGHT] * 2, "eger")
    assert tests["c_f1_100"] == {"better": 6, "worse": 0, "p": pytest.approx(1 / 32)}
    assert statistics.paired_tests([RIGHT] * 2, [RIGHT] * 2, "eger")["r_f1_100"]["p"] == 1


def test_one_document_is_too_few():
    with pytest.raises(ArgmineError, match="at least two documents"):
        statistics.intervals([RIGHT], "eger")

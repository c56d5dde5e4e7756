import pytest

from spacy_argmine import ArgmineError, ArgumentGraph

from ..helpers import TRAMS, graph


def lines(found):
    return [(point.unit.text, point.weight) for point in found.outline()]


def test_the_thesis_comes_once_and_then_the_claims_by_weight():
    assert lines(TRAMS) == [
        ("trams should run all night", 6),
        ("Workers need them", 3),
        ("the service is costly", 1),
    ]
    assert TRAMS.main_point == TRAMS.units[0]


def test_without_a_thesis_the_weightiest_claim_is_the_main_point():
    found = graph("[C+ Tea is cheap]. [C+ Tea is safe], as [P+1 it is boiled].")
    assert found.main_point.text == "Tea is safe"


def test_premises_stand_in_where_there_are_no_claims():
    found = graph("[M Walk]: [P+0 it is free] and [P+0 it is healthy], as [P+2 doctors say so].")
    assert lines(found) == [("Walk", 4), ("it is healthy", 2), ("it is free", 1)]


def test_no_units_give_no_main_point():
    assert (ArgumentGraph("Hello.").main_point, ArgumentGraph("Hello.").outline()) == (None, [])


def test_argues_and_metadata_are_plain_data():
    judged = ArgumentGraph("Hello.", argues=0.25, metadata={"author": "A", "pages": [0]})
    again = ArgumentGraph.from_dict(judged.to_dict())
    assert (again.argues, again.metadata) == (0.25, {"author": "A", "pages": [0]})
    assert not {"argues", "metadata"} & TRAMS.to_dict().keys()
    with pytest.raises(ArgmineError, match="from 0 to 1"):
        ArgumentGraph("Hello.", argues=2)

import json

import pytest

from spacy_argmine import ArgmineError, ArgumentGraph, Relation, Unit
from spacy_argmine._graph.scheme import Scheme

from ..helpers import CORPUS, TRAMS, graph


def test_walking_follows_relations_and_stances():
    first, need, nurses, drive, costly, last = TRAMS.units
    assert TRAMS.roots == TRAMS.theses == [first, last]
    assert TRAMS.supporters(need) == [nurses]
    assert TRAMS.attackers(need) == [drive]
    assert TRAMS.supporters(first) == TRAMS.supporters(last) == [need]
    assert TRAMS.attackers(last) == [costly]
    assert TRAMS.target(nurses) == need
    assert TRAMS.target(costly) == last
    assert TRAMS.targets(costly) == [first, last]
    assert TRAMS.target(first) is None


def test_claims_are_roots_without_a_thesis():
    found = graph("[C+ Go], as [P+0 it is late].")
    assert found.roots == [found.units[0]]


def test_units_are_sorted_and_relations_follow_them():
    late, early = Unit(4, 7, "B"), Unit(0, 3, "A")
    found = ArgumentGraph("one two", [late, early], [Relation(late, Unit(0, 3, "A"), "x")])
    assert [(u.id, u.text) for u in found.units] == [(0, "one"), (1, "two")]
    assert found.relations[0].source is found.units[1]
    assert found.relations[0].target is found.units[0]


def test_equal_units_stay_apart():
    a, b = Unit(0, 3, "A"), Unit(0, 3, "A")
    relation = ArgumentGraph("one", [a, b], [Relation(b, a, "x")]).relations[0]
    assert (relation.source.id, relation.target.id) == (1, 0)


def test_dict_round_trip():
    unit = Unit(0, 9, "A", "For", 0.5, fragments=((0, 1), (8, 9)), attributes={"Hedged": True})
    for original in [*CORPUS, ArgumentGraph("a b c d e", [unit])]:
        copy = ArgumentGraph.from_dict(json.loads(json.dumps(original.to_dict())))
        assert (copy.id, copy.units, copy.relations) == (
            original.id,
            original.units,
            original.relations,
        )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "upgrade"),
        ({"text": None}, "'text' is missing"),
        ({"units": "none"}, "'units' cannot be"),
        ({"units": [{"start": 0, "end": 99}]}, "outside the text"),
        ({"units": [{"start": 0, "end": 3, "text": "two"}]}, "other text"),
        ({"units": [{"start": 0, "end": 3, "score": 7}]}, "not from 0 to 1"),
        ({"units": [{"start": 0, "end": 3, "fragments": [[0]]}]}, "pairs"),
        ({"units": [{"id": 1, "start": 0, "end": 3}] * 2}, "two units have the id"),
        ({"relations": [{"source": 0, "target": 5, "label": "x"}]}, "does not exist"),
        ({"relations": [{"source": 0, "target": 0, "label": "x"}]}, "itself"),
    ],
)
def test_bad_records_name_the_cause(change, message):
    with pytest.raises(ArgmineError, match=message):
        ArgumentGraph.from_dict({"text": "one two", "units": [{"start": 0, "end": 3}], **change})


def test_scheme_is_what_the_corpus_shows():
    scheme = Scheme.observe(CORPUS)
    assert scheme.roots == {"MajorClaim", "Claim"}
    assert {(a, b) for a, _, b in scheme.links} == {("Premise", "Claim"), ("Premise", "Premise")}
    assert {s for label, s in scheme.stances if label == "Claim"} == {"For", "Against"}
    assert Scheme.from_dict(json.loads(json.dumps(scheme.to_dict()))) == scheme

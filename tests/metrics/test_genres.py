import pytest

import spacy_argmine
from spacy_argmine import ArgumentGraph, Relation, Unit

from ..helpers import TRAMS, graph

FOUND = graph(
    "[M Ban cars]. [C- They are handy], but [P-1 buses run]. [M So ban them]. [M Thanks]."
)


def with_roles(roles, links, judged=("thesis", "opposing", "links")):
    units = [Unit(u.start, u.end + 1, role) for u, role in zip(FOUND.units, roles, strict=False)]
    relations = [Relation(units[a], units[b], "") for a, b in links]
    return ArgumentGraph(FOUND.text, units, relations, metadata={"judged": list(judged)})


def test_a_recap_is_neither_right_nor_wrong_and_a_claims_tie_is_a_link():
    gold = with_roles(["thesis", "opposing", "other", "recap"], [(1, 0), (2, 0)])
    scores = spacy_argmine.score([gold], [FOUND])
    assert (scores["rule"], scores["thesis_p"], scores["thesis_r"]) == ("genres", 0.5, 1)
    assert (scores["opposing_f1"], scores["links_f1"], scores["with_units"]) == (1, 0.5, 1)
    assert scores["covered"] == pytest.approx(48 / len(FOUND.text))


def test_only_what_a_corpus_annotates_is_judged():
    scores = spacy_argmine.score([with_roles(["thesis", "opposing"], [], ["thesis"])], [FOUND])
    assert [key for key in scores if key.endswith("_f1")] == ["thesis_f1"]


def test_gold_in_our_own_scheme_agrees_with_itself():
    scores = spacy_argmine.score([TRAMS], [TRAMS], rule="genres")
    assert scores["thesis_f1"] == scores["opposing_f1"] == scores["links_f1"] == 1

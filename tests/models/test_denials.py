import re

import pytest
import spacy

from spacy_argmine import ArgumentGraph, Relation, Unit
from spacy_argmine._graph.sides import sides_of

from ..helpers import DATA, graph, load_or_skip, shape

DENIALS = (DATA / "denials.txt").read_text(encoding="utf-8").splitlines()[1:]
NLP = spacy.blank("en")
NLP.add_pipe("argument_denials")


def widened(markup, score=0.9):
    given = graph(markup)
    units = [Unit(u.start, u.end, u.label, u.stance, score) for u in given.units]
    links = [Relation(units[r.source.id], units[r.target.id], r.label) for r in given.relations]
    doc = NLP.make_doc(given.text)
    doc._.arguments = ArgumentGraph(given.text, units, links)
    return NLP(doc)._.arguments


def reverses(found, start, end):
    """Whether a unit on the writer's side says no more than what the writer denies."""
    sides, lead = sides_of(found), re.search(r"(?:\b(?:that|to) )?$", found.text[:start])
    return any(sides[u.id] > 0 and lead.start() <= u.start and u.end <= end for u in found.units)


@pytest.mark.parametrize("sentence", DENIALS)
def test_a_unit_that_lost_its_denial_gets_it_back(sentence):
    [unit] = widened(sentence.replace("[", "[M ")).units
    whole = re.sub(r"[][]|\.$|^(?:Frankly|However|Personally), ", "", sentence)
    assert unit.text == whole


@pytest.mark.parametrize(
    "markup",
    [
        "There is no doubt that [M the pier needs paint].",
        "Nobody can deny that [M the pier needs paint].",
        "Last but not least, [C+ the pier needs paint].",
        "I have never been there, but [M the pier needs paint].",
        "[M We should not wait], because [P+0 the pier needs paint].",
        "[M Do not wait]. [P+0 The pier needs paint].",
        "[M Paint it]. It is a myth that [C- paint harms the fish].",
    ],
)
def test_other_units_stay_as_they_are(markup):
    assert shape(widened(markup)) == shape(graph(markup))


def test_what_a_person_marked_stays():
    assert widened("I doubt that [M it will last].", score=1).units[0].text == "it will last"


def test_a_frame_that_was_taken_for_a_unit_joins_its_statement():
    found = widened("[M I disagree] that [P+0 the pier is safe], as [P+1 it sways].")
    assert shape(found) == shape(graph("[M I disagree that the pier is safe], as [P+0 it sways]."))


@pytest.mark.parametrize("name", ["general", "general-large"])
@pytest.mark.parametrize("after", ["", " The figures from last year point the other way."])
def test_the_general_models_never_reverse_the_writer(name, after):
    texts = [re.sub(r"[][]", "", sentence) + after for sentence in DENIALS]
    graphs = [doc._.arguments for doc in load_or_skip(name).pipe(texts)]
    denied = [(sentence.index("["), sentence.index("]") - 1) for sentence in DENIALS]
    assert [g.text for g, at in zip(graphs, denied, strict=True) if reverses(g, *at)] == []
    assert sum(map(bool, graphs)) >= 0.8 * len(DENIALS) >= 48

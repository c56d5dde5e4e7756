"""What spaCy's users do to Docs keeps the graph, or else says that it does not."""

from dataclasses import replace

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from spacy_argmine._doc.docs import annotated_doc
from spacy_argmine._graph.editing import with_units

from ..helpers import TRAMS, graph, shape

NLP = spacy.blank("en")
FOUND = with_units(TRAMS, {u.id: replace(u, score=0.5 + u.id / 100) for u in TRAMS.units})
SCORES = [unit.score for unit in FOUND.units]


@pytest.fixture
def doc():
    return annotated_doc(NLP, FOUND)


def scores(doc):
    return [unit.score for unit in doc._.arguments.units]


def test_a_list_of_the_spans_that_are_wanted_keeps_their_links(doc):
    doc.spans["arguments"] = [*list(doc.spans["arguments"])[1:3], Span(doc, 0, 2, "Title")]
    found = doc._.arguments
    assert [(u.stance, u.score) for u in found.units] == [(None, 1), ("For", 0.51), (None, 0.52)]
    assert (shape(found)[1], found.id) == ([(2, 1, "supports")], "trams")


def test_joined_docs_keep_every_graph(doc):
    other = graph("[C- Buses do], as [P+0 they are cheap].")
    joined = Doc.from_docs([annotated_doc(NLP, other), doc])._.arguments
    assert [unit.text for unit in joined.units] == [u.text for u in (*other.units, *FOUND.units)]
    assert shape(joined)[1] == [(1, 0, "supports"), (4, 3, "supports"), (5, 3, "attacks")]
    assert [unit.score for unit in joined.units] == [1, 1, *SCORES]
    assert joined.units[0].stance == "Against"


def test_a_span_has_the_graph_of_its_text(doc):
    span = doc.char_span(FOUND.units[1].start, FOUND.units[2].end)
    copied, assigned = span.as_doc(copy_user_data=True), span.as_doc()
    assigned._.arguments = span._.arguments
    expected = shape(graph("[C+ Workers need them], since [P+0 nurses finish late]"))
    for part in (copied, assigned):
        assert (shape(part._.arguments), scores(part)) == (expected, [0.51, 0.52])


def test_json_keeps_the_graph_when_asked(doc):
    again = Doc(NLP.vocab).from_json(doc.to_json(underscore=["arguments_dict"]))
    assert again._.arguments == FOUND


@pytest.mark.parametrize("way", ["json", "docbin"])
def test_where_links_are_lost_there_is_a_warning_and_the_scores_stay(doc, way):
    if way == "json":
        again = Doc(NLP.vocab).from_json(doc.to_json())
    else:
        [again] = DocBin(docs=[doc]).get_docs(NLP.vocab)
        again.spans["arguments"] = list(again.spans["arguments"])
    with pytest.warns(UserWarning, match="lost their stances and relations"):
        assert scores(again) == SCORES


def test_a_copy_can_be_merged_and_stored(doc):
    copied = doc.copy()
    with copied.retokenize() as retokenizer:
        retokenizer.merge(copied[0:4])
    assert Doc(NLP.vocab).from_bytes(copied.to_bytes())._.arguments == FOUND


def test_deleting_the_spans_deletes_the_graph(doc):
    del doc.spans["arguments"]
    assert doc._.arguments.units == []

import gc
import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin, SpanGroup
from spacy.vocab import Vocab

from spacy_argmine import ArgmineError
from spacy_argmine._doc.docs import annotated_doc

from ..helpers import TRAMS, graph, shape

NLP = spacy.blank("en")
TEXTS = [unit.text for unit in TRAMS.units]


@pytest.fixture
def doc():
    return annotated_doc(NLP, TRAMS)


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab())),
        lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: doc.copy(),
    ],
)
def test_the_graph_survives_copying(doc, copy):
    copied = copy(doc)
    assert copied._.arguments == TRAMS
    assert [span.text for span in copied.spans["arguments"]] == TEXTS
    assert all(unit.span.doc is copied for unit in copied._.arguments.units)


@pytest.mark.parametrize("stored", ["never", "before", "after"])
def test_the_graph_survives_retokenisation(doc, stored):
    if stored == "before":
        doc = Doc(Vocab()).from_bytes(doc.to_bytes())
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        retokenizer.merge(doc[5:8])
        retokenizer.split(doc[9], ["ni", "ght"], heads=[(doc[9], 0), (doc[9], 0)])
    if stored == "after":
        doc = Doc(Vocab()).from_bytes(doc.to_bytes())
    assert doc._.arguments == TRAMS
    assert [unit.span.text for unit in doc._.arguments.units] == TEXTS
    assert [span.text for span in doc.spans["arguments"]] == TEXTS


def test_the_spans_follow_a_merge_though_nobody_reads_the_graph(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:4])
    assert [span.text for span in doc.spans["arguments"]] == TEXTS


def test_an_added_span_survives_a_merge(doc):
    doc.spans["arguments"].append(doc[0:2])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[5:8])
    assert [unit.text for unit in doc._.arguments.units] == ["Night trams", *TEXTS]
    assert len(doc._.arguments.relations) == 2


def test_a_merge_across_a_boundary_widens_the_span_but_not_the_offsets(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[4:6])
    assert doc._.arguments == TRAMS
    assert doc._.arguments.units[0].span.text == "think trams should run all night"


def test_units_keep_their_doc_alive():
    unit = annotated_doc(NLP, TRAMS)._.arguments.units[0]
    gc.collect()
    assert (unit.span.text, unit.span.label_) == (TEXTS[0], "MajorClaim")


def test_reading_does_not_annotate():
    doc = NLP("Nothing here.")
    assert doc._.arguments.units == doc._.arguments.relations == []
    assert "arguments" not in doc.spans


def test_setter_takes_a_dict_and_keeps_other_attrs(doc):
    doc.spans["arguments"].attrs["mine"] = 1
    doc._.arguments = {"units": [{"start": 0, "end": 5, "label": "X"}]}
    assert [unit.text for unit in doc._.arguments.units] == ["Night"]
    assert doc.spans["arguments"].attrs["mine"] == 1


def test_setter_refuses_the_graph_of_another_text():
    with pytest.raises(ArgmineError, match="another text"):
        NLP("Other words.")._.arguments = TRAMS


def test_assigned_spans_become_the_units(doc):
    doc.spans["arguments"] = [doc[0:2]]
    assert shape(doc._.arguments) == ([(0, 11, "", None)], [])


def test_deleting_a_span_takes_only_its_relations_along(doc):
    group = doc.spans["arguments"]
    kept = [span for span in group if span.text != "nurses finish late"]
    doc.spans["arguments"] = SpanGroup(doc, attrs=group.attrs, spans=kept)
    found = doc._.arguments
    assert [(r.source.text, r.label) for r in found.relations] == [("some nurses drive", "attacks")]
    assert found.units[1].stance == "For"


def test_tokens_are_split_at_unit_boundaries():
    glued = graph("[C+ Run all night].[P+0 nurses finish late].")
    doc = annotated_doc(NLP, glued)
    assert doc.text == glued.text
    assert [span.text for span in doc.spans["arguments"]] == ["Run all night", "nurses finish late"]

"""`brief`, and the scores that the debate model borrows, on articles written for this project."""

import pytest

import spacy_argmine
from spacy_argmine import ArgmineError, BriefPoint, Quotation
from spacy_argmine._views.brief import render_brief_page, render_markdown

from ..helpers import ROOT

ARTICLES = ROOT / "examples" / "articles"
TOPIC = "We should ban fireworks"
HARM = "Fireworks cause serious and avoidable injuries, most of them to children"


@pytest.fixture(scope="module")
def debate():
    return spacy_argmine.load("debate")


def test_points_have_their_sides_their_evidence_and_their_places(debate):
    found = spacy_argmine.brief(TOPIC, ARTICLES, model=debate)
    [harm] = [point for point in found if point.claim.text == HARM]
    assert harm.stance == "For"
    [dogs] = [point for point in found if any("900 dog" in each.text for each in point.evidence)]
    assert dogs.stance == "For"
    assert "dogs" in dogs.claim.text or "pets" in dogs.claim.text
    assert {point.stance for point in found} == {"For", "Against"}
    texts = {text.id: text.text for text in spacy_argmine.read_texts(ARTICLES)}
    pieces = [piece for point in found for piece in point.evidence]
    assert len({piece.text for piece in pieces}) == len(pieces)
    for quoted in (*pieces, *(point.claim for point in found)):
        assert texts[quoted.source][quoted.start : quoted.end] == quoted.text


def test_repeats_are_folded_and_what_states_nothing_is_left_out(debate):
    texts = [
        f"Fireworks and Public Safety\n\n{TOPIC}. Critics argue that {HARM.lower()}.",
        "Fireworks injure many children every year. This is because fireworks are dangerous.",
    ]
    [point] = spacy_argmine.brief(TOPIC, texts, model=debate)
    claims = {claim.text for claim in (point.claim, *point.repeats)}
    assert claims == {HARM.lower(), "Fireworks injure many children every year"}


def test_an_unrelated_topic_and_a_model_of_another_kind(debate):
    assert spacy_argmine.brief("We should tax sugar", ARTICLES, model=debate) == []
    with pytest.raises(ArgmineError):
        spacy_argmine.brief(TOPIC, ARTICLES, model="essays")


def test_what_takes_no_side_is_neutral(debate):
    texts = ["The meeting is on Tuesday.", f"{HARM}.", "ban them lol"]
    records = spacy_argmine.classify(({"topic": TOPIC, "text": t} for t in texts), model=debate)
    notice, argument, quip = (record["scores"] for record in records)
    assert notice["neutral"] > 0.5 > argument["neutral"]
    assert argument["quality"] > quip["quality"]


def test_a_text_stays_text():
    claim = Quotation(source="a", start=0, end=9, text="<b>*x*</b> [y](http://z)", score=1)
    points = [BriefPoint(claim=claim, stance="For", evidence=(), repeats=(), answer=None)]
    assert r"\<b\>\*x\*\</b\> \[y\](http\://z)" in "".join(render_markdown("#", points))
    assert "<b>*x*" not in "".join(render_brief_page("#", points))

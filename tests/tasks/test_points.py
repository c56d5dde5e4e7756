"""`points` with the bundled model, on comments written for this project."""

import csv
import json

import pytest

import spacy_argmine
from spacy_argmine import ArgmineError
from spacy_argmine._text.statements import contradicts

from ..helpers import ROOT

COMMENTS = ROOT / "examples" / "consultation.csv"
BUSES, CYCLING, PARKING = {"1", "2", "3", "4", "10"}, {"5", "6", "7"}, {"8", "9", "10"}


@pytest.fixture(scope="module")
def model():
    return spacy_argmine.load("points")


def sources(point):
    return {member.source for member in point.members}


def test_the_points_of_an_open_question(model):
    *named, rest = spacy_argmine.points(COMMENTS, model=model)
    assert [sources(point) for point in named[:1]] == [BUSES]
    assert {sources(point) >= CYCLING for point in named} == {True, False}
    assert (named[0].count, named[0].authors) == (5, 4)
    assert rest.text is None
    assert "13" in sources(rest)
    for point in named:
        assert point.stance is None
        assert point.text in [member.text for member in point.members]


def test_every_statement_is_quoted_once_from_its_place(model):
    texts = {text.id: text.text for text in spacy_argmine.read_texts(COMMENTS)}
    members = [m for point in spacy_argmine.points(COMMENTS, model=model) for m in point.members]
    assert all(texts[m.source][m.start : m.end] == m.text for m in members)
    words = sorted(word for member in members for word in member.text.split())
    assert words == sorted(" ".join(texts.values()).split())


def test_counting_against_given_key_points(model):
    keys = ["Parking costs too much", "Buses are unreliable", "Dogs bark at night"]
    found = {p.text: p for p in spacy_argmine.points(COMMENTS, key_points=keys, model=model)}
    assert [sources(found[key]) for key in keys] == [PARKING, BUSES, set()]
    assert sources(found[None]) >= {"11", "12", "13"}


def test_a_denial_is_not_counted_with_what_it_denies(model):
    comments = ["The town needs a new car park."] * 2 + ["The town does not need a new car park."]
    [point, rest] = spacy_argmine.points(comments, key_points=comments[:1], model=model)
    assert (point.count, rest.count) == (2, 1)


def test_sides_and_what_takes_none(model):
    comments = {
        "Zoos are cruel, since animals suffer in small cages.": "For",
        "Zoos protect endangered species from extinction.": "Against",
        "The meeting is on Tuesday.": None,
    }
    found = spacy_argmine.points(
        list(comments), topic="We should ban zoos", model=model, stance_model=model
    )
    assert {m.text: point.stance for point in found for m in point.members} == comments


@pytest.mark.parametrize("comments", [[], [" "], ["Only one comment is here."]])
def test_too_few_comments_make_no_point(model, comments):
    found = spacy_argmine.points(comments, model=model)
    assert [(p.text, p.count) for p in found] == [(None, 1) for text in comments if text.strip()]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"topic": " "}, "the topic is empty"),
        ({"threshold": 2}, "from 0 to 1"),
        ({"key_points": []}, "holds no key points"),
        ({"author_column": "name"}, "no comment has such a column"),
        ({"model": "essays"}, "has no argument_embedder"),
    ],
)
def test_mistakes(settings, cause):
    with pytest.raises(ArgmineError, match=cause):
        spacy_argmine.points(COMMENTS, **settings)


def test_the_command_s_formats(argmine, tmp_path):
    comments = tmp_path / "comments.txt"
    comments.write_text("=1+1 <b>Buses</b> are late.\n=1+1 <b>Buses</b> are late.\n")
    status, out, _ = argmine("points", comments, "--lines", "--format", "jsonl")
    [record] = map(json.loads, out.splitlines())
    assert (status, record["count"], record["stance"]) == (0, 2, None)
    assert record["members"][0].keys() >= {"source", "start", "end", "text", "score"}
    for name in ("points.csv", "points.html"):
        assert argmine("points", comments, "--lines", "-o", tmp_path / name)[0] == 0
    rows = list(csv.DictReader((tmp_path / "points.csv").read_text("utf-8-sig").splitlines()))
    assert [row["text"][:2] for row in rows] == ["'="] * 2
    assert "&lt;b&gt;Buses" in (page := (tmp_path / "points.html").read_text("utf-8"))
    assert "<b>Buses" not in page


def test_the_key_points_are_not_overwritten(argmine, tmp_path):
    keys = tmp_path / "keys.csv"
    keys.write_text("text\nBuses are late\n")
    assert argmine("points", COMMENTS, "--key-points", keys, "-o", keys)[0] != 0
    assert keys.read_text() == "text\nBuses are late\n"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("The ban worked.", "The ban didn't work.", True),
        ("The town has a pool.", "The town does not have a pool.", True),
        ("Fares will fall.", "Fares won't fall.", True),
        ("Fares do not fall.", "Fares never fall.", False),
        ("Fares will fall.", "Rents will not rise.", False),
    ],
)
def test_a_negation_is_seen_through_the_verbs_form(first, second, expected):
    assert contradicts(first, second) == contradicts(second, first) == expected

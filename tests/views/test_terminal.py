import re

import pytest

from spacy_argmine._cli.output import screen_for
from spacy_argmine._feedback.remarks import MESSAGES
from spacy_argmine._feedback.reviewer import Reviewer
from spacy_argmine._views.feedback import render_feedback
from spacy_argmine._views.terminal import (
    PLAIN,
    Screen,
    render_outline,
    render_tree,
)

from ..helpers import RICH, TRAMS, graph
from .samples import PAPER, RECIPE


def feedback_view(graph, screen=PLAIN):
    reviewer = Reviewer(MESSAGES)
    return render_feedback(reviewer.review(graph), reviewer.wording, screen)


VIEWS = [render_tree, render_outline]


@pytest.mark.parametrize("width", [None, 24, 40])
def test_colour_changes_no_character(width):
    for drawn in (TRAMS, RICH):
        coloured = render_tree(drawn, Screen(width, colour=True))
        assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == render_tree(drawn, Screen(width))
    assert "\x1b[31m(attacks):" in render_tree(TRAMS, Screen(width, colour=True))


def test_only_a_terminal_gets_colour(monkeypatch, tmp_path):
    assert screen_for(None) == Screen()
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert (screen_for(None).colour, screen_for(tmp_path / "out").colour) == (True, False)
    monkeypatch.setenv("NO_COLOR", "1")
    assert not screen_for(None).colour


def test_the_outline_has_the_main_point_and_then_the_claims_by_weight():
    essay = graph(
        "[M Keep the trams]. [C+ They are pretty]. [C- They are costly], as [P+2 rails wear]."
    )
    assert render_outline(essay).splitlines() == [
        "Main point: Keep the trams",
        "Other points, the most fully argued first:",
        "  1. (against) They are costly",
        "  2. They are pretty",
    ]


@pytest.mark.parametrize(
    ("markup", "last"),
    [
        ("[M Keep the trams], though [P-0 rails wear].", "  1. (against) rails wear"),
        ("[C+ Keep the trams], as [P+0 they are clean].", "Main point: Keep the trams"),
        ("[P+1 It is so] as [P+0 it is so].", "No main point found."),
        ("Good morning.", "No argument found."),
    ],
)
def test_the_outline_of_a_text_without_a_thesis_or_claims(markup, last):
    assert render_outline(graph(markup)).splitlines()[-1] == last


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_opens_with_the_source_and_the_chance_of_arguing(view):
    assert view(PAPER).splitlines()[:4] == [
        "== trams ==",
        "Trams by night",
        "Ann Lee · 2024-05-01 · https://example.org/trams",
        "Chance that this text argues: 93%.",
    ]
    assert "argues" not in view(TRAMS)
    assert max(map(len, view(PAPER, Screen(30)).splitlines())) <= 30
    assert "\x1b" not in view(TRAMS._replace(metadata=dict.fromkeys(("title", "url"), "a\x1b[2J")))


@pytest.mark.parametrize("view", VIEWS)
def test_a_text_that_does_not_argue_gets_one_line(view):
    assert view(RECIPE) == "== soup ==\nNo argument found. Chance that this text argues: 4%.\n"


@pytest.mark.parametrize(
    ("argues", "shown"), [(0, "0%"), (0.001, "under 1%"), (0.5, "50%"), (0.9999, "over 99%")]
)
def test_no_chance_is_rounded_to_a_certainty(argues, shown):
    assert f"argues: {shown}.\n" in render_tree(TRAMS._replace(argues=argues))


def test_units_and_findings_have_their_page():
    assert re.findall(r"\[1.00, p. (\d)]", render_tree(PAPER)) == ["1", "3", "2", "2", "2", "3"]
    assert "(against) the service is costly [p. 3]" in render_outline(PAPER)
    assert "“some nurses drive” [p. 2]" in feedback_view(PAPER)


@pytest.mark.parametrize("pages", [12, "12-14", ["12", "14"], [], None])
def test_other_metadata_of_the_same_names_is_no_error(pages):
    metadata = {"pages": pages, "title": None, "author": ["Ann", "Bo"], "date": 2024, "url": {}}
    lines = render_tree(TRAMS._replace(metadata=metadata)).splitlines()
    assert lines.pop(1) == "Ann, Bo · 2024"
    assert lines == render_tree(TRAMS).splitlines()


def test_feedback_names_its_source_and_shows_a_pupil_no_score():
    lines = feedback_view(PAPER, Screen(40, colour=True)).splitlines()
    plain = [re.sub(r"\x1b\[[\d;]*m", "", line) for line in lines]
    assert plain == feedback_view(PAPER, Screen(40)).splitlines()
    assert plain[:2] == ["== trams ==", "Trams by night"]
    assert max(map(len, plain)) <= 40 and "%" not in "".join(plain)
    assert feedback_view(RECIPE) == "== soup ==\nThis text does not seem to argue for anything.\n"

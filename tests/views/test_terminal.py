import re

import pytest

from spacy_argmine._cli.output import screen_for
from spacy_argmine._views.terminal import Screen, render_tree

from ..helpers import RICH, TRAMS


@pytest.mark.parametrize("width", [None, 24, 40])
def test_colour_changes_no_character(width):
    for graph in (TRAMS, RICH):
        coloured = render_tree(graph, Screen(width, colour=True))
        assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == render_tree(graph, Screen(width))
    assert "\x1b[31m(attacks):" in render_tree(TRAMS, Screen(width, colour=True))


def test_only_a_terminal_gets_colour(monkeypatch, tmp_path):
    assert screen_for(None) == Screen()
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert (screen_for(None).colour, screen_for(tmp_path / "out").colour) == (True, False)
    monkeypatch.setenv("NO_COLOR", "1")
    assert not screen_for(None).colour

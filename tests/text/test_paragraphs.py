import textwrap

import pytest

from spacy_argmine._text.paragraphs import find_paragraphs

from ..helpers import ESSAY

PARAGRAPHS = ESSAY.strip().split("\n\n")
OPENINGS = [paragraph.split()[0] for paragraph in PARAGRAPHS]


def openings(text):
    return [text[start:].split()[0] for start in find_paragraphs(text).starts]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\n \t\n\n", "\n    "])
@pytest.mark.parametrize("width", [60, 72, 80, 1000])
def test_layout_does_not_change_the_paragraphs(line_end, gap, width):
    text = gap.join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
    text = "\ufeff" + text.replace("\n", line_end) + line_end
    assert openings(text) == OPENINGS
    assert find_paragraphs(text).titled


def test_a_sentence_a_line_is_not_a_paragraph_a_line():
    assert openings(ESSAY.replace(". ", ".\n")) == OPENINGS


def test_one_stray_break_inside_a_sentence():
    assert openings(ESSAY.replace("damage the", "damage\nthe")) == OPENINGS


def test_list_items_are_paragraphs():
    assert (
        len(openings("Reasons to stay:\n- the rent is low\n- the sea is near\n- we are old")) == 4
    )


@pytest.mark.parametrize("text", ["\n\n".join(PARAGRAPHS[1:]), " ".join(PARAGRAPHS), "Why not?"])
def test_untitled(text):
    assert not find_paragraphs(text).titled


@pytest.mark.parametrize("text", ["", " \n\n", "\ufeff", "🚋\n"])
def test_nothing_to_read(text):
    assert find_paragraphs(text).starts == []

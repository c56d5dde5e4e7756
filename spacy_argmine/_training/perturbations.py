"""The same annotated text, laid out in the other ways that people paste it."""

import random
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import pairwise

from .._errors import ArgmineError
from .._graph.editing import Edit, apply_edits, with_units
from .._graph.graph import ArgumentGraph
from .._text import stops
from .._text.paragraphs import find_paragraphs

Perturbation = Callable[[ArgumentGraph], list[Edit]]

_WIDTH = 72
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_NAME_BLOCK = "Robin Hale\nMs. Okafor\nEnglish 10, period 3\n4 March 2026\n\n"
_WORKS_CITED = (
    "\n\nWorks Cited\n\n"
    'Lind, Eva. "What the Figures Show." Review of Public Life, vol. 7, 2018, pp. 41-58.\n\n'
    "Office for Surveys. The Yearly Report. 2022, example.org/report.\n"
)
#: What goes before and after a marked word, in turn.
_MARKDOWN = (("**", "**"), ("*", "*"), ("[", "](https://example.org/page)"), ("_", "_"))
_MARKED_ONE_IN = 6


def without_title(graph: ArgumentGraph) -> list[Edit]:
    paragraphs = find_paragraphs(graph.text)
    if not paragraphs.titled or any(unit.start < paragraphs.starts[1] for unit in graph.units):
        return []
    return [Edit(0, paragraphs.starts[1])]


def as_one_block(graph: ArgumentGraph) -> list[Edit]:
    return [Edit(*gap.span(), " ") for gap in re.finditer(r"\s+", graph.text) if gap[0] != " "]


def with_crlf_and_bom(graph: ArgumentGraph) -> list[Edit]:
    breaks = re.finditer(r"(?<!\r)\n", graph.text)
    return [Edit(0, 0, "\ufeff"), *(Edit(*match.span(), "\r\n") for match in breaks)]


def wrapped(graph: ArgumentGraph, width: int) -> list[Edit]:
    """Break lines at `width`. Nothing is added to set the paragraphs apart."""
    edits = []
    for line in re.finditer(r".+", graph.text):
        line_start = line.start()
        for word, following in pairwise(re.compile(r"\S+").finditer(graph.text, *line.span())):
            if following.end() - line_start > width:
                edits.append(Edit(word.end(), following.start(), "\n"))
                line_start = following.start()
    return edits


def with_extra_breaks(graph: ArgumentGraph, rng: random.Random) -> list[Edit]:
    """Short paragraphs, as in news and forum posts, so that some links cross them."""
    return [Edit(*gap, "\n") for gap in sentence_gaps(graph) if rng.random() < 0.25]


def sentence_gaps(graph: ArgumentGraph) -> list[tuple[int, int]]:
    """The spaces between sentences, except those inside a unit."""
    gaps = _spaces_between_sentences(graph.text)
    return [gap for gap in gaps if not any(u.start < gap[0] < u.end for u in graph.units)]


def in_lower_case(graph: ArgumentGraph) -> list[Edit]:
    return [Edit(i, i + 1, c.lower()) for i, c in enumerate(graph.text) if c.isupper()]


def _spaces_between_sentences(text: str) -> list[tuple[int, int]]:
    return [(a, b) for a, b in stops.sentence_gaps(text) if set(text[a:b]) == {" "}]


def _line_breaks(graph: ArgumentGraph, new: str) -> list[Edit]:
    return [Edit(*match.span(), new) for match in re.finditer(r"\r?\n", graph.text)]


def _wrapped_with(graph: ArgumentGraph, new: str) -> list[Edit]:
    return [*_line_breaks(graph, new), *(e._replace(new=new) for e in wrapped(graph, _WIDTH))]


def _with_marks(graph: ArgumentGraph, mark: Callable[[int], str]) -> list[Edit]:
    ends = (end for end, _ in stops.sentence_gaps(graph.text))
    return [Edit(end, end, mark(number)) for number, end in enumerate(ends, 1)]


def _in_markdown(graph: ArgumentGraph) -> list[Edit]:
    edits = [Edit(0, 0, "# ")] if find_paragraphs(graph.text).titled else []
    words = list(re.finditer(r"(?<= )[a-z]{4,}(?=[ .,])", graph.text))
    for number, word in enumerate(words[::_MARKED_ONE_IN]):
        marks = zip(word.span(), _MARKDOWN[number % len(_MARKDOWN)], strict=True)
        edits += [Edit(offset, offset, mark) for offset, mark in marks]
    return edits


#: The ways of laying out a text that `perturb` knows, by name.
PERTURBATIONS: Mapping[str, Perturbation] = {
    "original": lambda graph: [],
    "crlf_bom": with_crlf_and_bom,
    "wrapped_72": lambda graph: wrapped(graph, _WIDTH),
    "no_title": without_title,
    "one_block": as_one_block,
    "footnotes": lambda graph: _with_marks(graph, "[{}]".format),
    "superscripts": lambda graph: _with_marks(graph, lambda n: str(n).translate(_SUPERSCRIPTS)),
    "double_spaced": lambda graph: _wrapped_with(graph, "\n\n"),
    "html_breaks": lambda graph: _line_breaks(graph, "<br/>"),
    "works_cited": lambda graph: [Edit(len(graph.text), len(graph.text), _WORKS_CITED)],
    "quoted_email": lambda graph: [Edit(0, 0, "> "), *_wrapped_with(graph, "\n> ")],
    "markdown": _in_markdown,
    "name_block": lambda graph: [Edit(0, 0, _NAME_BLOCK)],
    "no_space": lambda graph: [Edit(*gap) for gap in _spaces_between_sentences(graph.text)],
    "lower_case": in_lower_case,
}


def perturb(graph: ArgumentGraph, name: str) -> ArgumentGraph:
    """The graph with its text laid out in another way, and its units on the same words.

    Args:
        graph: An annotated or a predicted text. Its topic and passages are left behind.
        name: A key of `PERTURBATIONS`, such as "footnotes" or "double_spaced".

    Example:
        from spacy_argmine.tools import perturb

        graph = next(iter(spacy_argmine.read_corpus("examples/comments")))
        print(perturb(graph, "quoted_email").text)
    """
    if name not in PERTURBATIONS:
        raise ArgmineError(f"`name` {name!r} is not one of {', '.join(PERTURBATIONS)}")
    edits = PERTURBATIONS[name](graph)
    changed = apply_edits(graph, edits)
    if len(changed.units) < len(graph.units):
        raise ArgmineError(f"{graph.id or 'the text'}: {name} would delete a unit's text")
    # `apply_edits` counts what is inserted at a unit's end as a part of the unit.
    inserted = {edit.start: len(edit.new) for edit in edits if edit.start == edit.end}
    units = {
        new.id: replace(new, end=new.end - inserted.get(old.end, 0), text="")
        for old, new in zip(graph.units, changed.units, strict=True)
    }
    return with_units(changed, units)

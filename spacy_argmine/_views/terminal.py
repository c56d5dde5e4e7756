"""An argument graph as an indented tree."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from .._graph.feedback import Feedback
from .._graph.graph import ArgumentGraph
from .._graph.vocabulary import polarity
from .outline import Row, kinds, outline

#: Control characters, and marks that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
#: Deeper branches are drawn at this depth, so that a long chain keeps room for its text.
_MAX_DEPTH = 12
BOLD, DIM, RED, GREEN = "1", "2", "31", "32"
_KIND_STYLES = ("1;35", "1;34", "36", "33", "35", "34")


class Screen(NamedTuple):
    """Lines are wrapped at `width`, if it is given."""

    width: int | None = None
    colour: bool = False

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and style and text else text

    def lines(self, parts: Sequence[tuple[str, str]], first: str, rest: str) -> Iterator[str]:
        """Texts with their styles, a space between each, behind a prefix for each line."""
        texts = [printable(text) for text, _ in parts]
        content, offset = " ".join(texts), 0
        room = None if self.width is None else max(self.width - len(first), 20)
        for number, line in enumerate(textwrap.wrap(content, room) if room else [content]):
            offset, start, pieces = content.index(line, offset), 0, []
            for text, (_, style) in zip(texts, parts, strict=True):
                own = slice(max(start - offset, 0), max(start + len(text) + 1 - offset, 0))
                pieces.append(self.paint(line[own], style))
                start += len(text) + 1
            offset += len(line)
            yield self.paint(rest if number else first, DIM) + "".join(pieces)


PLAIN = Screen()


def printable(text: str) -> str:
    """`text` on one line, with whatever a terminal would act on written as an escape."""
    line = " ".join(text.replace("\ufeff", "").split())
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), line)


def side_style(label: str | None) -> str:
    return {1: GREEN, -1: RED}.get(polarity(label), "")


def heading(title: str | None, screen: Screen) -> list[str]:
    return [] if title is None else [screen.paint(f"== {printable(title)} ==", BOLD)]


def render_tree(graph: ArgumentGraph, screen: Screen = PLAIN) -> str:
    lines, rows, numbers = heading(graph.id, screen), list(outline(graph)), kinds(graph)
    stems: list[str] = []
    for row, following in zip_longest(rows, rows[1:]):
        del stems[max(row.depth - 1, 0) :]
        first = "".join(stems[-_MAX_DEPTH:]) + ("└─ " if row.is_last else "├─ ") * bool(row.depth)
        stems += ["   " if row.is_last else "│  "] * bool(row.depth)
        goes_on = following is not None and following.depth > row.depth
        rest = "".join(stems[-_MAX_DEPTH - 1 :]) + ("│  " if goes_on else "   ")
        lines += screen.lines(_parts(row, _KIND_STYLES[numbers[row.unit.label]]), first, rest)
    if not graph.units:
        lines.append("(no arguments found)")
    return "\n".join(lines) + "\n"


def _parts(row: Row, style: str) -> list[tuple[str, str]]:
    unit = row.unit
    tie = row.link.label if row.link else unit.stance
    head = [(f"{unit.label}:", style)]
    if tie:
        head = [
            (unit.label, style),
            (f"({tie.lower() if tie == unit.stance else tie}):", side_style(tie)),
        ]
    return [*(part for part in head if part[0]), (unit.text, ""), (f"[{unit.score:.2f}]", DIM)]


def render_feedback(graph: ArgumentGraph, feedback: Feedback, screen: Screen = PLAIN) -> str:
    lines = heading(graph.id, screen)
    lines += screen.lines([(feedback.summary, DIM)], "", "")
    for remark in feedback.findings:
        lines += screen.lines([(remark.message, BOLD), (f"[{remark.code}]", DIM)], "* ", "  ")
        if not remark.is_about_all:
            lines += screen.lines([(f'"{graph.text[remark.start : remark.end]}"', "")], "  ", "  ")
    if not feedback.findings:
        lines.append("(no findings)")
    return "\n".join(lines) + "\n"

"""The prose in a user's text: what the models read, with the way back to the user's offsets."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from . import markup, matter
from .capitals import missing_capitals
from .markup import Change

#: Characters of which a text must have one for the step to apply, if there are such, and the step.
_Step = tuple[str, Callable[[str], Iterable[Change]]]

#: Each step reads the result of the one before.
_MARKUP: Sequence[_Step] = (
    ("<", markup.tags),
    ("&", markup.entities),
    (">", markup.quoting),
    ("-", markup.front_matter),
    ("#", markup.headings),
    ("-=*_`", markup.rules),
    ("[", markup.links),
    ("*_`", markup.emphasis),
    ("*_", markup.emphasis),  # round other emphasis
    ("\\", markup.escapes),
    ("[", markup.bracketed_notes),
    ("⁰¹²³⁴⁵⁶⁷⁸⁹", markup.raised_notes),
    ("", markup.lowered_notes),
    ("", markup.long_runs),
    ("", markup.missing_spaces),
)
_WHOLE_TEXT: Sequence[_Step] = (
    ("", matter.references),
    ("", matter.name_block),
    ("", missing_capitals),
)


@dataclass(frozen=True)
class Prose:
    text: str
    #: Where each character begins and ends in the user's text. Both are in ascending order.
    starts: Sequence[int]
    ends: Sequence[int]

    def source(self, start: int, end: int) -> tuple[int, int]:
        """The user's offsets for a range of the prose that is not empty."""
        return self.starts[start], self.ends[end - 1]


def read_prose(text: str) -> Prose:
    """Without markup, a name block or references, and with missing spaces and capitals."""
    return _apply([*_MARKUP, *_WHOLE_TEXT], text)


def without_markup(text: str) -> str:
    """For a sentence or another excerpt, which has no name block and may begin in lower case."""
    return _apply(_MARKUP, text).text


def _apply(steps: Sequence[_Step], text: str) -> Prose:
    prose = Prose(text, range(len(text)), range(1, len(text) + 1))
    for signs, step in steps:
        may_apply = not signs or any(sign in prose.text for sign in signs)
        if may_apply and (changes := list(step(prose.text))):
            prose = _changed(prose, changes)
    return prose


def _changed(prose: Prose, changes: Iterable[Change]) -> Prose:
    parts, starts, ends = [], array("i"), array("i")
    done, size = 0, len(prose.text)
    for start, end, new in [*changes, (size, size, "")]:
        parts += [prose.text[done:start], new]
        starts.extend(prose.starts[done:start])
        ends.extend(prose.ends[done:start])
        if new:
            # What is only inserted takes no room in the user's text.
            at = ends[-1] if ends else 0
            first, last = prose.source(start, end) if start < end else (at, at)
            starts.extend([first] * len(new))
            ends.extend([last] * len(new))
        done = end
    return Prose("".join(parts), starts, ends)

"""Open Arguments, whose texts carry their marks inline, as its GUIDE.md defines them."""

import re
import zlib
from collections.abc import Mapping
from pathlib import Path

from .._errors import ArgmineError, attempt, located
from .._formats.documents import Outcomes, read_text
from .._graph.graph import ArgumentGraph
from .._graph.units import Relation, Unit
from .._graph.vocabulary import AGAINST, ATTACKS, CLAIM, FOR, PREMISE, SUPPORTS, THESIS
from .._io.files import find_entries
from .._io.text import BOM

_HEADER = re.compile(r"^=== +([^|\n]*?) *(?:\|.*)?$", re.MULTILINE)
_MARK = re.compile(r"\{(\d{1,4}) (M|C[+-]|P[+-]\d{1,4}): *([^{}\s](?:[^{}]*[^{}\s])?) *\}")
_LABELS = {"M": THESIS, "C": CLAIM, "P": PREMISE}
_STANCES = {"C+": FOR, "C-": AGAINST}
_RELATIONS = {"P+": SUPPORTS, "P-": ATTACKS}
_DEV_ONE_IN = 20
#: A unit's start, its end, and its code, such as `C-` or `P+3`.
Mark = tuple[int, int, str]


def read_open_arguments(source: Path) -> Outcomes:
    entries = [e for e in find_entries(source, ".txt") if e.path.suffix.lower() == ".txt"]
    if not entries:
        raise ArgmineError(f"{source}: holds no .txt files")
    for entry in entries:
        before, *parts = _HEADER.split(re.sub(r"\r\n?", "\n", read_text(entry).lstrip(BOM)))
        if before.strip() or not parts:
            yield ArgmineError(f"{entry.name}: must begin with a header, === ID | GENRE")
        for name, body in zip(parts[::2], parts[1::2], strict=True):
            yield attempt(_read, body.strip(), name, entry.name)


def split_of(graph: ArgumentGraph) -> str:
    """By the id alone, so that adding texts moves none."""
    return "train" if zlib.crc32(str(graph.id).encode()) % _DEV_ONE_IN else "dev"


def marked_graph(text: str, marks: Mapping[int, Mark], name: str) -> ArgumentGraph:
    """`marks` holds each unit under its number."""
    units = {
        n: Unit(a, b, _LABELS[code[0]], _STANCES.get(code)) for n, (a, b, code) in marks.items()
    }
    relations = []
    for number, (_, _, code) in marks.items():
        if units[number].label == PREMISE:
            if (target := int(code[2:])) not in units:
                raise ArgmineError(f"unit {number} bears on unit {target}, which does not exist")
            relations.append(Relation(units[number], units[target], _RELATIONS[code[:2]]))
    return ArgumentGraph(text, units.values(), relations, id=name)


def _read(body: str, name: str, file: str) -> ArgumentGraph:
    text, *parts = _MARK.split(body)
    marks: dict[int, Mark] = {}
    with located(f"{file}: {name}"):
        for at in range(0, len(parts), 4):
            number, code, content, after = parts[at : at + 4]
            if int(number) in marks:
                raise ArgmineError(f"two units have the number {number}")
            marks[int(number)] = len(text), len(text) + len(content), code
            text += content + after
        if brace := re.search(r"[{}].{0,20}", text):
            raise ArgmineError(f"{brace[0]!r} is no mark like {{1 M: ...}} or {{2 P+1: ...}}")
        return marked_graph(text, marks, name)

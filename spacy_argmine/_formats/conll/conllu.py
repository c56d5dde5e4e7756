"""CoNLL-U, with each document as one tree, for dependency parsers."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from ..._decoding.dependencies import Arc, from_tree, to_tree
from ..._errors import ArgmineError, attempt
from ..._graph.graph import ArgumentGraph
from ..._graph.runs import Extents, Role, Run, Tag, graph_of_runs
from ..documents import Outcomes
from .token_tables import Line, cells_of, checked, join, read_blocks, write_blocks

_COLUMNS, _HEAD, _LABEL, _MISC = 10, 6, 7, 9
_TAG = re.compile(r"([BI])-([^:]*)(?::([^:]*))?(?::([^:]+))?")
#: Parsers name the root's label as they please.
_OUTSIDE = ("O", "root", "ROOT")
_ID = re.compile(r"#\s*sent_id\s*=\s*(.+)")
#: UDPipe's spelling of whitespace in the last column.
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
_UNESCAPES = {escape: space for space, escape in _ESCAPES.items()}


def read_conllu(path: Path) -> Outcomes:
    for number, block in enumerate(read_blocks(path), 1):
        if lines := [line for line in block if not line.text.startswith("#")]:
            names = (match[1] for line in block if (match := _ID.match(line.text)))
            yield attempt(_read, lines, next(names, str(number)))


def _read(lines: list[Line], name: str) -> ArgumentGraph:
    rows = [cells_of(line, i, [_COLUMNS]) for i, line in enumerate(lines, 1)]
    arcs = [_parse(line, row, len(rows)) for line, row in zip(lines, rows, strict=True)]
    notes = [dict(note.partition("=")[::2] for note in row[_MISC].split("|")) for row in rows]
    gaps = [_gap(note, "" if note is notes[-1] else " ") for note in notes]
    lead = _unescape(notes[0].get("SpacesBefore", ""))
    text, words = join((row[1] for row in rows), gaps, lead)
    return graph_of_runs(text, words, *from_tree(arcs), name)


def _parse(line: Line, row: list[str], length: int) -> Arc:
    if not re.fullmatch(r"\d{1,9}", row[_HEAD]) or int(row[_HEAD]) > length:
        raise ArgmineError(f"{line.where}: the head {row[_HEAD]!r} is not from 0 to {length}")
    head = int(row[_HEAD]) - 1
    if row[_LABEL] in _OUTSIDE:
        return Arc(head, None)
    if (match := _TAG.fullmatch(row[_LABEL])) is None:
        raise ArgmineError(
            f"{line.where}: {row[_LABEL]!r} is no label like O, B-Claim:For or I-Premise::supports"
        )
    bio, label, stance, relation = match.groups()
    return Arc(head, Tag(bio == "B", Role(label, stance or None, 0, relation)))


def _gap(notes: dict[str, str], default: str) -> str:
    if "SpacesAfter" in notes:
        return _unescape(notes["SpacesAfter"])
    return "" if notes.get("SpaceAfter") == "No" else default


def _escape(spaces: str) -> str:
    return "".join(_ESCAPES.get(space, f"\\u{ord(space):04X}") for space in spaces)


def _unescape(value: str) -> str:
    pattern = r"\\[strn]|\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})"
    return re.sub(pattern, lambda m: chr(int(m[1], 16)) if m[1] else _UNESCAPES[m[0]], value)


def write_conllu(graphs: Iterable[ArgumentGraph], file: BinaryIO, lang: str) -> None:
    write_blocks(graphs, file, lang, _lines)


def _lines(graph: ArgumentGraph, words: Extents, runs: list[Run]) -> Iterator[str]:
    text = graph.text
    if graph.id:
        yield f"# sent_id = {' '.join(graph.id.split())}"
    following = [*(start for start, _ in words[1:]), len(text)]
    for i, arc in enumerate(to_tree(runs, len(words))):
        start, end = words[i]
        gap = text[end : following[i]]
        notes = [f"SpacesBefore={_escape(text[:start])}"] if i == 0 < start else []
        if gap != ("" if i == len(words) - 1 else " "):
            notes.append(f"SpacesAfter={_escape(gap)}" if gap else "SpaceAfter=No")
        cells = [i + 1, text[start:end], *"____", arc.head + 1, _label(arc.tag), "_"]
        yield "\t".join(map(str, [*cells, "|".join(notes) or "_"]))


def _label(tag: Tag | None) -> str:
    if tag is None:
        return "O"
    parts = map(checked, (tag.role.label, tag.role.stance, tag.role.relation))
    return f"{'B' if tag.begins else 'I'}-{':'.join(parts).rstrip(':')}"

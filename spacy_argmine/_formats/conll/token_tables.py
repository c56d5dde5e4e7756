"""What the formats with a token on each line share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..._doc.languages import blank
from ..._errors import ArgmineError
from ..._graph.graph import ArgumentGraph
from ..._graph.runs import Extents, Run, locator, runs_of
from ..._io.files import Entry, file_entry
from ..._io.text import BOM, decode


class Line(NamedTuple):
    where: str
    text: str


def read_blocks(path: Path) -> Iterator[list[Line]]:
    return blocks_of(file_entry(path))


def blocks_of(entry: Entry) -> Iterator[list[Line]]:
    """Each run of lines that are not blank. Only a line end ends a line, not a form feed."""
    text = decode(entry.read(), entry.name)
    rows = (text if "\n" in text else text.replace("\r", "\n")).split("\n")
    lines = (Line(f"{entry.name}:{n}", row.lstrip(BOM).strip()) for n, row in enumerate(rows, 1))
    return (list(block) for filled, block in groupby(lines, lambda x: bool(x.text)) if filled)


def cells_of(line: Line, number: int, widths: Sequence[int]) -> list[str]:
    """The cells of the line of a document's token `number`, from 1."""
    cells = line.text.split("\t") if "\t" in line.text else line.text.split()
    cells = [cell.strip() for cell in cells]
    if len(cells) not in widths:
        wanted = " or ".join(map(str, widths))
        raise ArgmineError(f"{line.where}: has {len(cells)} column(s), not {wanted}")
    if cells[0] != str(number) or not cells[1]:
        raise ArgmineError(
            f"{line.where}: expected the number {number} and a token; a blank line ends a document"
        )
    return cells


def join(words: Iterable[str], gaps: Iterable[str], lead: str = "") -> tuple[str, Extents]:
    """The text of words that are each followed by a gap, and their offsets in it."""
    parts, extents, offset = [lead], [], len(lead)
    for word, gap in zip(words, gaps, strict=True):
        extents.append((offset, offset + len(word)))
        parts += [word, gap]
        offset += len(word) + len(gap)
    return "".join(parts), extents


def tokenize(graphs: Iterable[ArgumentGraph], lang: str) -> Iterator[tuple[ArgumentGraph, Extents]]:
    from ..._doc.docs import word_extents  # imports spaCy, which reading does not need

    nlp = blank(lang)
    return ((graph, word_extents(nlp.tokenizer(graph.text), graph)) for graph in graphs)


def write_blocks(
    graphs: Iterable[ArgumentGraph],
    file: BinaryIO,
    lang: str,
    lines_of: Callable[[ArgumentGraph, Extents, list[Run]], Iterable[str]],
) -> None:
    for number, (graph, words) in enumerate(tokenize(graphs, lang), 1):
        try:
            if not words:
                raise ArgmineError("it has no words")
            lines = [*lines_of(graph, words, all_runs(graph, words)), ""]
        except ArgmineError as error:
            raise ArgmineError(f"document {graph.id or number}: {error}") from None
        file.writelines(f"{line}\n".encode() for line in lines)


def all_runs(graph: ArgumentGraph, words: Extents) -> list[Run]:
    """A run for each unit. A graph that tags cannot express is refused."""
    runs = runs_of(graph, locator(words))
    sources = {relation.source.id for relation in graph.relations}
    faults = {
        "a topic": graph.topic is not None,
        "units that overlap": any(a.end > b.start for a, b in pairwise(graph.units)),
        "a discontinuous unit": any(unit.fragments for unit in graph.units),
        "a unit without words": len(runs) < len(graph.units),
        "a unit with several targets": len(sources) < len(graph.relations),
    }
    for fault, present in faults.items():
        if present:
            raise ArgmineError(f"it has {fault}, which token tags cannot hold")
    return runs


def checked(label: str | None) -> str:
    """A label that can stand in a tag."""
    if label and (":" in label or any(map(str.isspace, label))):
        raise ArgmineError(f"a tag cannot hold the label {label!r}, for its colon or space")
    return label or ""

"""A token and its tag on each line, as named-entity corpora have them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

from ..._errors import ArgmineError, attempt, located
from ..._graph.graph import ArgumentGraph
from ..._graph.runs import Extents, Run
from ..._graph.units import Unit
from ..._io.limits import check_limits
from ..documents import Outcomes
from ..fields import joined_label, split_label
from ..notices import summed_up
from ..samples import Sample, find_files
from ..table import TOKEN_TABLES
from .token_tables import Line, blocks_of, checked, join, write_blocks

#: BIO, IOB1, BILOU and BIOES, with the letter before the label or after it.
_TAG = re.compile(r"([BIELSU])(?:[-_](.+))?|(.+)-([BI])")
_LINK = re.compile(r":[-+]?\d+:")
_DOCUMENT = "-DOCSTART-"
_HEADER = re.compile(r"(?:token|word|text|form)s?\s.*(?:tag|label|ner|bio)s?", re.IGNORECASE)


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t")] if "\t" in line else line.split()


def _is_tagged(line: str) -> bool:
    cells = _cells(line)
    return len(cells) > 1 and (cells[-1] == "O" or bool(_TAG.fullmatch(cells[-1])))


def _is_remark(line: str) -> bool:
    return not _is_tagged(line) and bool(line.startswith("#") or _HEADER.fullmatch(line.strip()))


def is_bio(sample: Sample) -> bool:
    """Eger's files number their tokens, and have links in their tags."""
    lines = [x for x in sample.lines if not _is_remark(x) and not x.startswith(_DOCUMENT)]
    rows = list(map(_cells, lines))
    is_eger = sample.name.endswith(".dat") or any(_LINK.search(row[-1]) for row in rows)
    if not rows or (is_eger and _is_numbered(rows)):
        return False
    is_named = sample.name.endswith((".bio", ".iob", ".iob2"))
    return is_named or (all(map(_is_tagged, lines)) and len(set(map(len, rows))) == 1)


def _is_numbered(rows: Sequence[Sequence[str]]) -> bool:
    return all(len(row) > 2 and row[0].isdecimal() for row in rows)


@summed_up
def read_bio(source: Path) -> Outcomes:
    files = find_files(source, TOKEN_TABLES, is_bio, "BIO tags")
    for name, entry in files:
        documents = _documents(list(blocks_of(entry)))
        for number, blocks in enumerate(documents, 1):
            id = name if len(documents) == 1 else f"{name}/{number}" if files[1:] else str(number)
            yield attempt(_read, blocks, id)


def _documents(blocks: list[list[Line]]) -> list[list[list[Line]]]:
    """A blank line ends a document, or only a sentence where -DOCSTART- lines part those."""
    documents: list[list[list[Line]]] = [[]]
    for block in blocks:
        lines = (line for line in block if not _is_remark(line.text))
        for is_start, own in groupby(lines, lambda line: line.text.startswith(_DOCUMENT)):
            if is_start:
                documents.append([])
            else:
                documents[-1].append(list(own))
    filled = [document for document in documents if document]
    # Label Studio begins its file with one such line, and has a task in each block.
    is_label_studio = len(filled) == 1 and " -X- _ " in filled[0][0][0].text
    if len(documents) == 1 or is_label_studio:
        return [[block] for document in filled for block in document]
    return filled


def _read(blocks: Sequence[Sequence[Line]], name: str) -> ArgumentGraph:
    words: list[str] = []
    runs: list[tuple[int, int, str, str]] = []
    for block in blocks:
        rows, open_label = [_cells(line.text) for line in block], None
        column = 1 if _is_numbered(rows) else 0
        for line, row in zip(block, rows, strict=True):
            if not _is_tagged(line.text):
                raise ArgmineError(f"{line.where}: expected a token and a tag like O or B-Claim")
            words.append(row[column])
            if (match := _TAG.fullmatch(row[-1])) is None:
                open_label = None
                continue
            letter, label = match[1] or match[4], match[2] or match[3] or "Unit"
            if letter in "BSU" or label != open_label:
                runs.append((len(words) - 1, len(words) - 1, label, line.where))
            else:
                runs[-1] = runs[-1][0], len(words) - 1, *runs[-1][2:]
            open_label = label if letter in "BI" else None
    text, extents = join(words, [" " for _ in words[1:]] + [""])
    units = [
        Unit(extents[first][0], extents[last][1], *split_label(label), _where=where)
        for first, last, label, where in runs
    ]
    with located(blocks[0][0].where):
        check_limits(text)
        return ArgumentGraph(text, units, id=name)


def write_bio(graphs: Iterable[ArgumentGraph], file: BinaryIO, lang: str) -> None:
    write_blocks((graph._replace(relations=()) for graph in graphs), file, lang, _lines)


def _lines(graph: ArgumentGraph, words: Extents, runs: list[Run]) -> Iterator[str]:
    tags = ["O"] * len(words)
    for unit, (start, end, _) in zip(graph.units, runs, strict=True):
        checked(unit.label)
        name = f"-{joined_label(unit)}".rstrip("-")
        tags[start:end] = [f"B{name}", *[f"I{name}"] * (end - start - 1)]
    return (f"{graph.text[a:b]}\t{tag}" for (a, b), tag in zip(words, tags, strict=True))

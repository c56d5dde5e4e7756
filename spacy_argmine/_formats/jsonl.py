"""JSON Lines: one document a line."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from .._errors import ArgmineError, attempt
from .._graph.graph import ArgumentGraph
from .._io.json_lines import format_record, parse_line, read_lines
from .offsets import Utf16
from .samples import Sample


def is_jsonl(sample: Sample) -> bool:
    return "units" in sample.fields and "judged" not in sample.fields


def is_bare(sample: Sample) -> bool:
    """Whether it is empty, damaged or only texts, which the reader has the best words for."""
    return sample.fields <= {"id", "text"}


def is_judged(sample: Sample) -> bool:
    return {"units", "judged"} <= sample.fields


def read_jsonl(path: Path) -> Iterator[ArgumentGraph | ArgmineError]:
    for where, line in read_lines(path):
        yield attempt(parse_line, where, line, partial(_parse_graph, where))


def _parse_graph(where: str, record: Any) -> ArgumentGraph:
    graph = ArgumentGraph.from_dict(record)
    graph._where = where
    return graph


def format_line(graph: ArgumentGraph, utf16: bool = False) -> str:
    record = graph.to_dict()
    if utf16:
        add_utf16(graph.text, [*record["units"], *record.get("passages", ())])
    return format_record(record)


def add_utf16(text: str, items: Iterable[dict[str, Any]]) -> None:
    """Give each item its offsets as JavaScript counts them too."""
    offset = Utf16(text).offset
    for item in items:
        for key in ("start", "end"):
            item[f"{key}_utf16"] = offset(item[key])


def write_jsonl(graphs: Iterable[ArgumentGraph], file: BinaryIO, lang: str) -> None:
    file.writelines(format_line(graph).encode("utf-8") for graph in graphs)

"""Corpora in other schemes than ours, reduced to roles: thesis, recap, opposing and other.

A line is as in our JSONL, but a unit has a `role`, a relation needs no label, and `judged` lists
which of thesis, opposing and links its corpus annotates.
"""

from functools import partial
from pathlib import Path
from typing import Any

from .._errors import ArgmineError, attempt
from .._formats.documents import Outcomes
from .._graph import records
from .._graph.graph import ArgumentGraph
from .._io.json_lines import parse_line, read_lines
from .._io.sources import list_files


def read_genres(source: Path) -> Outcomes:
    """One file, or a folder with a file for each genre."""
    for genre, file in list_files(source, [".jsonl"]):
        for where, line in read_lines(file):
            yield attempt(parse_line, where, line, partial(_parse, genre))


def split_of(graph: ArgumentGraph) -> str:
    return str(graph.metadata["genre"])


def _parse(genre: str, record: Any) -> ArgumentGraph:
    units, links = (records.get(record, key, list, []) for key in ("units", "relations"))
    if not all(isinstance(link, dict) for link in links):
        raise ArgmineError("a relation must be an object")
    return ArgumentGraph.from_dict(
        {
            **record,
            "units": [{"label": records.get(unit, "role", str), **unit} for unit in units],
            "relations": [{"label": "", **link} for link in links],
            "metadata": {"genre": genre, "judged": records.get(record, "judged", list)},
        }
    )

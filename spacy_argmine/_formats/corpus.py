"""Reading and writing corpora by format name, or by what the path shows."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .brat import read_brat
from .docbin import read_docbin, write_docbin
from .essays import read_essays
from .files import atomic_output, walk
from .jsonl import read_jsonl, write_jsonl

READERS: dict[str, Callable[[Path], Iterator[ArgumentGraph]]] = {
    "brat": read_brat,
    "docbin": read_docbin,
    "essays": read_essays,
    "jsonl": read_jsonl,
}
WRITERS: dict[str, Callable[[Iterable[ArgumentGraph], BinaryIO, str], None]] = {
    "docbin": write_docbin,
    "jsonl": write_jsonl,
}
#: The formats that hold a corpus in one file.
SUFFIXES = {"docbin": ".spacy", "jsonl": ".jsonl"}
_BY_SUFFIX = {".ann": "brat", ".zip": "brat"} | {suffix: name for name, suffix in SUFFIXES.items()}


def read_corpus(path: Path, format: str | None = None) -> Iterator[ArgumentGraph]:
    if format is not None and format not in READERS:
        raise ArgmineError(f"cannot read the format {format!r}: choose from {', '.join(READERS)}")
    if format != "essays" and not path.exists():
        raise ArgmineError(f"{path}: no such file or folder")
    format = format or _detect(path)
    parts = [path]
    if path.is_dir() and format in SUFFIXES:
        parts = [file for file in walk(path) if file.suffix.lower() == SUFFIXES[format]]
        if not parts:
            raise ArgmineError(f"{path}: holds no {SUFFIXES[format]} files")
    return (graph for part in parts for graph in READERS[format](part))


def output_format(path: Path, format: str | None) -> str:
    format = format or next((n for n, s in SUFFIXES.items() if s == path.suffix.lower()), None)
    if format is None:
        raise ArgmineError(f"{path}: end the name in .spacy or .jsonl, or name a format with --to")
    if format not in WRITERS:
        raise ArgmineError(f"cannot write the format {format!r}: choose from {', '.join(WRITERS)}")
    return format


def write_corpus(graphs: Iterable[ArgumentGraph], path: Path, format: str, lang: str) -> None:
    with atomic_output(path) as file:
        WRITERS[format](graphs, file, lang)


def _detect(path: Path) -> str:
    suffixes = {file.suffix.lower() for file in (walk(path) if path.is_dir() else [path])}
    formats = {_BY_SUFFIX[suffix] for suffix in suffixes if suffix in _BY_SUFFIX}
    if ".ann" in suffixes:
        return "brat"
    if len(formats) != 1:
        raise ArgmineError(
            f"{path}: cannot tell the corpus format; expected BRAT (a folder or .zip with .ann "
            "files), a .spacy file or a .jsonl file"
        )
    return formats.pop()

"""Reading and writing corpora by format name, or by what the path shows."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from . import ibm_articles, pair_corpora
from .brat import read_brat
from .conll import read_conll, write_conll
from .conllu import read_conllu, write_conllu
from .docbin import WHITESPACE, read_docbin, write_docbin
from .essays import read_essays, split_of
from .files import atomic_output, walk
from .jsonl import parse_line, read_jsonl, read_lines, write_jsonl
from .pairs import read_pairs

Reader = Callable[[Path], Iterator[ArgumentGraph]]
_PAIR_CORPORA: dict[str, Reader] = {
    "ibm-ce-2014": ibm_articles.read_ce_2014,
    "ibm-ce-2015": ibm_articles.read_ce_2015,
    "ibm-evidence": pair_corpora.read_ibm_evidence,
    "ibm-stance": pair_corpora.read_ibm_stance,
    "argkp": pair_corpora.read_argkp,
    "wikiqa": pair_corpora.read_wikiqa,
    "snli": pair_corpora.read_snli,
}
#: For each published corpus, how to tell which split a document belongs to.
SPLITTERS: dict[str, Callable[[ArgumentGraph], str]] = {
    "essays": split_of,
    **dict.fromkeys(_PAIR_CORPORA, lambda graph: str(graph.id).partition("/")[0]),
}
READERS: dict[str, Reader] = {
    "brat": read_brat,
    "conll": read_conll,
    "conll-abs": read_conll,
    "conllu": read_conllu,
    "docbin": read_docbin,
    "essays": read_essays,
    "jsonl": read_jsonl,
    "pairs": read_pairs,
    **_PAIR_CORPORA,
}
WRITERS: dict[str, Callable[[Iterable[ArgumentGraph], BinaryIO, str], None]] = {
    "conll": write_conll,
    "conll-abs": partial(write_conll, absolute=True),
    "conllu": write_conllu,
    "docbin": write_docbin,
    "jsonl": write_jsonl,
}
#: The formats that hold a corpus in one file.
SUFFIXES = {
    "docbin": ".spacy",
    "jsonl": ".jsonl",
    "conll": ".dat",
    "conll-abs": ".abs",
    "conllu": ".conllu",
}
_BY_SUFFIX = {".ann": "brat", ".zip": "brat"} | {suffix: name for name, suffix in SUFFIXES.items()}


def read_corpus(path: Path, format: str | None = None) -> Iterator[ArgumentGraph]:
    if format is not None and format not in READERS:
        raise ArgmineError(f"cannot read the format {format!r}: choose from {', '.join(READERS)}")
    if format not in SPLITTERS and not path.exists():
        raise ArgmineError(f"{path}: no such file or folder")
    format = format or _detect(path)
    parts = [path]
    if path.is_dir() and format in SUFFIXES:
        parts = [file for file in walk(path) if file.suffix.lower() == SUFFIXES[format]]
        if not parts:
            raise ArgmineError(f"{path}: holds no {SUFFIXES[format]} files")
    return (graph for part in parts for graph in READERS[format](part))


def language_of(path: Path, format: str | None = None) -> str:
    """The tokenizer for a corpus when the user names none: Eger's files keep their tokens."""
    return WHITESPACE if (format or _detect(path)) in ("conll", "conll-abs") else "en"


def output_format(path: Path, format: str | None) -> str:
    format = format or next((n for n, s in SUFFIXES.items() if s == path.suffix.lower()), None)
    if format is None:
        endings = ", ".join(SUFFIXES.values())
        raise ArgmineError(f"{path}: end the name in one of {endings}, or name a format with --to")
    if format not in WRITERS:
        raise ArgmineError(f"cannot write the format {format!r}: choose from {', '.join(WRITERS)}")
    return format


def write_corpus(graphs: Iterable[ArgumentGraph], path: Path, format: str, lang: str) -> None:
    with atomic_output(path) as file:
        WRITERS[format](graphs, file, lang)


def _holds_pairs(path: Path) -> bool:
    if path.suffix.lower() != ".jsonl":
        return path.suffix.lower() in (".csv", ".tsv")
    first = next(read_lines(path), None)
    record = first and parse_line(*first, lambda value: value)
    return isinstance(record, dict) and "units" not in record and bool(set(record) - {"id", "text"})


def _detect(path: Path) -> str:
    if path.is_file() and _holds_pairs(path):
        return "pairs"
    suffixes = {file.suffix.lower() for file in (walk(path) if path.is_dir() else [path])}
    formats = {_BY_SUFFIX[suffix] for suffix in suffixes if suffix in _BY_SUFFIX}
    if ".ann" in suffixes:
        return "brat"
    if len(formats) > 1:  # other programs name their files so too
        formats -= {"conll", "conll-abs"}
    if len(formats) != 1:
        raise ArgmineError(
            f"{path}: cannot tell the corpus format; expected BRAT (a folder or .zip with .ann "
            f"files), or a {', '.join(SUFFIXES.values())}, .csv or .tsv file. For another, use "
            "convert --from"
        )
    return formats.pop()

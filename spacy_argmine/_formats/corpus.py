"""Reading and writing corpora by format name, or by what the path shows."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from .._errors import ArgmineError, attempt
from .._graph.graph import ArgumentGraph
from . import cas, cdcp, exports, ibm_articles, open_arguments, pair_corpora, parquet
from .brat import read_brat
from .brat_writer import brat_files
from .conll import read_conll, write_conll
from .conllu import read_conllu, write_conllu
from .docbin import WHITESPACE, read_docbin, write_docbin
from .documents import Outcomes, usable
from .essays import SPLITS, read_essays, split_of
from .files import atomic_output, unpacked_entries, walk
from .folders import Files, write_files
from .jsonl import parse_line, read_jsonl, read_lines, write_jsonl
from .microtexts import read_microtexts
from .pairs import read_pairs

Reader = Callable[[Path], Outcomes]


def split_by_folder(graph: ArgumentGraph) -> str | None:
    """The split that the folders in a document's id name: train, dev or test."""
    folders = (name.lower() for name in PurePosixPath(graph.id or "").parts[:-1])
    return next((name for name in folders if name in SPLITS), None)


def _abstrct_split(graph: ArgumentGraph) -> str:
    """The test sets of other diseases than the training set's keep their own names."""
    folder = PurePosixPath(str(graph.id)).parent.name
    return folder.removeprefix("neoplasm_") or "all"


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
    "open-arguments": open_arguments.split_of,
    "abstrct": _abstrct_split,
    "cdcp": lambda graph: split_by_folder(graph) or "all",
    **dict.fromkeys(_PAIR_CORPORA, lambda graph: str(graph.id).partition("/")[0]),
}
READERS: dict[str, Reader] = {
    "brat": read_brat,
    "cas-json": cas.read_cas,
    "conll": read_conll,
    "conll-abs": read_conll,
    "conllu": read_conllu,
    "docbin": read_docbin,
    "jsonl": read_jsonl,
    "microtexts": read_microtexts,
    "pairs": read_pairs,
    "parquet": parquet.read_parquet,
    "xmi": cas.read_cas,
    "abstrct": partial(read_brat, notices=False),
    "cdcp": cdcp.read_cdcp,
    "essays": read_essays,
    "open-arguments": open_arguments.read_open_arguments,
    **_PAIR_CORPORA,
}
_FILE_WRITERS: dict[str, Callable[[Iterable[ArgumentGraph], BinaryIO, str], None]] = {
    "argdown": exports.write_argdown,
    "conll": write_conll,
    "conll-abs": partial(write_conll, absolute=True),
    "conllu": write_conllu,
    "docbin": write_docbin,
    "graphml": exports.write_graphml,
    "jsonl": write_jsonl,
    "parquet": parquet.write_parquet,
}
_FOLDER_WRITERS: dict[str, Callable[..., Files]] = {
    "brat": brat_files,
    "cas-json": partial(cas.cas_files, as_json=True),
    "csv": exports.csv_files,
    "xaif": exports.xaif_files,
    "xmi": partial(cas.cas_files, as_json=False),
}
WRITERS = sorted([*_FILE_WRITERS, *_FOLDER_WRITERS])
#: The formats that hold a corpus in one file, and are read too.
SUFFIXES = {
    "docbin": ".spacy",
    "jsonl": ".jsonl",
    "conll": ".dat",
    "conll-abs": ".abs",
    "conllu": ".conllu",
    "parquet": parquet.SUFFIX,
}
_OUTPUT_SUFFIXES = {**SUFFIXES, "argdown": ".argdown", "graphml": ".graphml"}
_BY_SUFFIX = {suffix: name for name, suffix in SUFFIXES.items()}


def read_corpus(
    path: Path, format: str | None = None, skipped: list[ArgmineError] | None = None
) -> Iterator[ArgumentGraph]:
    """Given a list as `skipped`, a document that cannot be used goes there, with a notice."""
    if format is not None and format not in READERS:
        raise ArgmineError(f"cannot read the format {format!r}: choose from {', '.join(READERS)}")
    if format not in SPLITTERS and not path.exists():
        raise ArgmineError(f"{path}: no such file or folder")
    format = format or detect(path)
    parts = [path]
    if path.is_dir() and format in SUFFIXES:
        parts = [file for file in walk(path) if file.suffix.lower() == SUFFIXES[format]]
        if not parts:
            raise ArgmineError(f"{path}: holds no {SUFFIXES[format]} files")
    return usable((outcome for part in parts for outcome in READERS[format](part)), skipped)


def language_of(path: Path, format: str | None = None) -> str:
    """The tokenizer for a corpus when the user names none: Eger's files keep their tokens."""
    return WHITESPACE if (format or detect(path)) in ("conll", "conll-abs") else "en"


def format_by_name(path: Path) -> str | None:
    return next(
        (n for n, suffix in _OUTPUT_SUFFIXES.items() if suffix == path.suffix.lower()), None
    )


def output_format(path: Path, format: str | None) -> str:
    if (format := format or format_by_name(path)) is None:
        endings = ", ".join(_OUTPUT_SUFFIXES.values())
        raise ArgmineError(f"{path}: end the name in one of {endings}, or name a format with --to")
    if format not in WRITERS:
        raise ArgmineError(f"cannot write the format {format!r}: choose from {', '.join(WRITERS)}")
    return format


def part_path(folder: Path, name: str, format: str) -> Path:
    """Where one split of a corpus goes."""
    return folder / f"{name}{_OUTPUT_SUFFIXES.get(format, '')}"


def write_corpus(
    graphs: Iterable[ArgumentGraph], path: Path, format: str, lang: str, like: Path | None = None
) -> None:
    """`like` is a UIMA type system for a CAS to follow."""
    if like is not None and format not in ("xmi", "cas-json"):
        raise ArgmineError("--type-system is for the formats xmi and cas-json")
    if format in _FILE_WRITERS:
        with atomic_output(path) as file:
            _FILE_WRITERS[format](graphs, file, lang)
        return
    files = _FOLDER_WRITERS[format](graphs, lang, **({"like": like} if like else {}))
    if format in ("cas-json", "xaif") and path.suffix.lower() in (".json", ".xaif"):
        with atomic_output(path) as file:
            exports.only_file(files, file)
    elif path.suffix.lower() in (".ann", ".csv", ".xmi"):
        raise ArgmineError(f"{path}: the format {format} is several files: name a folder or a .zip")
    else:
        write_files(files, path)


def _holds_pairs(path: Path) -> bool:
    if path.suffix.lower() != ".jsonl":
        return path.suffix.lower() in (".csv", ".tsv")
    first = next(read_lines(path), None)
    record = first and attempt(parse_line, *first, lambda value: value)
    return isinstance(record, dict) and "units" not in record and bool(set(record) - {"id", "text"})


def detect(path: Path) -> str:
    if path.is_file() and _holds_pairs(path):
        return "pairs"
    names = [file.name.lower() for file in (walk(path) if path.is_dir() else [path])]
    formats = {_BY_SUFFIX[s] for name in names if (s := Path(name).suffix) in _BY_SUFFIX}
    if len(formats) > 1:  # other programs name their files so too
        formats -= {"conll", "conll-abs"}
    if any(name.endswith(".ann") for name in names):
        return "brat"
    if not formats:
        formats = _formats_of_documents(path)
    if len(formats) != 1:
        found = f"it holds {' and '.join(sorted(formats))}" if formats else _EXPECTED
        raise ArgmineError(f"{path}: cannot tell the corpus format; {found}. Name one with --from")
    return formats.pop()


_EXPECTED = (
    "expected BRAT (.ann files), UIMA CAS, CDCP or microtexts in a folder or .zip, or a "
    f"{', '.join(SUFFIXES.values())}, .csv or .tsv file"
)


def _formats_of_documents(path: Path) -> set[str]:
    """The formats with a file for each document, which may lie in archives."""
    entries = unpacked_entries(path)
    endings = {"brat": ".ann", "cdcp": cdcp.SUFFIX, "xmi": ".xmi"}
    names = [entry.path.name.lower() for entry in entries]
    if found := {k for k, ending in endings.items() if any(n.endswith(ending) for n in names)}:
        return found
    if any(map(cas.is_cas_json, entries)):
        return {"cas-json"}
    return {"microtexts"} if any(name.endswith(".xml") for name in names) else set()

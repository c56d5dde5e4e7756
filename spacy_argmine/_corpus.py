"""Reading and writing corpora by format name, or by what the path shows."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from . import _datasets
from ._datasets.splits import by_folder
from ._datasets.table import DATASETS
from ._doc.languages import WHITESPACE
from ._errors import ArgmineError, usable
from ._formats.detection import detect
from ._formats.table import FORMATS, SUFFIXES, WRITABLE, resolve
from ._graph.graph import ArgumentGraph
from ._io.files import walk
from ._io.locks import is_locked_here
from ._io.output import atomic_output, write_files, write_only_file
from ._progress import progress

StrPath = str | os.PathLike[str]
READABLE = [*(name for name, format in FORMATS.items() if format.reader), *DATASETS]


def read_corpus(
    path: StrPath,
    format: str | None = None,
    skipped: list[ArgmineError] | None = None,
    *,
    split: str | None = None,
) -> list[ArgumentGraph]:
    """Read annotated documents.

    Args:
        path: A file, a folder or a zip archive.
        format: A format or a published corpus. By default it is detected.
        skipped: A list for the errors of documents that cannot be used, which are then left out
            with a notice. By default the first is raised.
        split: Keep only this split, as the corpus was published or as its folders are named.

    Example:
        graphs = spacy_argmine.read_corpus("examples/comments")
    """
    path = Path(path)
    if format is not None and format not in READABLE:
        raise ArgmineError(f"cannot read the format {format!r}: choose from {', '.join(READABLE)}")
    if format not in DATASETS and not path.exists():
        raise ArgmineError(f"{path}: no such file or folder")
    format = format or detect(path)
    files = [path]
    if path.is_dir() and format in SUFFIXES:
        files = [file for file in walk(path) if file.suffix.lower() == SUFFIXES[format]]
        files = [file for file in files if not is_locked_here(file)]  # this run's own output
        if not files:
            raise ArgmineError(f"{path}: holds no {SUFFIXES[format]} files")
    if format in DATASETS:
        read = resolve(DATASETS[format].reader, _datasets.__name__)
    else:
        read = resolve(str(FORMATS[format].reader))
    outcomes = (outcome for file in files for outcome in read(file))
    graphs: list[ArgumentGraph] = list(progress(usable(outcomes, skipped), "Reading"))
    if split is not None:
        graphs = [graph for graph in graphs if splitter(format)(graph) == split]
        if not graphs:
            raise ArgmineError(f"{path}: has no split {split!r}")
    return graphs


def splitter(format: str) -> Callable[[ArgumentGraph], str]:
    """Gives the name of a document's split."""
    if format not in DATASETS:
        return by_folder
    return resolve(DATASETS[format].split_of, _datasets.__name__)


def language_of(path: Path, format: str | None = None) -> str:
    """The tokenizer for a corpus when the user names none: Eger's files keep their tokens."""
    found = FORMATS.get(format or detect(path))
    return WHITESPACE if found and found.is_tokenised else "en"


def format_by_name(path: Path) -> str | None:
    return next((name for name, f in FORMATS.items() if f.suffix == path.suffix.lower()), None)


def output_format(path: Path, format: str | None, parameter: str = "format") -> str:
    if (format := format or format_by_name(path)) is None:
        endings = ", ".join(f.suffix for f in FORMATS.values() if f.suffix)
        raise ArgmineError(
            f"{path}: end the name in one of {endings}, or name a format with `{parameter}`"
        )
    if format not in WRITABLE:
        raise ArgmineError(f"cannot write the format {format!r}: choose from {', '.join(WRITABLE)}")
    return format


def split_path(folder: Path, name: str, format: str) -> Path:
    """Where one split of a corpus goes."""
    found = FORMATS.get(format)
    return folder / f"{name}{(found and (found.suffix or found.shared_suffix)) or ''}"


def write_corpus(
    graphs: Iterable[ArgumentGraph],
    path: StrPath,
    format: str | None = None,
    lang: str = "en",
    type_system: StrPath | None = None,
) -> None:
    """Write graphs as a corpus, whole or not at all.

    Args:
        graphs: The documents. A Doc's is `doc._.arguments`.
        path: A file, or a folder or zip archive for a format of several files.
        format: By default, the one that the suffix of `path` names.
        lang: The language of the tokenizer, for a format that holds tokens.
        type_system: A UIMA type system whose layers a CAS is to use.

    Example:
        spacy_argmine.write_corpus(spacy_argmine.read_corpus("examples/comments"), "gold.spacy")
    """
    path = Path(path)
    name = output_format(path, format)
    chosen = FORMATS[name]
    if type_system is not None and not chosen.takes_type_system:
        raise ArgmineError("`type_system` is for the formats xmi and cas-json")
    write = chosen.write_function()
    if chosen.writer:
        with atomic_output(path) as file:
            write(graphs, file, lang)
        return
    files = write(graphs, lang, **({"like": Path(type_system)} if type_system else {}))
    if path.suffix.lower() in chosen.lone_suffixes:
        write_only_file(files, path)
    elif path.suffix.lower() in (".ann", ".csv", ".xmi"):
        raise ArgmineError(f"{path}: the format {name} is several files: name a folder or a .zip")
    else:
        write_files(files, path)

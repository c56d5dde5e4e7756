"""The check that every command makes before it writes: no input is ever written over.

Any file in an input folder counts as an input. So an output that goes there is noted in a hidden
record beside it, by which a later run knows that it may be replaced and is not to be read.
"""

import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from .._errors import ArgmineError
from .files import walk
from .locks import is_stream, locked
from .output import checksum, files_in, read_record, write_json

logger = logging.getLogger("spacy_argmine")

StrPath = str | os.PathLike[str]
#: For each output in its folder: the input folder that it was made from, and its checksum.
_RECORD = ".argmine-outputs"
#: The files that annotate a text from beside it, in BRAT, CDCP, UIMA and the microtexts.
_ANNOTATIONS = (".ann", ".ann.json", ".conf", ".xmi", ".xml")
_ADVICE = "choose another name for the output"


def check_output(output: StrPath | None, inputs: Iterable[object]) -> None:
    """Refuse an output, file or folder, whose writing would destroy an input or its annotations.

    "-" is standard input. Inputs that are no paths, such as graphs or None, are passed over.
    """
    if output is not None and Path(output).exists() and not is_stream(Path(output)):
        _check(Path(output), list(inputs))


def _check(output: Path, inputs: list[object]) -> None:
    if "-" in inputs and _is_open_as(sys.stdin, output):
        raise ArgmineError(f"{output}: is an input too; {_ADVICE}")
    is_earlier = _source_of(output.resolve()) is not None
    for source in _paths(inputs):
        if source.samefile(output):
            raise ArgmineError(f"{output}: is an input too; {_ADVICE}")
        if output.is_dir() and (_lies_in(source, output) or _lies_in(source.parent, output)):
            raise ArgmineError(f"{output}: holds the input {source}; {_ADVICE}")
        if not source.is_dir():
            if _belong_together(output, source):
                raise ArgmineError(f"{output}: belongs with the input {source}; {_ADVICE}")
        elif not is_earlier and _overlap(output, source):
            raise ArgmineError(
                f"{output}: is part of the input {source}, and no earlier output; {_ADVICE}"
            )


@contextmanager
def guarded(outputs: Iterable[StrPath | None], inputs: Iterable[object]) -> Iterator[None]:
    """For a block that writes `outputs`: check each, and keep other runs from writing them."""
    paths, inputs = [Path(path) for path in outputs if path is not None], list(inputs)
    files = [path for path in paths if not is_stream(path)]
    for number, path in enumerate(files):
        check_output(path, inputs)
        for other in files[:number]:
            if _lies_in(path, other) or _lies_in(other, path):
                raise ArgmineError(f"{other}: cannot hold two outputs; name one of them otherwise")
    folders = [source.resolve() for source in _paths(inputs) if source.is_dir()]
    with ExitStack() as stack:
        for path in files:
            stack.enter_context(locked(path))
            if source := next((folder for folder in folders if _lies_in(path, folder)), None):
                stack.callback(_note, path.resolve(), source, _stamp(path))
        yield


def outputs_among(inputs: Iterable[object], outputs: Iterable[StrPath | None] = ()) -> set[Path]:
    """The resolved files not to read in the folders of `inputs`: outputs, present or earlier."""
    present = {Path(path).resolve() for path in outputs if path is not None}
    found = set(present)
    for folder in filter(Path.is_dir, _paths(inputs)):
        files = _visible_files(folder)
        found |= {file.resolve() for file in files if _is_open_as(sys.stdout, file)}
        parents = {folder, *(folder / p for f in files for p in f.relative_to(folder).parents)}
        for path in sorted(p / name for p in parents for name in read_record(p / _RECORD)):
            source = _source_of(path)
            if source and _lies_in(source, folder) and path.resolve() not in found:
                logger.warning(f"{path}: is an earlier output, and is not read")
                found.add(path.resolve())
    return found | {(path / name).resolve() for path in found for name in files_in(path)}


def _paths(inputs: Iterable[object]) -> list[Path]:
    """Those that exist. Reading says what is wrong with the others."""
    named = (item for item in inputs if isinstance(item, str | os.PathLike) and item != "-")
    return [Path(item) for item in named if os.path.exists(item)]  # noqa: PTH110


def _visible_files(folder: Path) -> list[Path]:
    """Without notices or errors, which reading the folder gives."""

    def hide(_: logging.LogRecord) -> bool:
        return False

    logger.addFilter(hide)
    try:
        return [file for file in walk(folder) if file.exists()]
    except ArgmineError:
        return []
    finally:
        logger.removeFilter(hide)


def _lies_in(path: Path, folder: Path) -> bool:
    """Or is that folder. The file system judges, as it may ignore case."""
    path, folder = path.resolve(), folder.resolve()
    if not folder.exists():
        return path.is_relative_to(folder)
    return any(above.exists() and above.samefile(folder) for above in (path, *path.parents))


def _overlap(output: Path, folder: Path) -> bool:
    """Whether a file of `output` is in `folder`, or is linked to from there."""
    own = [output / name for name in files_in(output)] if output.is_dir() else [output]
    if _lies_in(output, folder):
        return bool(own)
    targets = {file.resolve() for file in own}
    return any(file.resolve() in targets for file in _visible_files(folder))


def _belong_together(output: Path, source: Path) -> bool:
    """Whether `output` is annotations beside `source`, or the text that `source` annotates."""
    folders = {source.parent.resolve(), source.resolve().parent}
    if folders.isdisjoint({output.parent.resolve(), output.resolve().parent}):
        return False
    if output.name.lower().endswith(_ANNOTATIONS):
        return True
    is_annotation = any(source.name == output.stem + ending for ending in _ANNOTATIONS)
    return is_annotation and output.suffix.lower() == ".txt"


def _is_open_as(stream: Any, path: Path) -> bool:
    """Whether the shell has redirected a standard stream to this file."""
    with suppress(OSError, ValueError, AttributeError):
        return os.path.samestat(os.fstat(stream.fileno()), path.stat())
    return False


def _source_of(path: Path) -> Path | None:
    """The input folder that `path` was made from, if it is still as it was written."""
    match read_record(path.parent / _RECORD).get(path.name):
        case {"from": str(source), "sha256": known} if path.exists() and known == checksum(path):
            return path.parent / source
    return None


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_ino, path.stat().st_mtime_ns) if path.exists() else None


def _note(path: Path, source: Path, before: tuple[int, int] | None) -> None:
    if _stamp(path) in (before, None):
        return
    record = path.parent / _RECORD
    entry = {"from": os.path.relpath(source, path.parent), "sha256": checksum(path)}
    with locked(record):
        write_json({**read_record(record), path.name: entry}, record)

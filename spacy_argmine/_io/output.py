"""Writing files and folders, whole or not at all."""

import errno
import hashlib
import json
import os
import shutil
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from .._errors import ArgmineError
from .locks import SET_ASIDE, is_stream, scratch_beside

#: In a folder that `write_files` wrote: the checksum of each file.
_CHECKSUMS = ".argmine-files"
#: What file managers and BRAT leave in a folder that they show. It moves to the new folder.
_CLUTTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".stats_cache"}
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
#: Each file's path, with forward slashes, and its content.
Files = Iterator[tuple[str, bytes]]


def write_only_file(files: Files, path: Path) -> None:
    """Write the one file of a corpus of one document."""
    first, second = next(files, None), next(files, None)
    if first is None or second is not None:
        raise ArgmineError("this format holds one document a file: name a folder or a .zip")
    with atomic_output(path) as file:
        file.write(first[1])


def write_text_file(chunks: Iterable[str], path: Path) -> None:
    with atomic_output(path) as file:
        file.writelines(chunk.encode("utf-8") for chunk in chunks)


def write_json(data: Any, path: Path) -> None:
    write_text_file([json.dumps(data, indent=2), "\n"], path)


def write_files(files: Files, path: Path) -> None:
    """A folder is replaced only if we wrote all it holds, unchanged since, and write it again."""
    if path.suffix.lower() == ".zip":
        with (
            atomic_output(path) as file,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zipped,
        ):
            for name, data in files:
                zipped.writestr(name, data)
        return
    with replacing(path) as folder:
        _check_unchanged(path)  # before `files` does any work
        folder.mkdir()
        checksums = {}
        for name, data in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
            checksums[name] = hashlib.sha256(data).hexdigest()
        (folder / _CHECKSUMS).write_text(json.dumps(checksums, indent=2), encoding="ascii")
        _check_unchanged(path)


def _check_unchanged(folder: Path) -> None:
    known = read_record(folder / _CHECKSUMS)
    for name in files_in(folder):
        if name.name in (_CHECKSUMS, *_CLUTTER):
            continue
        if name.as_posix() not in known:
            raise _in_use(folder, name)
        if known[name.as_posix()] != checksum(folder / name):
            raise ArgmineError(
                f"{folder / name}: was edited after it was written; name a new folder"
            )


def _in_use(folder: Path, name: Path) -> ArgmineError:
    return ArgmineError(f"{folder}: holds other files, such as {name}; name a new folder")


def read_record(path: Path) -> dict[str, Any]:
    """One of our hidden lists of files. If it is missing or damaged, it vouches for none."""
    with suppress(OSError, ValueError, RecursionError):
        if isinstance(record := json.loads(path.read_bytes()), dict):
            return record
    return {}


def checksum(path: Path) -> str:
    """Of a file, or of the files of a folder."""
    if path.is_file():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    names = (n for n in files_in(path) if n.name not in _CLUTTER and not (path / n).is_symlink())
    each = [(name.as_posix(), checksum(path / name)) for name in names]
    return hashlib.sha256(json.dumps(each).encode()).hexdigest()


def files_in(folder: Path) -> list[Path]:
    """All that removing `folder` would remove, hidden files and links too, relative to it."""
    found = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(path.relative_to(folder) for path in found)


@contextmanager
def replacing(path: Path, is_ours: Callable[[Path], bool] = lambda name: False) -> Iterator[Path]:
    """A path for a folder that takes the place of `path` if the block ends without an exception.

    That is refused if `path` holds a file that is not written again, unless `is_ours` vouches for
    its relative path.
    """
    target = path.resolve()
    if target == Path.cwd():
        raise ArgmineError(f"{path}: is the current folder; name a new one")
    if target.exists() and not target.is_dir():
        raise ArgmineError(f"{path}: is a file, where a folder is needed")
    with naming_failures(path), scratch_beside(path) as scratch:
        new = scratch / "new"
        yield new
        for name in files_in(target):
            if name.name in _CLUTTER:
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(target / name, new / name)
            elif not (new / name).is_file() and not is_ours(name):
                raise _in_use(path, name)
        if target.exists():
            (scratch / SET_ASIDE).mkdir()
            target.rename(scratch / SET_ASIDE / target.name)
        new.rename(target)


@contextmanager
def atomic_output(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends without an exception."""
    if path.is_dir():
        raise ArgmineError(f"{path}: is a folder, where a file name is needed")
    if is_stream(path):
        with naming_failures(path), path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    with naming_failures(path), scratch_beside(path) as scratch:
        new = scratch / "new"
        with new.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())  # some file systems report a full disk only now
        if target.exists():
            new.chmod(target.stat().st_mode)
        new.replace(target)


@contextmanager
def naming_failures(path: Path | str) -> Iterator[None]:
    """The system's error for a full disk names no file, and others name a temporary one."""
    try:
        yield
    except OSError as error:
        if error.errno in _NO_ROOM or ".argmine-" in str(error.filename):
            raise ArgmineError(f"{path}: cannot be written ({error.strerror})") from None
        raise

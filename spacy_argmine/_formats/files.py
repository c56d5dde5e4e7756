"""The files of a folder or zip archive, and atomic output."""

import io
import os
import re
import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from .._errors import ArgmineError

#: An archive is read in memory, and never unpacked to disk.
MAX_ARCHIVE_BYTES = 2**30
MAX_NESTING = 2


@dataclass(frozen=True)
class Entry:
    #: Below the folder or archive that was named.
    path: PurePosixPath
    #: What messages call it.
    name: str
    read: Callable[[], bytes]


def read_bytes(path: Path, limit: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(limit)
    except OSError as error:
        raise ArgmineError(f"{path}: {error.strerror}") from None


def walk(folder: Path) -> list[Path]:
    """Every file below `folder`, sorted, except hidden ones and macOS's metadata."""

    def fail(error: OSError) -> None:
        raise ArgmineError(f"{error.filename}: {error.strerror}")

    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not is_hidden(name)]
        found += [Path(parent, name) for name in names if not is_hidden(name)]
    return sorted(found)


def list_entries(source: Path) -> list[Entry]:
    """The files of a folder, or of a zip archive. Archives inside are listed as files."""
    if source.is_dir():
        return [
            Entry(PurePosixPath(p.relative_to(source).as_posix()), str(p), partial(read_bytes, p))
            for p in walk(source)
        ]
    return zip_entries(Entry(PurePosixPath(), str(source), partial(read_bytes, source)))


def find_entries(source: Path, suffix: str) -> list[Entry]:
    """The files of `source`. If none ends in `suffix`, those of the archives inside it."""
    entries = list_entries(source)
    for _ in range(MAX_NESTING):
        if any(entry.path.suffix.lower() == suffix for entry in entries):
            break
        archives = [entry for entry in entries if entry.path.suffix.lower() == ".zip"]
        entries = [inner for archive in archives for inner in zip_entries(archive)]
    return entries


def zip_entries(source: Entry) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.read()))
    except zipfile.BadZipFile:
        raise ArgmineError(f"{source.name}: not a zip archive, or a damaged one") from None
    if sum(info.file_size for info in archive.infolist()) > MAX_ARCHIVE_BYTES:
        raise ArgmineError(f"{source.name}: unpacks to more than 1 GiB; unpack it yourself")
    entries = []
    for info in archive.infolist():
        path = PurePosixPath(info.filename.replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts or re.match(r"\w:", info.filename):
            raise ArgmineError(f"{source.name}: the entry {info.filename!r} leaves the archive")
        if not info.is_dir() and not any(map(is_hidden, path.parts)):
            name = f"{source.name}/{path}"
            read = partial(_read_member, archive, info, name)
            entries.append(Entry(source.path.parent / path, name, read))
    return sorted(entries, key=lambda entry: entry.path)


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> bytes:
    try:
        with archive.open(info) as member:
            return member.read(info.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise ArgmineError(f"{name}: cannot be unpacked ({error})") from None


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


@contextmanager
def atomic_output(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends without an exception."""
    if path.is_dir():
        raise ArgmineError(f"{path}: is a folder, where a file name is needed")
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    temporary = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        file = temporary.open("wb")
    except OSError as error:
        raise ArgmineError(f"{path}: cannot be written ({error.strerror})") from None
    try:
        with file:
            yield file
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)

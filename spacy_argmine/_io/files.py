"""The files of a folder or zip archive, and atomic output."""

import io
import logging
import os
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from .._errors import ArgmineError

logger = logging.getLogger("spacy_argmine")

#: An archive is read in memory, and never unpacked to disk.
MAX_ARCHIVE_BYTES = 2**30
MAX_NESTING = 2
#: No large text packs this well, so such an archive is a bomb.
MAX_RATIO, LARGE_BYTES = 200, 2**24
_TOO_LARGE = "unpacks to more than 1 GiB; unpack it yourself"


@dataclass(frozen=True)
class Entry:
    #: Below the folder or archive that was named.
    path: PurePosixPath
    #: What messages call it.
    name: str
    read: Callable[[], bytes]
    #: Its size if it lies in an archive, and else 0.
    unpacked_bytes: int = 0


def read_bytes(path: Path, limit: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(limit)
    except OSError as error:
        raise ArgmineError(f"{path}: {error.strerror}") from None


def walk(folder: Path) -> list[Path]:
    """Every file below `folder`, sorted, except hidden ones and those that programs leave there.

    A link to a folder is followed, unless that would read some files twice.
    """

    def fail(error: OSError) -> None:
        raise ArgmineError(f"{error.filename}: {error.strerror}")

    found: list[Path] = []
    roots = [folder.resolve()]

    def is_new(path: Path) -> bool:
        if not path.is_symlink():
            return True
        real = path.resolve()
        if any(real.is_relative_to(root) or root.is_relative_to(real) for root in roots):
            logger.warning(f"{path}: left out, as it links to a folder whose files would repeat")
            return False
        roots.append(real)
        return True

    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        folders[:] = [x for x in sorted(folders) if not is_hidden(x) and is_new(Path(parent, x))]
        found += [Path(parent, name) for name in names if not is_hidden(name)]
    return sorted(found)


def list_entries(source: Path) -> list[Entry]:
    """The files of a folder or a zip archive, or else the file. Archives inside stay packed."""
    if source.is_dir():
        return [
            Entry(PurePosixPath(p.relative_to(source).as_posix()), str(p), partial(read_bytes, p))
            for p in walk(source)
        ]
    entry = file_entry(source)
    return zip_entries(entry) if _is_zip(entry) or zipfile.is_zipfile(source) else [entry]


def file_entry(path: Path) -> Entry:
    return Entry(PurePosixPath(path.name), str(path), partial(read_bytes, path))


def find_entries(source: Path, suffix: str) -> list[Entry]:
    """The files of `source`. If none ends in `suffix`, those of the archives inside it."""
    entries = list_entries(source)
    for _ in range(MAX_NESTING):
        if any(entry.path.suffix.lower() == suffix for entry in entries):
            break
        entries = _unpack([entry for entry in entries if _is_zip(entry)])
    return entries


def unpacked_entries(source: Path) -> list[Entry]:
    """The files of `source`, with each archive's files in its place."""
    entries = list_entries(source)
    for _ in range(MAX_NESTING):
        entries = _unpack(entries)
    return entries


def _is_zip(entry: Entry) -> bool:
    return entry.path.suffix.lower() == ".zip"


def _unpack(entries: list[Entry]) -> list[Entry]:
    found, total = [], 0
    for entry in entries:
        inner = zip_entries(entry) if _is_zip(entry) else [entry]
        found += inner
        if (total := total + sum(member.unpacked_bytes for member in inner)) > MAX_ARCHIVE_BYTES:
            raise ArgmineError(f"{entry.name}: {_TOO_LARGE}")
    return found


def zip_entries(source: Entry) -> list[Entry]:
    data = source.read()
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile:
        raise ArgmineError(f"{source.name}: not a zip archive, or a damaged one") from None
    unpacked = sum(info.file_size for info in archive.infolist())
    if unpacked > MAX_ARCHIVE_BYTES:
        raise ArgmineError(f"{source.name}: {_TOO_LARGE}")
    if unpacked > max(LARGE_BYTES, MAX_RATIO * len(data)):
        raise ArgmineError(
            f"{source.name}: unpacks to over {MAX_RATIO} times its size: a zip bomb?"
        )
    entries = []
    for info in archive.infolist():
        path = PurePosixPath(info.filename.replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts or re.match(r"\w:", info.filename):
            raise ArgmineError(f"{source.name}: the entry {info.filename!r} leaves the archive")
        if not info.is_dir() and not any(map(is_hidden, path.parts)):
            name = f"{source.name}/{path}"
            read = partial(_read_member, archive, info, name)
            entries.append(Entry(source.path.parent / path, name, read, info.file_size))
    return sorted(entries, key=lambda entry: entry.path)


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> bytes:
    try:
        with archive.open(info) as member:
            return member.read(info.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise ArgmineError(f"{name}: cannot be unpacked ({error})") from None


def is_hidden(name: str) -> bool:
    """Word and Excel keep a file that begins with "~$" beside each one that is open."""
    return name.startswith((".", "~$")) or name == "__MACOSX"

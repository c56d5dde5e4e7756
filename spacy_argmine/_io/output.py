"""Writing files and folders, whole or not at all."""

import json
import tempfile
import uuid
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from .._errors import ArgmineError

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
    """A folder is replaced only if it holds no file but those that are written again."""
    if path.suffix.lower() == ".zip":
        with (
            atomic_output(path) as file,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zipped,
        ):
            for name, data in files:
                zipped.writestr(name, data)
        return
    if path.exists() and not path.is_dir():
        raise ArgmineError(f"{path}: is a file, where a folder or a .zip is needed")
    with replacing(path) as folder:
        folder.mkdir()
        for name, data in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        for old in sorted(path.rglob("*")):
            if not (folder / old.relative_to(path)).exists():
                raise ArgmineError(f"{path}: holds other files, such as {old.name}; name a new one")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path for a folder that takes the place of `path` if the block ends without an exception."""
    target = path.resolve()
    if target == Path.cwd():
        raise ArgmineError(f"{path}: is the current folder; name a new one")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as scratch:
        yield Path(scratch, "new")
        if target.exists():
            target.rename(Path(scratch, "old"))
        Path(scratch, "new").rename(target)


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

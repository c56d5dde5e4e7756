"""One writer for each output, and the clearing of what a killed writer left behind."""

import hashlib
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from .._errors import ArgmineError

_LOCK, _SCRATCH = ".argmine-lock", ".argmine-tmp"
#: In a scratch folder: the folder that is being replaced, under its own name.
SET_ASIDE = "old"
#: Long enough for another run to finish looking whether the lock is abandoned.
_PATIENCE_SECONDS = 0.5
_MAX_NAME_BYTES = 200
#: The thread that holds each lock of this process.
_held: dict[Path, int] = {}


def is_stream(path: Path) -> bool:
    """A pipe or a device, which is written to and never replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def hidden_beside(path: Path, suffix: str) -> Path:
    target = path.resolve()
    name = os.fsencode(target.name)
    stem = target.name if len(name) <= _MAX_NAME_BYTES else hashlib.sha256(name).hexdigest()
    return target.parent / f".{stem}{suffix}"


def is_locked_here(path: Path) -> bool:
    """Whether this thread is writing `path`, or is about to."""
    return _held.get(hidden_beside(path, _LOCK)) == threading.get_ident()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other runs from writing `path`. The system frees the lock of a run that is killed."""
    if is_stream(path) or is_locked_here(path):
        yield
        return
    file = hidden_beside(path, _LOCK)
    new_folders = [folder for folder in file.parents if not folder.exists()]
    lock = FileLock(file, thread_local=False)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        for other in set(file.parent.glob(f".*{_LOCK}")) - {file, *_held}:
            with suppress(OSError), FileLock(other, timeout=0):
                _clear(other)
                other.unlink()
        lock.acquire(_PATIENCE_SECONDS)
    except Timeout:
        raise ArgmineError(f"{path}: another run is writing it; wait, or name another") from None
    except OSError as error:
        raise ArgmineError(f"{path}: cannot be written ({error.strerror})") from None
    _held[file] = threading.get_ident()
    try:
        _clear(file)
        yield
    finally:
        del _held[file]
        with suppress(OSError):  # Windows refuses, and the release removes it there
            file.unlink()
        lock.release()
        for folder in new_folders:
            with suppress(OSError):  # it stays if anything was written
                folder.rmdir()


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """An empty folder in which to build `path`, which is locked meanwhile."""
    with locked(path):
        folder = hidden_beside(path, _SCRATCH)
        folder.mkdir()
        try:
            yield folder
        finally:
            _clear(hidden_beside(path, _LOCK))


def _clear(lock: Path) -> None:
    """Remove an output's scratch folder. If it was stopped halfway through a swap, undo that."""
    scratch = lock.with_name(lock.name.removesuffix(_LOCK) + _SCRATCH)
    for old in (scratch / SET_ASIDE).glob("*"):
        if not (lock.parent / old.name).exists():
            old.rename(lock.parent / old.name)
    shutil.rmtree(scratch, ignore_errors=True)

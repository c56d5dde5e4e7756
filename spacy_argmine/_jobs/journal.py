"""The outcomes of finished shards, kept on disk so that a job goes on where it was stopped.

A shard's file is named by a hash of its records, the task, the model's files and this release. So
whatever has changed since is done again, and nothing stale can reach the output.
"""

import hashlib
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from .._io.files import walk
from .._io.locks import hidden_beside
from .._io.output import naming_failures
from .._loading import locate
from .shards import Outcome, Shard, Task

logger = logging.getLogger("spacy_argmine")

Runner = Callable[[Task, Iterable[tuple[str, Shard]]], Iterator[tuple[str, Outcome]]]


@contextmanager
def beside(output: Path) -> Iterator[Path]:
    """The journal of `output`, which is removed if the block ends without an exception."""
    folder = hidden_beside(output, ".parts")
    try:
        yield folder
    except BaseException:
        if folder.exists():
            logger.warning(f"the same command goes on from the work that is kept in {folder}")
        raise
    with suppress(OSError):  # there is none, or it holds somebody else's files too
        for file in folder.iterdir():
            if re.fullmatch("[0-9a-f]{64}", file.name):
                file.unlink()
        folder.rmdir()


def run(task: Task, shards: Iterable[Shard], runner: Runner, folder: Path) -> Iterator[Outcome]:
    """Every shard's outcome in order, once `runner` has done those that `folder` lacks."""
    settings, names = _fingerprint(task), []

    def missing() -> Iterator[tuple[str, Shard]]:
        kept = 0
        for shard in shards:
            names.append(hashlib.sha256(json.dumps([settings, shard]).encode()).hexdigest())
            with suppress(OSError, ValueError):  # a file is cut short if its run was stopped
                kept += len(_read(folder / names[-1]).results)
                continue
            yield names[-1], shard
        if kept:
            logger.warning(f"{kept} result(s) were kept from earlier")

    for name, outcome in runner(task, missing()):
        record = [[*map(task.dump, outcome.results)], outcome.errors]
        with naming_failures(folder):
            folder.mkdir(exist_ok=True)
            (folder / name).write_text(json.dumps(record), encoding="ascii")
    for results, errors in (_read(folder / name) for name in names):
        yield Outcome([*map(task.restore, results)], errors)


def _read(path: Path) -> Outcome:
    return Outcome(*json.loads(path.read_bytes()))


def _fingerprint(task: Task) -> str:
    files = (file for file in walk(locate(str(task.model))) if file.suffix != ".pyc")
    stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return repr((version("spacy-argmine"), task, stamps))

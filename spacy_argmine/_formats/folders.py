"""Writing a corpus as many files: a folder or a zip archive, whole or not at all."""

import logging
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .files import atomic_output

logger = logging.getLogger("spacy_argmine")

#: Each file's path, with forward slashes, and its content.
Files = Iterator[tuple[str, bytes]]
#: What some system forbids in a name, or would take for a hidden file or the folder above.
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f<>:"\\|?*]|^\.|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))|^$', re.I
)
_MAX_NAME_BYTES = 200


def named(
    graphs: Iterable[ArgumentGraph], *, as_paths: bool = True
) -> Iterator[tuple[str, ArgumentGraph]]:
    """A name for each document, from its id: unlike any other's, and a path inside the folder."""
    taken: set[str] = set()
    for number, graph in enumerate(graphs, 1):
        if graph.topic is not None:
            raise ArgmineError(f"document {graph.id or number} has a topic: use jsonl or docbin")
        wanted = graph.id or str(number)
        parts = (p.encode(errors="replace")[:_MAX_NAME_BYTES] for p in wanted.split("/"))
        path = "/".join(_UNSAFE.sub("_", part.decode(errors="ignore")) for part in parts)
        base = name = path if as_paths else wanted
        copies = count(2)
        while name.casefold() in taken:
            name = f"{base}-{next(copies)}"
        if name != wanted:
            logger.warning(f"document {wanted} is written as {name}")
        taken.add(name.casefold())
        yield name, graph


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

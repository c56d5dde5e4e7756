"""Where texts come from: files, folders, standard input and uploads."""

import io
import json
import logging
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from .._errors import ArgmineError
from .files import walk

logger = logging.getLogger("spacy_argmine")

HEAD_BYTES = 2**16
#: How each kind of content begins. A zip archive or an OLE file may be any office file.
_SIGNATURES = {
    b"%PDF-": ".pdf",
    b"{\\rtf": ".rtf",
    b"PK\x03\x04": ".docx",
    b"\xd0\xcf\x11": ".docx",
}
_OPENINGS = {
    re.compile(r'\{[ \t]*"'): ".jsonl",
    re.compile(r'(?:\[\s*)?\{\s*"'): ".json",
    re.compile(r"<!doctype html|<html[\s>]", re.IGNORECASE): ".html",
}


@dataclass(frozen=True)
class Source:
    #: The id of its text, and the start of the ids of its rows.
    name: str
    #: What messages call it.
    where: str
    #: Its extension, in lower case.
    suffix: str
    opener: Callable[[], AbstractContextManager[Any]]
    #: Whether it is the only source, so that a line's number is enough for an id.
    alone: bool = True

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        try:
            with self.opener() as file:
                buffered = io.BufferedReader(file, HEAD_BYTES)
                try:
                    yield buffered
                finally:
                    if not buffered.closed:
                        buffered.detach()
        except OSError as error:
            raise ArgmineError(f"{self.where}: {error.strerror}") from None

    def kind(self, file: io.BufferedReader, known: Collection[str]) -> str:
        """The extension that suits the content, which a file's name may lack or belie."""
        head = file.peek(HEAD_BYTES)
        for signature, suffix in _SIGNATURES.items():
            if head.startswith(signature):
                return suffix
        if self.suffix in known:
            return self.suffix
        start = head.decode(json.detect_encoding(head), errors="ignore").lstrip()
        return next((suffix for form, suffix in _OPENINGS.items() if form.match(start)), "")

    def read(self, file: io.BufferedReader, limit: int) -> bytes:
        data = file.read(limit + 1)
        if len(data) > limit:
            raise ArgmineError(f"{self.where}: is larger than the limit of {limit >> 20} MiB")
        return data


def upload(name: str, data: bytes) -> Source:
    path = PurePosixPath(_unicode(name).replace("\\", "/"))
    return Source(path.stem, _unicode(name), path.suffix.lower(), partial(io.BytesIO, data))


def find_sources(
    paths: str | Iterable[str], suffixes: Collection[str], exclude: Collection[Path] = ()
) -> list[Source | ArgmineError]:
    """What the paths name, each under a name of its own. "-" is standard input."""
    found: list[Source | ArgmineError] = []
    for path in [paths] if isinstance(paths, str) else paths:
        if path == "-":
            found.append(Source("stdin", "standard input", "", _standard_input))
            continue
        try:
            found += [_file(*named) for named in list_files(Path(path), suffixes, exclude)]
        except ArgmineError as error:
            found.append(error)
    named = iter(_named_apart([item for item in found if isinstance(item, Source)]))
    return [next(named) if isinstance(item, Source) else item for item in found]


def list_files(
    path: Path, suffixes: Collection[str], exclude: Collection[Path] = ()
) -> list[tuple[str, Path]]:
    """Each with its name for ids. Of a folder, only those with one of `suffixes`."""
    if not path.is_dir():
        return [(path.stem, path)]
    files = [file for file in walk(path) if not (exclude and _is_within(file, exclude))]
    texts = [file for file in files if file.suffix.lower() in suffixes and file.is_file()]
    if not texts:
        raise ArgmineError(f"{path}: holds no text files ({', '.join(filter(None, suffixes))})")
    # BRAT's own files are expected beside texts, and not worth a notice.
    if others := sorted({f for f in files if f.suffix not in (".ann", ".conf")} - set(texts)):
        logger.warning(f"{path}: left out {len(others)} file(s) by extension, such as {others[0]}")
    return [(file.relative_to(path).with_suffix("").as_posix(), file) for file in texts]


def _is_within(file: Path, places: Collection[Path]) -> bool:
    if not file.exists():  # a link that is broken, or that leads to itself
        return False
    real = file.resolve()
    return any(place in places for place in (real, *real.parents))


def _standard_input() -> AbstractContextManager[Any]:
    return nullcontext(sys.stdin.buffer)


def _file(name: str, path: Path) -> Source:
    return Source(
        _unicode(name), _unicode(str(path)), path.suffix.lower(), partial(path.open, "rb")
    )


def _unicode(name: str) -> str:
    """A file name need not be valid Unicode, but an id must be."""
    return name.encode("utf-8", errors="replace").decode("utf-8")


def _named_apart(sources: list[Source]) -> list[Source]:
    """Files that would share a name keep their extension, or else their whole path."""
    names = [source.name for source in sources]
    for longer in ([s.name + s.suffix for s in sources], [s.where for s in sources]):
        counts = Counter(names)
        names = [new if counts[old] > 1 else old for old, new in zip(names, longer, strict=True)]
    if changed := [new for new, source in zip(names, sources, strict=True) if new != source.name]:
        logger.warning(
            f"{len(changed)} files would share ids, so they get longer ones, such as {changed[0]}"
        )
    alone = len(sources) == 1
    return [replace(s, name=name, alone=alone) for s, name in zip(sources, names, strict=True)]

"""The texts to analyse, from files, folders, JSONL, Parquet and standard input."""

import io
import logging
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from .._errors import ArgmineError, attempt
from .._graph import records
from .files import read_bytes, walk
from .streams import RECORD_SUFFIXES, read_records
from .text import decode

logger = logging.getLogger("spacy_argmine")

MAX_CHARACTERS = 1_000_000
#: spaCy's tokenizer takes time quadratic in the length of a run without whitespace.
MAX_RUN = 3000
_MAX_BYTES = 4 * (MAX_CHARACTERS + 1)
_RUN = re.compile(r"\S+")
TEXT_SUFFIXES = (".txt", ".text", ".md", *RECORD_SUFFIXES)


class Text(NamedTuple):
    """A text to analyse."""

    id: str
    text: str
    #: The file, with the line or row of a record.
    path: str = ""
    #: Plain data that goes with the text into its results.
    metadata: Mapping[str, Any] = {}


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = None
    id_column: str | None = None
    lines: bool = False
    encoding: str | None = None


_DEFAULTS = ReadOptions()


def texts_in(
    name: str, data: bytes, options: ReadOptions = _DEFAULTS
) -> Iterator[Text | ArgmineError]:
    """The texts of a file that is held in memory."""
    yield attempt(_read_plain, Path(name).stem, name, io.BytesIO(data).read)


def texts_at(
    path: str, options: ReadOptions = _DEFAULTS, *, exclude: Collection[Path] = ()
) -> Iterator[Text | ArgmineError]:
    """The texts that a path names. One that cannot be used yields its error, and the rest go on."""
    if path == "-":
        yield attempt(_read_plain, "stdin", "standard input", sys.stdin.buffer.read)
        return
    try:
        files = list_files(Path(path), (*TEXT_SUFFIXES, ""), exclude)
    except ArgmineError as error:
        yield error
        return
    for name, file in files:
        if file.suffix.lower() in RECORD_SUFFIXES:
            yield from read_records(file, partial(_parse_record, name), ("id", "text"))
        else:
            yield attempt(_read_plain, name, str(file), partial(read_bytes, file))


def check_limits(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise ArgmineError(_TOO_LONG)
    if max(map(len, _RUN.findall(text)), default=0) > MAX_RUN:
        raise ArgmineError(f"has more than {MAX_RUN:,} characters in a row without a space")


_TOO_LONG = f"is longer than the limit of {MAX_CHARACTERS:,} characters; split it"


def list_files(
    path: Path, suffixes: Sequence[str], exclude: Collection[Path] = ()
) -> list[tuple[str, Path]]:
    """Each with its name for ids. Of a folder, only those with one of `suffixes`."""
    if not path.is_dir():
        return [(path.stem, path)]
    files = [file for file in walk(path) if file.resolve() not in exclude]
    texts = [file for file in files if file.suffix.lower() in suffixes and file.is_file()]
    if not texts:
        raise ArgmineError(f"{path}: holds no text files ({', '.join(filter(None, suffixes))})")
    # BRAT's own files are expected beside texts, and not worth a notice.
    if others := sorted({f for f in files if f.suffix not in (".ann", ".conf")} - set(texts)):
        logger.warning(f"{path}: left out {len(others)} file(s) by extension, such as {others[0]}")
    return [(file.relative_to(path).with_suffix("").as_posix(), file) for file in texts]


def _read_plain(name: str, where: str, read: Callable[[int], bytes]) -> Text:
    data = read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise ArgmineError(f"{where}: {_TOO_LONG}")
    text = decode(data, where)
    try:
        check_limits(text)
    except ArgmineError as error:
        raise ArgmineError(f"{where}: {error}") from None
    # A file name need not be valid Unicode, but an id must be.
    name, where = (x.encode("utf-8", errors="replace").decode("utf-8") for x in (name, where))
    return Text(name, text, where)


def _parse_record(file: str, number: int, where: str, record: Any) -> Text:
    text = records.get(record, "text", str)
    check_limits(text)
    return Text(str(records.get(record, "id", (str, int), f"{file}-{number}")), text, where)

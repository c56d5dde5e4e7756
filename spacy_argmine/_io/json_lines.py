"""Lines of JSON, read one at a time and written safely."""

import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from .._errors import ArgmineError, attempt
from .text import BOM, decode, guess_encoding, is_wide, marked_encoding

T = TypeVar("T")
#: Legal in JSON strings, but line breaks to some readers and commands to some terminals.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_MAX_LINE = 50_000_000
_HEAD_BYTES = 2**16
#: A line's place for messages, and its text or why it is no text.
Line = tuple[str, str | ArgmineError]


def read_lines(path: Path) -> Iterator[Line]:
    """Each line that is not blank."""
    try:
        with path.open("rb") as file:
            yield from stream_lines(file, str(path))
    except OSError as error:
        raise ArgmineError(f"{path}: {error.strerror}") from None


def stream_lines(file: Any, name: str, encoding: str | None = None) -> Iterator[Line]:
    """As `read_lines`, for a binary stream. Only one line is in memory at a time."""
    buffered = file if hasattr(file, "peek") else io.BufferedReader(file)
    head = buffered.peek(_HEAD_BYTES)[:_HEAD_BYTES]
    encoding = marked_encoding(head) or encoding
    if encoding is None and is_wide(found := json.detect_encoding(head)):
        encoding = found
    wide = encoding if encoding and is_wide(encoding) else None
    # Latin-1 passes bytes through, so that a bad one costs only its line.
    reader = io.TextIOWrapper(buffered, encoding=wide or "latin-1")
    decoder = _LineDecoder(name, head, encoding)
    try:
        for number, line in enumerate(iter(partial(reader.readline, _MAX_LINE), ""), 1):
            where = f"{name}:{number}"
            if len(line) == _MAX_LINE:
                raise ArgmineError(f"{where}: is longer than the limit of {_MAX_LINE:,} characters")
            text = line if wide else attempt(decoder.decode, line.encode("latin-1"))
            if isinstance(text, ArgmineError):
                if number == 1:  # the whole file is something else
                    raise text
                yield where, ArgmineError(f"{where}: {str(text)[len(name) :].partition(' ')[2]}")
            elif text := text.lstrip(BOM).strip():
                yield where, text
    except UnicodeError:
        raise ArgmineError(f"{name}: invalid {wide}") from None
    finally:
        if not reader.closed:
            reader.detach()


@dataclass
class _LineDecoder:
    """A legacy encoding is guessed once, from the first line that needs it and the file's head."""

    name: str
    head: bytes
    stated: str | None
    guessed: str | None = None

    def decode(self, line: bytes) -> str:
        if self.stated or _is_utf8(line):
            return decode(line, self.name, self.stated or "utf-8")
        if self.guessed is None:
            others = (other for other in self.head.splitlines(True)[:-1] if not _is_utf8(other))
            sample = b"".join(dict.fromkeys([line, *others]))
            self.guessed = guess_encoding(sample, self.name)
        return decode(line, self.name, self.guessed)


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return False
    return True


def parse_line(where: str, line: str | ArgmineError, parse: Callable[[Any], T]) -> T:
    if isinstance(line, ArgmineError):
        raise line
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too large or too deeply nested")
        raise ArgmineError(f"{where}: not JSON ({cause}); expected one object a line") from None
    try:
        if isinstance(record, dict) and _SURROGATE.search(
            f"{record.get('text')}{record.get('topic')}"
        ):
            raise ArgmineError("the text holds half of a surrogate pair")
        return parse(record)
    except ArgmineError as error:
        raise ArgmineError(f"{where}: {error}") from None


def format_record(record: Any) -> str:
    line = json.dumps(record, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"

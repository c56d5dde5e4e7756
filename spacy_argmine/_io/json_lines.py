"""Lines of JSON, read one at a time and written safely."""

import io
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from .._errors import ArgmineError, attempt
from .text import BOM, decode, wide_encoding

T = TypeVar("T")
#: Legal in JSON strings, but line breaks to some readers and commands to some terminals.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_MAX_LINE = 50_000_000
#: A line's place for messages, and its text or why it is no text.
Line = tuple[str, str | ArgmineError]


def read_lines(path: Path) -> Iterator[Line]:
    """Each line that is not blank."""
    try:
        with path.open("rb") as file:
            yield from stream_lines(file, str(path))
    except OSError as error:
        raise ArgmineError(f"{path}: {error.strerror}") from None


def stream_lines(file: Any, name: str) -> Iterator[Line]:
    """As `read_lines`, for a binary stream. Only one line is in memory at a time."""
    buffered = file if hasattr(file, "peek") else io.BufferedReader(file)
    wide = wide_encoding(buffered.peek(4096)[:4096])
    # Latin-1 passes bytes through, for `decode` to judge a line at a time.
    reader = io.TextIOWrapper(buffered, encoding=wide or "latin-1")
    try:
        for number, line in enumerate(iter(partial(reader.readline, _MAX_LINE), ""), 1):
            where = f"{name}:{number}"
            if len(line) == _MAX_LINE:
                raise ArgmineError(f"{where}: is longer than the limit of {_MAX_LINE:,} characters")
            text = line if wide else attempt(decode, line.encode("latin-1"), name, number)
            if isinstance(text, ArgmineError):
                if number == 1:  # the whole file is something else
                    raise text
                yield where, ArgmineError(where + str(text).removeprefix(where).removeprefix(name))
            elif text := text.lstrip(BOM).strip():
                yield where, text
    except UnicodeError:
        raise ArgmineError(f"{name}: invalid {wide}") from None
    finally:
        if not reader.closed:
            reader.detach()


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

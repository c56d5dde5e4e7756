"""What the readers of annotated documents share."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from .._errors import ArgmineError, located
from .._graph.graph import ArgumentGraph
from .._io.files import Entry
from .._io.limits import check_limits
from .._io.text import BOM, decode

#: A reader gives the error in place of a document that cannot be used, and goes on.
Outcomes = Iterator[ArgumentGraph | ArgmineError]
_CONTENT = re.compile(rf"[^\s{BOM}](?:.*\S)?", re.DOTALL)


def common_folder(source: Path, paths: Iterable[PurePosixPath]) -> str:
    """An archive usually wraps everything in one folder, which is no part of an id."""
    return "" if source.is_dir() else os.path.commonpath([str(path.parent) for path in paths])


def read_text(entry: Entry) -> str:
    text = decode(entry.read(), entry.name)
    with located(entry.name):
        check_limits(text)
    return text


def read_json(entry: Entry) -> Any:
    try:
        return json.loads(decode(entry.read(), entry.name).lstrip(BOM))
    except json.JSONDecodeError as error:
        raise ArgmineError(f"{entry.name}:{error.lineno}: not JSON ({error.msg})") from None
    except RecursionError:
        raise ArgmineError(f"{entry.name}: is too deeply nested") from None


def trimmed(text: str, start: int, end: int) -> tuple[int, int] | None:
    """The range without the whitespace at its ends, or None if nothing else is in it."""
    match = _CONTENT.search(text, start, end)
    return match.span() if match else None

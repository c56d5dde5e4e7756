"""JSON Lines: one document a line."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .files import read_bytes
from .text import BOM, decode

T = TypeVar("T")
#: Legal in JSON strings, but line breaks to some readers and commands to some terminals.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, with its place for messages."""
    content = decode(read_bytes(path), str(path))
    for number, line in enumerate(re.split(r"\r*\n|\r", content), 1):
        if line := line.lstrip(BOM).strip():
            yield f"{path}:{number}", line


def parse_line(where: str, line: str, parse: Callable[[Any], T]) -> T:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too large or too deeply nested")
        raise ArgmineError(f"{where}: not JSON ({cause}); expected one object a line") from None
    try:
        if isinstance(record, dict) and _SURROGATE.search(str(record.get("text"))):
            raise ArgmineError("the text holds half of a surrogate pair")
        return parse(record)
    except ArgmineError as error:
        raise ArgmineError(f"{where}: {error}") from None


def read_jsonl(path: Path) -> Iterator[ArgumentGraph]:
    return (parse_line(where, line, ArgumentGraph.from_dict) for where, line in read_lines(path))


def format_line(graph: ArgumentGraph) -> str:
    line = json.dumps(graph.to_dict(), ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def write_jsonl(graphs: Iterable[ArgumentGraph], file: BinaryIO, lang: str) -> None:
    file.writelines(format_line(graph).encode("utf-8") for graph in graphs)

"""From another tool's spans and links to a graph, and the JSON records that hold them."""

import io
import json
import logging
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from .._errors import ArgmineError, attempt, located
from .._graph import records
from .._graph.graph import ArgumentGraph
from .._graph.units import Relation, Unit
from .._io.files import Entry
from .._io.json_lines import parse_line, stream_lines
from .._io.limits import check_limits
from .._io.text import BOM, decode
from .documents import Outcomes, trimmed
from .offsets import Mention, mismatch, resolve
from .samples import Sample, find_files
from .table import JSON

logger = logging.getLogger("spacy_argmine")

#: The label of a link that its annotator left without one.
UNLABELLED = "Relation"


class Link(NamedTuple):
    """A relation between the spans with these keys."""

    source: Hashable
    target: Hashable
    label: str
    #: Further arguments of the relation.
    details: Mapping[str, Any] = {}


def graph_of(
    where: str, text: str, spans: Mapping[Any, Unit], links: Iterable[Link], **about: Any
) -> ArgumentGraph:
    """A span's `text`, if its file records one, tells how the offsets were counted.

    `where` is for notices: the caller puts it before errors. `about` is passed to the graph.
    """
    check_text(text)
    mentions = [Mention(((u.start, u.end),), u.text) for u in spans.values()]
    placed = resolve(text, mentions)
    units = {}
    for (key, span), mention, found in zip(spans.items(), mentions, placed, strict=True):
        name = f"the span at {span.start}-{span.end}"
        if span.text and found is None:
            raise ArgmineError(f"{name} {mismatch(text, mention)}")
        if found is None or span.start < 0 or (not span.text and span.end > len(text)):
            raise ArgmineError(f"{name} lies outside the text of {len(text)} characters")
        if extent := trimmed(text, *found[0]):
            place = span._where or f"{where}: {name}"
            if not span.text and any(_is_inside_word(text, offset) for offset in extent):
                logger.warning(f"{place}: cuts a word in two; do the offsets fit this text?")
            units[key] = replace(span, start=extent[0], end=extent[1], text="", _where=place)
        else:
            logger.warning(f"{where}: {name} is left out, as it covers no text")
    relations = []
    for link in links:
        if link.source in units and link.target in units and link.source != link.target:
            ends = units[link.source], units[link.target]
            relations.append(Relation(*ends, link.label, **link.details))
        else:
            logger.warning(f"{where}: a relation is left out, as it does not link two units")
    graph = ArgumentGraph(text, units.values(), relations, **about)
    graph._where = where
    return graph


def _is_inside_word(text: str, offset: int) -> bool:
    """Only of scripts that have capitals, as those part their words with spaces."""
    pair = text[max(offset - 1, 0) : offset + 1]
    return len(pair) == 2 and all(letter.lower() != letter.upper() for letter in pair)


def check_text(text: str) -> None:
    check_limits(text)
    try:
        text.encode()
    except UnicodeError:
        raise ArgmineError("the text holds half of a surrogate pair") from None


def add_span(spans: dict[Any, Unit], record: Any, span: Unit) -> None:
    """Under the record's `id`, if it has one."""
    key = records.get(record, "id", (str, int), (len(spans),))
    if spans.setdefault(key, span) is not span:
        raise ArgmineError(f"two spans have the id {key!r}")


class Record(NamedTuple):
    where: str
    #: An object, or the error of a line that is none.
    value: Any
    file: str
    number: int
    #: Whether the corpus has other files too, such as other annotators' or other splits.
    is_one_of_several: bool

    def id(self, given: Any, annotator: Any = None) -> str:
        if given is None or isinstance(given, list | dict):
            given = self.number if self.is_one_of_several else f"{self.file}-{self.number}"
        parts = [self.file if self.is_one_of_several else None, annotator, given]
        return "/".join(str(part) for part in parts if part is not None)


def find_records(source: Path, test: Callable[[Sample], bool], what: str) -> Iterator[Record]:
    files = find_files(source, JSON, test, what)
    for name, entry in files:
        for number, (where, value) in enumerate(_values(entry), 1):
            yield Record(where, value, name, number, len(files) > 1)


def _values(entry: Entry) -> Iterator[tuple[str, Any]]:
    """Tools save an array, one object, or JSON lines, and call any of them .json."""
    data = entry.read()
    if entry.path.suffix.lower() not in (".jsonl", ".ndjson"):
        try:
            whole = json.loads(decode(data, entry.name).lstrip(BOM))
        except RecursionError:
            yield entry.name, ArgmineError(f"{entry.name}: is too deeply nested")
            return
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                where = f"{entry.name}:{error.lineno}"
                yield where, ArgmineError(f"{where}: not JSON ({error.msg})")
                return
        else:
            for number, value in enumerate(whole if isinstance(whole, list) else [whole], 1):
                yield f"{entry.name}: record {number}", value
            return
    for where, line in stream_lines(io.BytesIO(data), entry.name):
        yield where, attempt(parse_line, where, line, lambda value: value)


def parse_records(
    found: Iterable[Record], parse: Callable[[Record], Iterable[ArgumentGraph]]
) -> Outcomes:
    """A record may give no document, or one for each annotator."""
    for record in found:
        try:
            if isinstance(record.value, ArgmineError):
                raise record.value
            with located(record.where):
                if not isinstance(record.value, dict):
                    raise ArgmineError(f"expected an object, found {type(record.value).__name__}")
                graphs = list(parse(record))
        except ArgmineError as error:
            yield error
        else:
            yield from graphs


def others(record: Mapping[str, Any], known: Iterable[str]) -> dict[str, Any]:
    """The fields that are not the tool's own."""
    return {name: value for name, value in record.items() if name not in known}

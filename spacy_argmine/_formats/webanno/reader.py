"""Reading WebAnno TSV 3, by the appendix of INCEpTION's user guide. Offsets count UTF-16."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..._errors import ArgmineError, attempt
from ..._io.files import Entry, unpacked_entries
from ..._io.limits import MAX_CHARACTERS
from ..._io.text import BOM, decode
from ..documents import Outcomes
from ..inception.layers import LINKS, Annotation, Document, is_read, read_graphs
from ..inception.projects import name_documents, refuse_bare_backup, without_sources
from ..notices import summed_up
from ..offsets import Utf16
from ..samples import Sample, is_packed
from .escapes import unescape

_FORMAT = re.compile(r"#FORMAT=WebAnno TSV (\d+)")
_LAYER = re.compile(r"#T_(SP|CH|RL)=([^|\s]+)\|?(\S*)")
_TOKEN = re.compile(r"(\d+-\d+(?:\.\d+)?)\t(\d{1,9})-(\d{1,9})\t([^\t]*)\t?(.*)", re.DOTALL)
#: One of the annotations that a cell stacks, and its value and number.
_STACKED = re.compile(r"(?:\\.|[^|\\])+")
_VALUE = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+)\])?")
_SOURCE = re.compile(r"(\d+-\d+(?:\.\d+)?)(?:\[(\d+)_(\d+)\])?")
_NONE = ("_", "")


class _Layer(NamedTuple):
    kind: str
    name: str
    #: One for each of its columns. A layer without features has one column, called "".
    features: list[str]


class _Token(NamedTuple):
    where: str
    address: str
    start: int
    end: int
    text: str
    cells: list[str]


def is_webanno(sample: Sample) -> bool:
    return any(_FORMAT.match(line.lstrip('"')) for line in sample.lines[:1])


@summed_up
def read_webanno(source: Path) -> Outcomes:
    documents = entries = without_sources(unpacked_entries(source))
    if source.is_dir() or is_packed(source):
        tables = (entry for entry in entries if entry.path.suffix.lower() == ".tsv")
        documents = [entry for entry in tables if is_webanno(Sample(entry))]
    if not documents:
        refuse_bare_backup(source, entries)
        raise ArgmineError(f"{source}: holds no WebAnno TSV")
    named = name_documents(source, documents)
    yield from read_graphs((attempt(_read, entry, name) for name, entry in named), source)


def _read(entry: Entry, name: str) -> Document:
    lines = re.split(r"\r\n?|\n", decode(entry.read(), entry.name).lstrip(BOM))
    version = _FORMAT.match(next(filter(str.strip, lines), ""))
    if version is None or version[1] != "3":
        raise ArgmineError(f"{entry.name}: does not begin with #FORMAT=WebAnno TSV 3")
    layers, tokens, text = _parse(lines, entry.name)
    index = Utf16(text).index
    tokens = [token._replace(start=index(token.start), end=index(token.end)) for token in tokens]
    for token in tokens:
        found = text[token.start : token.end]
        if found not in (token.text, unescape(token.text)):
            raise ArgmineError(
                f"{token.where}: the token is {token.text!r}, but #Text has {found[:40]!r} there"
            )
    document, column = Document(name, entry.name, text), 0
    for layer in layers:
        if layer.kind != "CH" and is_read(layer.name):
            for token in tokens:
                _add(document, layer, token, token.cells[column : column + len(layer.features)])
        column += len(layer.features)
    _attach_relations(document)
    return document


def _parse(lines: Sequence[str], file: str) -> tuple[list[_Layer], list[_Token], str]:
    """The file lacks what stood between its sentences: a space, or else that many line breaks."""
    layers: list[_Layer] = []
    tokens, parts, length = [], [], 0
    sentence: list[str] = []
    for number, line in enumerate(lines, 1):
        where = f"{file}:{number}"
        if line.startswith("#Text="):
            sentence.append(unescape(line.removeprefix("#Text=").rstrip("\t")))
        elif match := _LAYER.match(line):
            layers.append(_Layer(match[1], match[2], match[3].rstrip("|").split("|")))
        elif match := _TOKEN.fullmatch(line):
            cells, start = [cell.strip() for cell in match[5].split("\t")], int(match[2])
            if len(cells) < (width := sum(len(layer.features) for layer in layers)):
                raise ArgmineError(f"{where}: has {len(cells) + 3} columns, not {width + 3}")
            if sentence:
                if not length <= start <= 2 * MAX_CHARACTERS:
                    raise ArgmineError(f"{where}: a sentence cannot begin at {start}")
                parts += [" " if start - length == 1 else "\n" * (start - length)]
                parts.append("\n".join(sentence))
                length, sentence = start + len(parts[-1].encode("utf-16-le")) // 2, []
            tokens.append(_Token(where, match[1], start, int(match[3]), match[4], cells))
        elif line.strip() and not line.startswith("#"):
            raise ArgmineError(f"{where}: expected a token's number, offsets and text, with tabs")
    return layers, tokens, "".join(parts)


def _add(document: Document, layer: _Layer, token: _Token, cells: Sequence[str]) -> None:
    """A span's key is its layer and its number, or its token's address if it needs no number."""
    columns = [[] if cell in _NONE else _STACKED.findall(cell) for cell in cells]
    for position in range(max(map(len, columns))):
        own = [column[position] if position < len(column) else "*" for column in columns]
        values, number = dict(_values(layer, own)), _split(own[0])[1]
        if layer.kind == "RL":
            if (source := _SOURCE.fullmatch(own[-1])) is None:
                raise ArgmineError(f"{token.where}: {own[-1]!r} is no token like 1-3 or 1-3[2_1]")
            base = layer.features[-1].removeprefix("BT_")
            ends = (
                (base, source[1], int(source[2] or 0)),
                (base, token.address, int(source[3] or 0)),
            )
            key: Any = layer.name, token.address, position, "relation"
            document.annotations[key] = Annotation(layer.name, token.where, values, ends=ends)
        else:
            new = Annotation(layer.name, token.where, values, (token.start, token.end))
            span = document.annotations.setdefault((layer.name, number or token.address), new)
            start, end = span.extent or (token.start, token.end)
            span.extent = min(start, token.start), max(end, token.end)


def _split(value: str) -> tuple[str, int]:
    match = _VALUE.fullmatch(value)
    return (match[1], int(match[2] or 0)) if match else (value, 0)


def _values(layer: _Layer, cells: Sequence[str]) -> Iterator[tuple[str, Any]]:
    """A feature of links takes two columns, and the second is named by a type."""
    for feature, cell in zip(layer.features, cells, strict=True):
        raw = _split(cell)[0]
        if feature.startswith("ROLE_"):
            name = feature.partition(":")[2].partition("_")[0]
            yield name, None if raw in ("*", *_NONE) else LINKS
        elif feature and "." not in feature:
            value: Any = None if raw in ("*", *_NONE) else unescape(raw)
            if feature.lower() == "score":
                with suppress(ValueError):
                    value = float(raw)
            yield feature, {"true": True, "false": False}.get(value, value)


def _attach_relations(document: Document) -> None:
    """A relation names each end by its token, and by its number if it has one."""
    spans = {key for key, item in document.annotations.items() if item.extent}
    layers = sorted({item.layer for item in document.annotations.values() if item.extent})

    def find(base: str, address: str, number: int) -> Any:
        keys = ((layer, number or address) for layer in ([base] if base in layers else layers))
        return next((key for key in keys if key in spans), None)

    for item in document.annotations.values():
        if item.ends:
            source, target = (find(*end) for end in item.ends)  # type: ignore[misc]
            item.ends = source, target

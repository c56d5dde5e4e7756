"""Reading BRAT standoff corpora: a `.txt` and an `.ann` file for each document."""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.units import Relation, Unit
from .brat_offsets import Fragments, Mention, resolve
from .files import Entry, find_entries, read_bytes
from .text import BOM, decode

logger = logging.getLogger("spacy_argmine")

_SPAN = re.compile(r"(T\S*)\s+(\S+) +(\d{1,15} +\d{1,15}(?: *; *\d{1,15} +\d{1,15})*)(?:\s(.*))?")
_RELATION = re.compile(r"(R\S*)\s+(\S+)\s+([^\s:]+):(\S+)\s+([^\s:]+):(\S+)(?:\s.*)?")
_ATTRIBUTE = re.compile(r"([AM]\S*)\s+(\S+)\s+(\S+)(?:\s+(.*))?")
#: Events, normalisations, notes and equivalences.
_OTHER = re.compile(r"([EN]\d\S*|#\S*|\*)(?:\s.*)?")


@dataclass
class _Annotations:
    """The lines of one `.ann` file, each with its place for messages."""

    spans: dict[str, tuple[str, str, Mention]] = field(default_factory=dict)
    relations: list[tuple[str, str, str, str]] = field(default_factory=list)
    attributes: list[tuple[str, str, str, str | bool]] = field(default_factory=list)
    other_ids: set[str] = field(default_factory=set)


def read_brat(source: Path, *, notices: bool = True) -> Iterator[ArgumentGraph]:
    """The documents of a folder, a zip archive, or one `.ann` file."""
    entries = _entries(source)
    texts = {e.path.with_suffix(""): e for e in entries if e.path.suffix.lower() == ".txt"}
    annotated = {e.path.with_suffix(""): e for e in entries if e.path.suffix.lower() == ".ann"}
    if not annotated:
        raise ArgmineError(f"{source}: holds no BRAT annotations (.ann files)")
    # An archive usually wraps everything in one folder, which is no part of an id.
    wrapper = "" if source.is_dir() else os.path.commonpath([str(p.parent) for p in annotated])
    if notices and (bare := sorted(texts.keys() - annotated.keys())):
        example = texts[bare[0]].name
        logger.warning(f"left out {len(bare)} text(s) with no .ann file, such as {example}")
    for path, entry in annotated.items():
        if path not in texts:
            raise ArgmineError(f"{entry.name}: has no .txt file beside it")
        yield _read_document(texts[path], entry, path.relative_to(wrapper).as_posix())


def _entries(source: Path) -> list[Entry]:
    if source.is_dir() or source.suffix.lower() != ".ann":
        return find_entries(source, ".ann")
    pair = (source, source.with_suffix(".txt"))
    return [Entry(PurePosixPath(p.name), str(p), partial(read_bytes, p)) for p in pair]


def _read_document(txt: Entry, ann: Entry, name: str) -> ArgumentGraph:
    text = decode(txt.read(), txt.name)
    found = _parse(decode(ann.read(), ann.name), ann.name)
    units = _units(text, found)
    relations = []
    for where, label, source, target in found.relations:
        if _is_unit(found, source, where) and _is_unit(found, target, where):
            if source == target:
                raise ArgmineError(f"{where} links {source} to itself")
            relations.append(Relation(units[source], units[target], label))
    return ArgumentGraph(text, units.values(), relations, id=name)


def _parse(content: str, name: str) -> _Annotations:
    found = _Annotations()
    # Not `splitlines`, which also breaks at characters that a recorded text may hold.
    for number, raw in enumerate(re.split(r"\r*\n|\r", content), 1):
        line = raw.lstrip(BOM).strip()
        where = f"{name}:{number}: {line.split(maxsplit=1)[0][:20] if line else ''}"
        if match := _SPAN.fullmatch(line):
            key, label, offsets, recorded = match.groups("")
            if key in found.spans:
                raise ArgmineError(f"{where} is defined twice")
            numbers = [int(offset) for offset in re.findall(r"\d+", offsets)]
            fragments = tuple(zip(numbers[::2], numbers[1::2], strict=True))
            found.spans[key] = where, label, Mention(fragments, recorded)
        elif match := _RELATION.fullmatch(line):
            _, label, first_role, source, second_role, target = match.groups()
            if (first_role.lower(), second_role.lower()) == ("arg2", "arg1"):
                source, target = target, source
            found.relations.append((where, label, source, target))
            found.other_ids.add(match[1])
        elif match := _ATTRIBUTE.fullmatch(line):
            found.attributes.append((where, match[2], match[3], match[4] or True))
        elif match := _OTHER.fullmatch(line):
            found.other_ids.add(match[1])
        elif line:
            raise ArgmineError(f"{where} is not a valid BRAT line")
    return found


def _units(text: str, found: _Annotations) -> dict[str, Unit]:
    placed = resolve(text, [mention for _, _, mention in found.spans.values()])
    units = {}
    for (key, (where, label, _)), fragments in zip(found.spans.items(), placed, strict=True):
        if fragments is None:
            raise ArgmineError(
                f"{where} does not match the text at its offsets; was the .txt file edited "
                "after it was annotated?"
            )
        tidy = _tidy(text, fragments)
        if not tidy:
            raise ArgmineError(f"{where} covers no text")
        units[key] = Unit(tidy[0][0], tidy[-1][1], label, fragments=tidy if tidy[1:] else ())
    for where, name, key, value in found.attributes:
        if not _is_unit(found, key, where):
            continue
        if name.lower() == "stance" and isinstance(value, str):
            units[key] = replace(units[key], stance=value)
        else:
            units[key] = replace(units[key], attributes={**units[key].attributes, name: value})
    return units


def _is_unit(found: _Annotations, key: str, where: str) -> bool:
    if key not in found.spans and key not in found.other_ids:
        raise ArgmineError(f"{where} refers to {key}, which does not exist")
    if key not in found.spans:
        logger.warning(f"{where} is left out: it refers to {key}, which is no unit")
    return key in found.spans


def _tidy(text: str, fragments: Fragments) -> Fragments:
    """Trim whitespace, and join the fragments that BRAT makes at a line break."""
    tidy: list[tuple[int, int]] = []
    for start, end in sorted(fragments):
        match = re.compile(rf"[^\s{BOM}](?:.*\S)?", re.DOTALL).search(text, start, end)
        if match is None:
            continue
        start, end = match.span()
        if tidy and not text[tidy[-1][1] : start].strip():
            tidy[-1] = tidy[-1][0], max(end, tidy[-1][1])
        else:
            tidy.append((start, end))
    return tuple(tidy)

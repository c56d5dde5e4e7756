"""Reading BRAT standoff corpora: a `.txt` and an `.ann` file for each document."""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ..._errors import ArgmineError, attempt
from ..._graph.graph import ArgumentGraph
from ..._graph.units import Relation, Unit
from ..._io.files import Entry, file_entry, find_entries
from ..._io.text import BOM, decode
from ..documents import Outcomes, common_folder, read_text, trimmed
from ..fields import read_fields
from ..notices import summed_up
from ..offsets import Fragments, Mention, mismatch, resolve
from .sidecar import SIDECAR, Sidecar, read_sidecar, respelt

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
    relations: list[tuple[str, str, str, str, str]] = field(default_factory=list)
    attributes: list[tuple[str, str, str, str | bool]] = field(default_factory=list)
    other_ids: set[str] = field(default_factory=set)


@summed_up
def read_brat(source: Path, *, notices: bool = True) -> Outcomes:
    """The documents of a folder, a zip archive, or one `.ann` file."""
    entries = _entries(source)
    texts = {e.path.with_suffix(""): e for e in entries if e.path.suffix.lower() == ".txt"}
    annotated = {e.path.with_suffix(""): e for e in entries if e.path.suffix.lower() == ".ann"}
    if not annotated:
        raise ArgmineError(f"{source}: holds no BRAT annotations (.ann files)")
    wrapper = common_folder(source, annotated)
    if notices and (bare := [texts[path].name for path in sorted(texts.keys() - annotated.keys())]):
        logger.warning(f"left out {len(bare)} text(s) with no .ann file, such as {bare[0]}")
        for name in bare[1:]:
            logger.info(f"{name}: is left out, as it has no .ann file")
    sidecars = {e.path.parent: read_sidecar(e) for e in entries if e.path.name == SIDECAR}
    for path, entry in annotated.items():
        name = path.relative_to(wrapper).as_posix()
        graph = attempt(_read_document, texts.get(path), entry, name)
        yield graph if isinstance(graph, ArgmineError) else _completed(graph, path, sidecars)


def _completed(
    graph: ArgumentGraph, path: PurePosixPath, sidecars: Mapping[PurePosixPath, Sidecar]
) -> ArgumentGraph:
    """With what the nearest sidecar above it says."""
    if (folder := next((folder for folder in path.parents if folder in sidecars), None)) is None:
        return graph
    names, documents = sidecars[folder]
    fields = documents.get(path.relative_to(folder).as_posix(), {})
    return respelt(graph, names)._replace(**read_fields(fields))


def _entries(source: Path) -> list[Entry]:
    if not source.exists():
        raise ArgmineError(f"{source}: no such file or folder")
    if source.is_dir() or source.suffix.lower() != ".ann":
        return find_entries(source, ".ann")
    sidecars = [path for path in [source.with_name(SIDECAR)] if path.is_file()]
    return list(map(file_entry, [source, source.with_suffix(".txt"), *sidecars]))


def _read_document(txt: Entry | None, ann: Entry, name: str) -> ArgumentGraph:
    if txt is None:
        raise ArgmineError(f"{ann.name}: has no .txt file beside it")
    text = read_text(txt)
    found = _parse(decode(ann.read(), ann.name), ann.name)
    attributes = _attributes(found)
    units = _units(text, found, attributes)
    relations = []
    for where, key, label, source, target in found.relations:
        if _is_unit(found, source, where) and _is_unit(found, target, where):
            if source == target:
                raise ArgmineError(f"{where} links {source} to itself")
            own = attributes[key]
            relations.append(Relation(units[source], units[target], label, attributes=own))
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
            key, label, first_role, source, second_role, target = match.groups()
            if (first_role.lower(), second_role.lower()) == ("arg2", "arg1"):
                source, target = target, source
            found.relations.append((where, key, label, source, target))
            found.other_ids.add(key)
        elif match := _ATTRIBUTE.fullmatch(line):
            found.attributes.append((where, match[2], match[3], match[4] or True))
        elif match := _OTHER.fullmatch(line):
            logger.info(f"{where} is passed over, as it is no span, relation or attribute")
            found.other_ids.add(match[1])
        elif line:
            raise ArgmineError(f"{where} is not a valid BRAT line")
    return found


def _attributes(found: _Annotations) -> dict[str, dict[str, str | bool]]:
    """By the id of their span or relation."""
    attributes: dict[str, dict[str, str | bool]] = defaultdict(dict)
    relations = {key for _, key, *_ in found.relations}
    for where, name, key, value in found.attributes:
        is_held = key in relations or _is_unit(found, key, where)
        if is_held and attributes[key].setdefault(name, value) != value:
            raise ArgmineError(f"{where} gives {key} a second value of {name}")
    return attributes


def _units(
    text: str, found: _Annotations, attributes: Mapping[str, dict[str, str | bool]]
) -> dict[str, Unit]:
    placed = resolve(text, [mention for _, _, mention in found.spans.values()])
    units = {}
    for (key, (where, label, mention)), fragments in zip(found.spans.items(), placed, strict=True):
        if fragments is None:
            raise ArgmineError(f"{where} {mismatch(text, mention)}")
        if not (tidy := _tidy(text, fragments)):
            raise ArgmineError(f"{where} covers no text")
        start, end = tidy[0][0], tidy[-1][1]
        if fragments != mention.fragments:
            logger.info(f"{where} is moved to {start}-{end}, as its offsets count another way")
        elif (start, end) != (min(fragments)[0], max(fragments)[1]):
            logger.info(f"{where} is trimmed of whitespace, to {start}-{end}")
        own = attributes[key]
        names = (k for k, value in own.items() if k.lower() == "stance" and isinstance(value, str))
        stance = own.pop(next(names, ""), None)
        units[key] = Unit(
            start,
            end,
            label,
            None if stance is None else str(stance),
            fragments=tidy if tidy[1:] else (),
            attributes=own,
            _where=where,
        )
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
    for start, end in filter(None, (trimmed(text, *piece) for piece in sorted(fragments))):
        gap = text[tidy[-1][1] : start] if tidy else "none"
        if not gap or (gap.isspace() and {*gap} & {"\n", "\r"}):
            tidy[-1] = tidy[-1][0], max(end, tidy[-1][1])
        else:
            tidy.append((start, end))
    return tuple(tidy)

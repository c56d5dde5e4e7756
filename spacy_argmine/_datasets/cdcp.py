"""The Cornell eRulemaking corpus, CDCP (Park and Cardie 2018): a `.txt` and an `.ann.json` each."""

import logging
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from .._errors import ArgmineError, attempt, located
from .._formats.documents import Outcomes, read_json, read_text, trimmed
from .._graph import records
from .._graph.graph import ArgumentGraph
from .._graph.units import Relation, Unit
from .._io.files import Entry
from .._io.text import BOM
from .downloads import Download

logger = logging.getLogger("spacy_argmine")

URL = "https://facultystaff.richmond.edu/~jpark/data/cdcp_acl17.zip"
SUFFIX = ".ann.json"
_RELATIONS = {"reasons": "reason", "evidences": "evidence"}


def read_cdcp(source: Path) -> Outcomes:
    """An id is the file's number, after its folder if that is train or test."""
    download = Download(source, URL)
    download.require(f"*{SUFFIX}")
    entries = {entry.path: entry for entry in download.entries}
    for path, entry in entries.items():
        if path.name.endswith(SUFFIX):
            stem = path.name.removesuffix(SUFFIX)
            name = f"{path.parent.name}/{stem}" if path.parent.name in ("train", "test") else stem
            yield attempt(_read, entry, entries, path.with_name(f"{stem}.txt"), name)


def _read(
    entry: Entry, entries: Mapping[PurePosixPath, Entry], txt: PurePosixPath, name: str
) -> ArgumentGraph:
    if txt not in entries:
        raise ArgmineError(f"{entry.name}: has no .txt file beside it")
    # The offsets count neither a byte-order mark nor a carriage return.
    text = read_text(entries[txt]).lstrip(BOM).replace("\r\n", "\n")
    record = read_json(entry)
    with located(entry.name):
        units = _units(record, text, entry.name)
        relations = [
            Relation(units[source], units[target], label)
            for key, label in _RELATIONS.items()
            for link in records.get(record, key, list, [])
            for source, target in _pairs(link, len(units))
        ]
        if repeats := len(relations) - len(set(relations)):
            logger.info(f"{entry.name}: {repeats} relation(s) are given twice, and count once")
        return ArgumentGraph(text, units, dict.fromkeys(relations), id=name)


def _units(record: Any, text: str, where: str) -> list[Unit]:
    labels, offsets = (records.get(record, key, list) for key in ("prop_labels", "prop_offsets"))
    if len(labels) != len(offsets) or not all(map(records.is_range, offsets)):
        raise ArgmineError("prop_offsets must hold a [start, end] for each of prop_labels")
    urls = records.get(record, "url", Mapping, {})
    units = []
    for number, (label, (start, end)) in enumerate(zip(labels, offsets, strict=True)):
        # The last proposition often counts a line end that the file lacks.
        extent = trimmed(text, start, end) if start >= 0 and end <= len(text) + 1 else None
        if extent is None:
            raise ArgmineError(f"proposition {number} is blank or lies outside the text")
        attributes = {"url": str(urls[str(number)])} if str(number) in urls else {}
        place = f"{where}: proposition {number}"
        units.append(Unit(*extent, str(label), attributes=attributes, _where=place))
    return units


def _pairs(link: Any, count: int) -> list[tuple[int, int]]:
    """A range of propositions that supports one together gives a relation from each."""
    match link:
        case [[int(first), int(last)], int(target)] if 0 <= first <= last < count > target >= 0:
            return [(source, target) for source in range(first, last + 1)]
    raise ArgmineError(f"{link} is no [[first, last], target] among the {count} propositions")

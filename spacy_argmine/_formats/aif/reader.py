"""Reading maps as AIFdb, OVA 2 and OVA 3 (xAIF) save them."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..._errors import ArgmineError, attempt, located
from ..._graph.graph import ArgumentGraph
from ..._graph.records import get
from ..._graph.units import Unit
from ..._graph.vocabulary import ATTACKS, CLAIM, PREMISE, SUPPORTS
from ..._io.files import Entry, file_entry, unpacked_entries
from ..documents import Outcomes, read_json, read_text, trimmed
from ..fields import ARGUES, METADATA, read_details, read_fields
from ..notices import summed_up
from ..samples import Sample, find_files, is_packed
from ..standoff import Link, graph_of
from .placing import Extent, Finder, from_html, is_same_wording

logger = logging.getLogger("spacy_argmine")

REPHRASES = "rephrases"
#: The attributes of a unit: the node's own words, and whether the source lacks them.
PROPOSITION, IMPLICIT = "proposition", "implicit"
_LINKS = {"RA": SUPPORTS, "CA": ATTACKS, "MA": REPHRASES, "PA": "prefers"}
#: Propositions, and those that OVA marks as enthymemes.
_STATEMENTS = ("I", "EN")
_SPEAKER = re.compile(r"[^:\n]{1,60}:\s*")


def is_xaif(sample: Sample) -> bool:
    return any(isinstance(r.get("AIF", r.get("aif")), dict) for r in sample.records)


def is_aif(sample: Sample) -> bool:
    nodes = [node for node in sample.items("nodes") if isinstance(node, dict)]
    has_nodes = any("nodeID" in node or node.get("type") == "I" for node in nodes)
    is_map = {"nodes", "edges"} <= sample.fields and (has_nodes or "locutions" in sample.fields)
    return is_map and not is_xaif(sample)


@summed_up
def read_aif(source: Path) -> Outcomes:
    """A map's text is in its file, or in a `.txt` file of its name."""
    maps = find_files(source, (".json", ".xaif"), lambda s: is_xaif(s) or is_aif(s), "AIF maps")
    if source.is_dir() or is_packed(source):
        entries = unpacked_entries(source)
    else:
        entries = [file_entry(path) for path in [source.with_suffix(".txt")] if path.is_file()]
    texts = {e.path.with_suffix(""): e for e in entries if e.path.suffix.lower() == ".txt"}
    for name, entry in maps:
        yield attempt(_read, entry, texts.get(entry.path.with_suffix("")), name)


class _Map:
    def __init__(self, record: Any) -> None:
        self.nodes: dict[str, Any] = {}
        for node in get(record, "nodes", list):
            key = str(get(node, "nodeID", (str, int), None) or get(node, "id", (str, int), 0))
            if self.nodes.setdefault(key, node) != node:
                raise ArgmineError(f"two nodes have the id {key}")
        self._before: dict[str, dict[str, None]] = defaultdict(dict)
        self._after: dict[str, dict[str, None]] = defaultdict(dict)
        for edge in get(record, "edges", list):
            source, target = (_end(edge, role) for role in ("from", "to"))
            self._after[source][target] = self._before[target][source] = None

    def of_type(self, keys: Any, *types: str) -> list[str]:
        return [key for key in keys if self.nodes.get(key, {}).get("type") in types]

    def before(self, key: str, *types: str) -> list[str]:
        return self.of_type(self._before[key], *types)

    def after(self, key: str, *types: str) -> list[str]:
        return self.of_type(self._after[key], *types)

    def text(self, key: str) -> str:
        return str(get(self.nodes[key], "text", str, ""))

    def locutions(self, key: str) -> list[str]:
        """What was said, from which the analyst rebuilt this proposition."""
        return [said for act in self.before(key, "YA") for said in self.before(act, "L")]


def _end(edge: Any, role: str) -> str:
    """OVA 2 repeats the whole node."""
    if node := get(edge, role, Mapping, None):
        return str(get(node, "id", (str, int)))
    return str(get(edge, f"{role}ID", (str, int)))


def _read(entry: Entry, txt: Entry | None, name: str) -> ArgumentGraph:
    record = read_json(entry)
    with located(entry.name):
        found = _Map(get(record, "AIF", Mapping, None) or get(record, "aif", Mapping, record))
        own = record.get("text") or record.get("analysis") or ""
        html = get(own, "txt", str, "") if isinstance(own, Mapping) else str(own)
    text, highlights = from_html(html)
    if txt and not text:  # AIFdb numbers the nodes anew, so the ids in its text are stale
        plain = read_text(txt)
        is_ours = any("start" in node for node in found.nodes.values())
        is_html = not is_ours and ("<br>" in plain or "<span " in plain)
        text, stale = from_html(plain) if is_html else (plain, {})
        highlights = {f"stale {key}": extent for key, extent in stale.items()}
    with located(entry.name):
        links = list(_links(found, entry.name))
        text, spans = _spans(found, text, highlights, {x.source for x in links}, entry.name)
        about = read_fields({key: record[key] for key in (ARGUES, METADATA) if key in record})
        return graph_of(entry.name, text, spans, links, id=name, **about)


def _links(found: _Map, where: str) -> Iterator[Link]:
    """From each premise of a scheme. A link to a link goes to that one's premises."""
    for key in found.of_type(found.nodes, *_LINKS):
        node = found.nodes[key]
        label = get(node, "label", str, _LINKS[node["type"]])
        sources, targets = found.before(key, *_STATEMENTS), found.after(key, *_STATEMENTS)
        if node.get("tie"):
            continue  # it only draws the stance of its source
        for scheme in found.after(key, *_LINKS):
            logger.info(f"{where}: node {key} points to a relation, and now to its sources")
            targets += found.before(scheme, *_STATEMENTS)
        if not sources or not targets:
            logger.warning(f"{where}: node {key} is left out, as it does not link two propositions")
        details = read_details(node)
        scheme = found.text(key)
        if scheme and scheme not in _LINKS and not scheme.startswith("Default "):
            details["attributes"].setdefault("scheme", scheme)
        yield from (
            Link(source, target, label, details) for source in sources for target in targets
        )


def _spans(
    found: _Map, text: str, highlights: Mapping[str, Extent], premises: set[Any], where: str
) -> tuple[str, dict[str, Unit]]:
    """The text, with each node that it lacks added as a paragraph, and a span for every node."""
    keys = found.of_type(found.nodes, *_STATEMENTS)
    extents = _places(found, keys, text, highlights)
    spans, added = {}, 0
    for key in keys:
        node, wording = found.nodes[key], found.text(key).strip()
        label = get(node, "label", str, PREMISE if key in premises else CLAIM)
        span = Unit(0, 0, label, get(node, "stance", str, None), **read_details(node))
        if key in extents:
            start, end = extents[key]
            more: dict[str, str | bool] = {}
            if wording and not is_same_wording(wording, text[start:end]):
                more = {PROPOSITION: wording}
        else:
            text += "\n\n" if text else ""
            start, end, more = len(text), len(text) + len(wording), {IMPLICIT: True}
            text, added = text + wording, added + 1
        attributes = {**span.attributes, **more}
        place = f"{where}: node {key}"
        spans[key] = replace(span, start=start, end=end, attributes=attributes, _where=place)
    if added:
        logger.warning(
            f"{where}: {added} of {len(keys)} nodes are not in its text, so they are added "
            f"after it, with the attribute {IMPLICIT!r}"
        )
    return text, spans


def _places(
    found: _Map, keys: list[str], text: str, highlights: Mapping[str, Extent]
) -> dict[str, Extent]:
    """By our own offsets, by the analyst's highlight, or by the words that were said."""
    extents = {}
    for key in keys:
        start, end = (found.nodes[key].get(name) for name in ("start", "end"))
        marked = (highlights[own] for own in (key, *found.locutions(key)) if own in highlights)
        is_range = type(start) is type(end) is int and start >= 0
        if is_range and text[start:end] == found.text(key):
            extents[key] = start, end
        elif extent := trimmed(text, *next(marked, (0, 0))):
            extents[key] = extent
    finder = Finder(text)
    shown = {trimmed(text, *extent) for extent in highlights.values()}
    # A long node has one place, which a short one that it contains should then not take.
    for key in sorted(set(keys) - extents.keys(), key=lambda key: (-len(found.text(key)), key)):
        places = [place for words in _wordings(found, key) for place in finder.places(words)]
        if places:
            taken = list(extents.values())
            extents[key] = min(
                places[:100],
                key=lambda p: (any(a < p[1] and p[0] < b for a, b in taken), p not in shown),
            )
    return extents


def _wordings(found: _Map, key: str) -> Iterator[str]:
    """A locution is "speaker : words", and reported speech has several speakers."""
    for locution in found.locutions(key):
        said = found.text(locution)
        for _ in range(3):
            if speaker := _SPEAKER.match(said):
                yield (said := said[speaker.end() :])
        if said == found.text(locution):
            yield said
    yield found.text(key)

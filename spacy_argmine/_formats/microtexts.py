"""The XML argument graphs of the microtext corpus (Peldszus and Stede 2016)."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from xml.etree.ElementTree import Element

from .._errors import ArgmineError, attempt, located
from .._graph.graph import ArgumentGraph
from .._graph.units import Relation, Unit
from .._io.files import Entry, find_entries
from .._io.limits import check_limits
from .._io.xml import parse_xml, xml_text
from .conll.token_tables import join
from .documents import Outcomes, common_folder
from .samples import Sample

logger = logging.getLogger("spacy_argmine")

_SEGMENT = "seg"
_Extent = tuple[int, int]


def is_microtext(sample: Sample) -> bool:
    return any("<arggraph" in line for line in sample.lines)


def read_microtexts(source: Path) -> Outcomes:
    entries = [e for e in find_entries(source, ".xml") if e.path.suffix.lower() == ".xml"]
    if not entries:
        raise ArgmineError(f"{source}: holds no .xml files")
    wrapper = common_folder(source, (entry.path for entry in entries))
    for entry in entries:
        yield attempt(_read, entry, entry.path.relative_to(wrapper).with_suffix("").as_posix())


def _read(entry: Entry, name: str) -> ArgumentGraph:
    root, places = parse_xml(xml_text(entry), entry.name)
    if root.tag != "arggraph":
        raise ArgmineError(f"{places[root]}: expected <arggraph>, found <{root.tag}>")
    nodes: dict[str | None, Element] = {}
    for node in root:
        if nodes.setdefault(node.get("id"), node) is not node or node.get("id") is None:
            raise ArgmineError(f"{places[node]}: <{node.tag}> needs an id of its own")
    edges = root.findall("edge")
    for edge in edges:
        for end in ("src", "trg"):
            if edge.get(end) not in nodes:
                raise ArgmineError(f"{places[edge]}: {end} {edge.get(end)!r} does not exist")
    text, units = _units(root, nodes, places)
    relations = []
    for edge in (edge for edge in edges if edge.get("type") != _SEGMENT):
        source, target = nodes[edge.get("src")], nodes[edge.get("trg")]
        if target.tag == "edge":
            logger.info(f"{places[edge]}: points to a relation, and now to that relation's source")
            target = nodes[target.get("src")]
        if source not in units or target not in units or source is target:
            raise ArgmineError(f"{places[edge]}: must link two different ADUs")
        relations += [Relation(u, units[target][0], edge.get("type", "")) for u in units[source]]
    fields = {"topic": root.get("topic_id"), "stance": root.get("stance")}
    metadata = {key: value for key, value in fields.items() if value}
    with located(entry.name):
        check_limits(text)
        return ArgumentGraph(text, chain(*units.values()), relations, id=name, metadata=metadata)


def _units(
    root: Element, nodes: Mapping[str | None, Element], places: Mapping[Element, str]
) -> tuple[str, dict[Element, list[Unit]]]:
    """The text is the EDUs with a space between each.

    An ADU has a unit for each time it is stated: by a joint, or by EDUs that stand side by side.
    """
    edus = [edu for edu in root.findall("edu") if (edu.text or "").strip()]
    words = [(edu.text or "").strip() for edu in edus]
    text, extents = join(words, [" " if i < len(words) else "" for i in range(1, len(words) + 1)])
    owners = {
        nodes[edge.get("src")]: nodes[edge.get("trg")]
        for edge in root.findall("edge")
        if edge.get("type") == _SEGMENT
    }
    # By ADU, then by the EDU or joint that states it.
    stated: dict[Element, dict[Element, list[_Extent]]] = defaultdict(lambda: defaultdict(list))
    for edu, extent in zip(edus, extents, strict=True):
        path = [edu]
        while path[-1] in owners and owners[path[-1]] not in path:
            path.append(owners[path[-1]])
        if path[1:]:
            stated[path[-1]][path[-2]].append(extent)
    units: dict[Element, list[Unit]] = {}
    for adu in root.findall("adu"):
        if not stated[adu]:
            raise ArgmineError(f"{places[adu]}: the ADU {adu.get('id')} has no text")
        units[adu] = [
            Unit(
                own[0][0],
                own[-1][1],
                adu.get("type", ""),
                fragments=tuple(own) if own[1:] else (),
                attributes={"restatement": True} if number else {},
                _where=places[adu],
            )
            for number, own in enumerate(_statements(stated[adu].values()))
        ]
    return text, units


def _statements(parts: Iterable[list[_Extent]]) -> list[list[_Extent]]:
    """The fragments of each statement. Only a space parts EDUs that stand side by side."""
    statements: list[list[_Extent]] = []
    for extents in parts:
        if not statements or statements[-1][-1][1] + 1 != extents[0][0]:
            statements.append([])
        own = statements[-1]
        for start, end in extents:
            own.append((own.pop()[0] if own and own[-1][1] + 1 == start else start, end))
    return statements

"""The XML argument graphs of the microtext corpus (Peldszus and Stede 2016)."""

import logging
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from xml.etree.ElementTree import Element

from .._errors import ArgmineError, attempt, located
from .._graph.graph import ArgumentGraph
from .._graph.units import Relation, Unit
from .._io.files import Entry, find_entries
from .._io.texts import check_limits
from .._io.xml import parse_xml, xml_text
from .conll.token_tables import join
from .documents import Outcomes, common_folder

logger = logging.getLogger("spacy_argmine")

_SEGMENT = "seg"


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
        relations.append(Relation(units[source], units[target], edge.get("type", "")))
    with located(entry.name):
        check_limits(text)
        return ArgumentGraph(text, units.values(), relations, id=name)


def _units(
    root: Element, nodes: Mapping[str | None, Element], places: Mapping[Element, str]
) -> tuple[str, dict[Element, Unit]]:
    """The text is the EDUs with a space between each. An ADU covers its EDUs, through any joint."""
    edus = [edu for edu in root.findall("edu") if (edu.text or "").strip()]
    words = [(edu.text or "").strip() for edu in edus]
    text, extents = join(words, [" " * (i < len(words)) for i in range(1, len(words) + 1)])
    owners = {
        nodes[edge.get("src")]: nodes[edge.get("trg")]
        for edge in root.findall("edge")
        if edge.get("type") == _SEGMENT
    }
    covered: dict[Element, list[tuple[int, int]]] = defaultdict(list)
    for edu, (start, end) in zip(edus, extents, strict=True):
        owner = owners.get(edu, edu)
        own = covered[owners.get(owner, owner)]
        own.append((own.pop()[0] if own and own[-1][1] == start - 1 else start, end))
    units = {}
    for adu in root.findall("adu"):
        if not (own := covered[adu]):
            raise ArgmineError(f"{places[adu]}: the ADU {adu.get('id')} has no text")
        fragments = tuple(own) if own[1:] else ()
        label = adu.get("type", "")
        units[adu] = Unit(own[0][0], own[-1][1], label, fragments=fragments, _where=places[adu])
    return text, units

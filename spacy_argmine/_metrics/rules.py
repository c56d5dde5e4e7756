"""What counts as a unit and as a relation, by each published rule. See `docs/results.md`."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from .._graph import vocabulary
from .._graph.graph import ArgumentGraph
from .._graph.scheme import Scheme
from .._graph.units import Unit
from .._text.paragraphs import find_paragraphs

_ROOT_LABEL, _UNLINKED_LABEL = "root", "unlinked"


class Item(NamedTuple):
    """A unit or relation to be matched: by label, unit types, and one or two ranges."""

    label: str
    kinds: tuple[str, ...]
    source: range
    target: range | None = None


Tokens = Callable[[Unit], range]
Extract = Callable[[ArgumentGraph, Tokens], Iterator[Item]]


def choose_rule(golds: Sequence[ArgumentGraph]) -> str:
    """Eger's rule for the essay scheme, and stored relations for any other."""
    scheme = Scheme.observe(golds)
    is_essays = (
        {vocabulary.THESIS, vocabulary.CLAIM, vocabulary.PREMISE}.issuperset(scheme.unit_labels)
        and {vocabulary.SUPPORTS, vocabulary.ATTACKS}.issuperset(scheme.relation_labels)
        and all(source == vocabulary.PREMISE for source, _, _ in scheme.links)
        and (any(scheme.stance_labels) or vocabulary.CLAIM not in scheme.unit_labels)
    )
    return "eger" if is_essays else "stored"


def _units(graph: ArgumentGraph, tokens: Tokens) -> Iterator[Item]:
    return (Item(unit.label, (), tokens(unit)) for unit in graph.units)


def _stored_relations(graph: ArgumentGraph, tokens: Tokens) -> Iterator[Item]:
    return (Item(r.label, (), tokens(r.source), tokens(r.target)) for r in graph.relations)


def _eger_relations(graph: ArgumentGraph, tokens: Tokens) -> Iterator[Item]:
    """Every unit gives a relation: a claim to the last major claim, and that to the root."""
    for r in graph.relations:
        yield Item(r.label, (r.source.label,), tokens(r.source), tokens(r.target))
    theses = graph.theses
    for unit in _unlinked(graph):
        if unit.label == vocabulary.THESIS:
            yield Item(_ROOT_LABEL, (unit.label,), tokens(unit))
        elif unit.label == vocabulary.CLAIM:
            target = tokens(theses[-1]) if theses else None
            yield Item(unit.stance or _UNLINKED_LABEL, (unit.label,), tokens(unit), target)
        else:
            yield Item(_UNLINKED_LABEL, (unit.label,), tokens(unit))


def _morio_units(graph: ArgumentGraph, _: Tokens) -> Iterator[Item]:
    for unit in graph.units:
        yield Item(":".join(filter(None, (unit.label, unit.stance))), (), _characters(unit))


def _morio_relations(graph: ArgumentGraph, _: Tokens) -> Iterator[Item]:
    return _stored_relations(graph, _characters)


def _bao_relations(graph: ArgumentGraph, tokens: Tokens) -> Iterator[Item]:
    """Both types count, and a claim is linked only to a major claim of its own paragraph."""
    links = [(r.label, r.source, r.target) for r in graph.relations]
    starts = find_paragraphs(graph.text).starts
    theses = {bisect_right(starts, thesis.start): thesis for thesis in graph.theses}
    for unit in _unlinked(graph):
        thesis = theses.get(bisect_right(starts, unit.start))
        if unit.label == vocabulary.CLAIM and thesis is not None:
            links.append((unit.stance or _UNLINKED_LABEL, unit, thesis))
    for label, source, target in links:
        yield Item(label, (source.label, target.label), tokens(source), tokens(target))


def _unlinked(graph: ArgumentGraph) -> list[Unit]:
    sources = {relation.source.id for relation in graph.relations}
    return [unit for unit in graph.units if unit.id not in sources]


def _characters(unit: Unit) -> range:
    return range(unit.start, unit.end)


#: For each rule, what C-F1 and R-F1 count.
RULES: dict[str, dict[str, Extract]] = {
    "eger": {"c": _units, "r": _eger_relations},
    "stored": {"c": _units, "r": _stored_relations},
    "morio": {"c": _morio_units, "r": _morio_relations},
    "bao": {"c": _units, "r": _bao_relations},
}

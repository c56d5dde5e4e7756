"""The order and depth in which every view lists a graph's units."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .._graph import roles
from .._graph.graph import ArgumentGraph
from .._graph.units import Relation, Unit

COLOURS = 6
_BY_ROLE = {
    roles.THESIS: 0,
    roles.CLAIM: 1,
    roles.PREMISE: 2,
    roles.COUNTERCLAIM: 3,
    roles.REBUTTAL: 4,
    roles.LEAD: 5,
    roles.CONCLUSION: 5,
}


class Row(NamedTuple):
    unit: Unit
    #: To the unit that it stands under, unless it is at the top.
    link: Relation | None
    depth: int
    #: Whether no other unit follows under the same one.
    is_last: bool
    #: Whether it has had a row before, under another target. Nothing then stands under it.
    is_repeat: bool


def tree_rows(graph: ArgumentGraph) -> Iterator[Row]:
    """Theses first, then each claim with the premises below it."""
    below: dict[int, list[Relation]] = defaultdict(list)
    for link in (*graph.relations, *graph.ties):
        below[link.target.id].append(link)
    shown: set[int] = set()
    # After the roots, any unit is left only if it lies on a cycle.
    for top in (*graph.theses, *graph.roots, *graph.units):
        stack = [] if top.id in shown else [Row(top, None, 0, True, False)]
        while stack:
            row = stack.pop()
            yield row._replace(is_repeat=row.unit.id in shown)
            links = [] if row.unit.id in shown else below[row.unit.id]
            shown.add(row.unit.id)
            for i, link in enumerate(reversed(links)):
                stack.append(Row(link.source, link, row.depth + 1, i == 0, False))


def kinds(graph: ArgumentGraph) -> dict[str, int]:
    """A number for each label, by which views choose its colour. Those of roles never change."""
    known = {u.label: _BY_ROLE[u.role] for u in graph.units if u.role in _BY_ROLE}
    others = sorted({unit.label for unit in graph.units} - known.keys())
    first = 3 if known else 0
    return known | {label: number % COLOURS for number, label in enumerate(others, first)}

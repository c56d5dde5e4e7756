"""A graph as runs of words with roles: the view that Eger et al.'s (2017) token tags take."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from .graph import ArgumentGraph
from .units import Relation, Unit

#: The character offsets of a text's words, in order.
Extents = Sequence[tuple[int, int]]
Locate = Callable[[Unit], tuple[int, int]]


class Role(NamedTuple):
    """All that a tag says about its unit. `distance` counts units to the target; 0 is none."""

    label: str
    stance: str | None = None
    distance: int = 0
    relation: str | None = None


class Run(NamedTuple):
    """A unit as a range of words."""

    start: int
    end: int
    role: Role


class Tag(NamedTuple):
    """The tag of a word in a unit. A word outside has None."""

    begins: bool
    role: Role


def locator(words: Extents) -> Locate:
    """Gives the range of the words that a unit touches."""
    starts, ends = [start for start, _ in words], [end for _, end in words]
    return lambda unit: (bisect_right(ends, unit.start), bisect_left(starts, unit.end))


def numbered_runs(graph: ArgumentGraph, locate: Locate) -> dict[int, Run]:
    """By its id, each unit that holds a word and overlaps no earlier one."""
    runs: dict[int, Run] = {}
    taken = 0
    for unit in graph.units:
        start, end = locate(unit)
        # Two units that meet inside a word do not overlap: the first has that word.
        start += taken == start + 1
        if taken <= start < end:
            runs[unit.id], taken = Run(start, end, Role(unit.label, unit.stance)), end
    return runs


def runs_of(graph: ArgumentGraph, locate: Locate, relations: bool = True) -> list[Run]:
    """The runs in order, each with its stance and its last relation if `relations`."""
    found = numbered_runs(graph, locate)
    numbers = {unit: number for number, unit in enumerate(found)}
    runs = [run if relations else run._replace(role=Role(run.role.label)) for run in found.values()]
    for relation in graph.relations if relations else ():
        source, target = numbers.get(relation.source.id), numbers.get(relation.target.id)
        if source is not None and target is not None:
            role = runs[source].role._replace(distance=target - source, relation=relation.label)
            runs[source] = runs[source]._replace(role=role)
    return runs


def within(runs: Iterable[Run], start: int, end: int) -> list[Run]:
    """The runs, or their parts, in a range of words, counted from its start."""
    cut = (Run(max(a, start) - start, min(b, end) - start, role) for a, b, role in runs)
    return [run for run in cut if run.start < run.end]


def graph_of_runs(
    text: str, words: Extents, runs: Sequence[Run], targets: Sequence[int], id: str | None
) -> ArgumentGraph:
    """`targets` has the number of each run's target, or a negative number for none."""
    units = [Unit(words[a][0], words[b - 1][1], role.label, role.stance) for a, b, role in runs]
    relations = [
        Relation(unit, units[target], run.role.relation)
        for unit, run, target in zip(units, runs, targets, strict=True)
        if target >= 0 and run.role.relation is not None
    ]
    return ArgumentGraph(text, units, relations, id=id)


def tags_of(runs: Iterable[Run], length: int) -> list[Tag | None]:
    tags: list[Tag | None] = [None] * length
    for start, end, role in runs:
        tags[start:end] = [Tag(i == start, role) for i in range(start, end)]
    return tags


def repair(tags: Sequence[Tag | None]) -> list[Run]:
    """The runs of any tag sequence, as in the paper.

    An I with no unit open begins one, and a unit takes the role of most of its words.
    """
    found: list[tuple[int, Counter[Role]]] = []
    for i, tag in enumerate(tags):
        if tag is not None:
            if tag.begins or i == 0 or tags[i - 1] is None:
                found.append((i, Counter()))
            found[-1][1][tag.role] += 1
    return [Run(i, i + votes.total(), votes.most_common(1)[0][0]) for i, votes in found]

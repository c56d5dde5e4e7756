"""How far two annotators agree, and where they do not. `docs/commands.md` defines the figures."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.runs import locator
from .._graph.units import Relation, Unit
from .._text.similarity import text_key

#: As `text_key` reads a text, so that two copies of it have the same words.
_WORD = re.compile(r"\w+|[^\s\ufeff]")
Judgements = Counter[tuple[Hashable, Hashable]]


@dataclass
class _Tally:
    #: For each measure, how often A said one thing and B another.
    said: dict[str, Judgements] = field(default_factory=lambda: defaultdict(Counter))
    counts: Counter[str] = field(default_factory=Counter)
    disagreements: list[dict[str, Any]] = field(default_factory=list)


def agree(first: Sequence[ArgumentGraph], second: Sequence[ArgumentGraph]) -> dict[str, Any]:
    """Documents are paired by their words, so names, line ends and encodings may differ."""
    waiting: dict[str, deque[int]] = defaultdict(deque)
    for number, graph in enumerate(second):
        waiting[text_key(graph.text)].append(number)
    tally, only_first = _Tally(), []
    for number, graph in enumerate(first, 1):
        if twins := waiting[text_key(graph.text)]:
            _compare(graph, second[twins.popleft()], graph.id or str(number), tally)
        else:
            only_first.append(graph.id or str(number))
    if len(only_first) == len(first):
        raise ArgmineError("the two corpora have no text in common")
    only_second = [second[n].id or str(n + 1) for n in sorted(sum(waiting.values(), deque()))]
    counts = tally.counts
    return {
        "documents": len(first) - len(only_first),
        "unpaired": {"a": only_first, "b": only_second},
        "spans": {
            "f1_100": _f1(counts["exact"], counts["units"]),
            "f1_50": _f1(counts["matched"], counts["units"]),
            "kappa": _summary(tally.said["words"])["kappa"],
        },
        "labels": _summary(tally.said["labels"]),
        "stances": _summary(tally.said["stances"]),
        "relations": {
            "f1": _f1(counts["shared links"], counts["links"]),
            "kappa": _summary(tally.said["pairs"])["kappa"],
        },
        "disagreements": tally.disagreements,
    }


def _compare(a: ArgumentGraph, b: ArgumentGraph, name: str, tally: _Tally) -> None:
    def differ(kind: str, ours: str | None, theirs: str | None, unit: Unit) -> None:
        found = {"document": name, "start": unit.start, "end": unit.end, "kind": kind}
        tally.disagreements.append({**found, "a": ours, "b": theirs})

    ours, theirs = word_ranges(a), word_ranges(b)
    words = range(len(_WORD.findall(a.text)))
    covered = [{word for own in ranges for word in own} for ranges in (ours, theirs)]
    tally.said["words"].update((w in covered[0], w in covered[1]) for w in words)
    twins = dict(match_units(a, b, ours, theirs))
    tally.counts.update(units=len(ours) + len(theirs), matched=len(twins))
    for unit in a.units:
        if unit.id not in twins:
            differ("unit", _describe(unit), None, unit)
            continue
        twin = b.units[twins[unit.id]]
        tally.counts["exact"] += ours[unit.id] == theirs[twin.id]
        tally.said["labels"][unit.label, twin.label] += 1
        tally.said["stances"][unit.stance, twin.stance] += bool(unit.stance and twin.stance)
        differences = {
            "boundary": ours[unit.id] != theirs[twin.id],
            "label": unit.label != twin.label,
            "stance": unit.label == twin.label and unit.stance != twin.stance,
        }
        for kind in filter(differences.get, differences):
            differ(kind, _describe(unit), _describe(twin), unit)
    back = {theirs_id: ours_id for ours_id, theirs_id in twins.items()}
    for unit in b.units:
        if unit.id not in back:
            differ("unit", None, _describe(unit), unit)
    # B's units go by the ids of their twins, or else by ids that A does not use.
    links = {(r.source.id, r.target.id): r for r in a.relations}
    others = {
        (back.get(r.source.id, ~r.source.id), back.get(r.target.id, ~r.target.id)): r
        for r in b.relations
    }
    tally.counts["links"] += len(links) + len(others)
    for pair in dict.fromkeys([*links, *others]):
        both = links.get(pair), others.get(pair)
        if both[0] and both[1] and both[0].label == both[1].label:
            tally.counts["shared links"] += 1
        else:
            differ("relation", _tell(both[0]), _tell(both[1]), next(filter(None, both)).source)
    for pair in permutations(twins, 2):
        one, other = links.get(pair), others.get(pair)
        tally.said["pairs"][one and one.label, other and other.label] += 1


def word_ranges(graph: ArgumentGraph) -> list[range]:
    locate = locator([match.span() for match in _WORD.finditer(graph.text)])
    return [range(*locate(unit)) for unit in graph.units]


def match_units(
    a: ArgumentGraph, b: ArgumentGraph, ours: Sequence[range], theirs: Sequence[range]
) -> Iterator[tuple[int, int]]:
    """Pairs of units that share over half of the longer one's words, the closest first."""
    options = [
        (-shared / max(len(x), len(y)), a.units[i].label != b.units[j].label, i, j)
        for i, x in enumerate(ours)
        for j, y in enumerate(theirs)
        if 2 * (shared := min(x.stop, y.stop) - max(x.start, y.start)) > max(len(x), len(y))
    ]
    taken: set[int] = set()
    for *_, i, j in sorted(options):
        if not taken & {i, ~j}:
            taken |= {i, ~j}
            yield i, j


def _describe(unit: Unit) -> str:
    stance = f" ({unit.stance})" if unit.stance else ""
    return f'{unit.label}{stance} "{unit.text}"'


def _tell(link: Relation | None) -> str | None:
    return None if link is None else f'"{link.source.text}" {link.label} "{link.target.text}"'


def _f1(shared: int, total: int) -> float | None:
    return 2 * shared / total if total else None


def _summary(said: Judgements) -> dict[str, Any]:
    """Cohen's kappa is undefined if both always said the same one thing."""
    total = said.total()
    if not total:
        return {"count": 0, "agreement": None, "kappa": None}
    observed = sum(count for (a, b), count in said.items() if a == b) / total
    ours, theirs = (_totals((pair[side], n) for pair, n in said.items()) for side in (0, 1))
    chance = sum(count * theirs[value] for value, count in ours.items()) / total**2
    kappa = (observed - chance) / (1 - chance) if chance < 1 else None
    return {"count": total, "agreement": observed, "kappa": kappa}


def _totals(counts: Iterable[tuple[Hashable, int]]) -> Counter[Hashable]:
    totals: Counter[Hashable] = Counter()
    for value, count in counts:
        totals[value] += count
    return totals

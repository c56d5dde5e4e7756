"""Theses, opposing views and links, across schemes whose units have other boundaries than ours.

Two units match if they share over half of the shorter one. `docs/results.md` states the rules.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from .._graph.graph import ArgumentGraph
from .._graph.units import Unit
from .._graph.vocabulary import AGAINST, ATTACKS, CLAIM

RULE = "genres"
TASKS = ("thesis", "opposing", "links")
_Link = tuple[Unit, Unit]


def is_judged_by_roles(graph: ArgumentGraph) -> bool:
    return "judged" in graph.metadata


def score_genres(pairs: Iterable[tuple[ArgumentGraph, ArgumentGraph]]) -> dict[str, Any]:
    """From 0 to 1, for pairs of gold and predicted. Gold has roles, or else the essay scheme."""
    counts: dict[str, Counter[str]] = {task: Counter() for task in TASKS}
    totals: Counter[str] = Counter()
    for gold, found in pairs:
        theses, recaps, opposing, links = _wanted(gold)
        claimed = [u for u in found.theses if _hits(u, theses) or not _hits(u, recaps)]
        judged = gold.metadata.get("judged", TASKS)
        for task, own in (
            ("thesis", _count_units(theses, claimed)),
            ("opposing", _count_units(opposing, _opposing(found))),
            ("links", _count_links(gold, theses, links, _links(found))),
        ):
            counts[task].update(own if task in judged else {})
        covered = sum(unit.end - unit.start for unit in found.units)
        totals.update(documents=1, argues=bool(found), characters=len(gold.text), covered=covered)
    scores: dict[str, Any] = {"rule": RULE, "documents": totals["documents"]}
    for task, count in counts.items():
        if count["gold"]:
            p, r = count["right"] / max(count["found"], 1), count["recalled"] / count["gold"]
            scores |= {f"{task}_p": p, f"{task}_r": r, f"{task}_f1": 2 * p * r / (p + r or 1)}
    scores["with_units"] = totals["argues"] / max(totals["documents"], 1)
    scores["covered"] = totals["covered"] / max(totals["characters"], 1)
    return scores


def _wanted(gold: ArgumentGraph) -> tuple[list[Unit], list[Unit], list[Unit], list[_Link]]:
    """Theses, recaps, opposing units and links."""
    if not is_judged_by_roles(gold):
        return gold.theses, [], _opposing(gold), _links(gold)
    theses, recaps, opposing = (
        [unit for unit in gold.units if unit.label == role]
        for role in ("thesis", "recap", "opposing")
    )
    return theses, recaps, opposing, [(r.source, r.target) for r in gold.relations]


def _shared(a: Unit, b: Unit) -> int:
    return min(a.end, b.end) - max(a.start, b.start)


def _hits(unit: Unit, others: Sequence[Unit]) -> list[Unit]:
    length = unit.end - unit.start
    return [o for o in others if 2 * _shared(unit, o) > min(length, o.end - o.start)]


def _opposing(graph: ArgumentGraph) -> list[Unit]:
    """By the attacks on a unit's way to its root, and that root's stance."""
    outgoing = {relation.source.id: relation for relation in graph.relations}

    def is_against(unit: Unit) -> bool:
        attacks = 0
        for _ in range(len(outgoing) + 1):
            if relation := outgoing.get(unit.id):
                unit, attacks = relation.target, attacks + (relation.label == ATTACKS)
        return (unit.stance == AGAINST) != (attacks % 2 == 1)

    return list(filter(is_against, graph.units))


def _links(graph: ArgumentGraph) -> list[_Link]:
    """With each claim's tie to the likeliest thesis."""
    links = [(r.source, r.target) for r in graph.relations]
    if graph.theses:
        best, linked = max(graph.theses, key=lambda u: u.score), {s.id for s, _ in links}
        links += [(u, best) for u in graph.units if u.label == CLAIM and u.id not in linked]
    return links


def _count_units(wanted: Sequence[Unit], found: Sequence[Unit]) -> Counter[str]:
    right = sum(bool(_hits(unit, wanted)) for unit in found)
    recalled = sum(bool(_hits(unit, found)) for unit in wanted)
    return Counter(found=len(found), gold=len(wanted), right=right, recalled=recalled)


def _count_links(
    gold: ArgumentGraph, theses: Sequence[Unit], wanted: Iterable[_Link], found: Iterable[_Link]
) -> Counter[str]:
    """All the theses count as one unit."""
    names: list[Hashable] = ["thesis" if unit in theses else unit.id for unit in gold.units]

    def name(unit: Unit) -> Hashable:
        hits = _hits(unit, gold.units)
        return names[max(hits, key=lambda hit: _shared(unit, hit)).id] if hits else unit

    ours = {(a, b) for a, b in ((name(s), name(t)) for s, t in found) if a != b}
    theirs = {(names[s.id], names[t.id]) for s, t in wanted}
    right = len(ours & theirs)
    return Counter(found=len(ours), gold=len(theirs), right=right, recalled=right)

"""Which labels exist and how they may combine, as observed in a corpus."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .graph import ArgumentGraph


@dataclass(frozen=True)
class Scheme:
    #: Unit labels that may stand without a target.
    roots: frozenset[str] = frozenset()
    #: (source label, relation label, target label)
    links: frozenset[tuple[str, str, str]] = frozenset()
    #: (unit label, stance), with "" for no stance. Every unit label has an entry.
    stances: frozenset[tuple[str, str]] = frozenset()

    @property
    def unit_labels(self) -> list[str]:
        return sorted({label for label, _ in self.stances})

    @property
    def stance_labels(self) -> list[str]:
        return sorted({stance for _, stance in self.stances})

    @property
    def relation_labels(self) -> list[str]:
        return sorted({label for _, label, _ in self.links})

    @classmethod
    def observe(cls, graphs: Iterable[ArgumentGraph]) -> "Scheme":
        """The scheme that allows exactly what occurs in `graphs`."""
        roots: set[str] = set()
        links: set[tuple[str, str, str]] = set()
        stances: set[tuple[str, str]] = set()
        for graph in graphs:
            sources = {relation.source.id for relation in graph.relations}
            roots.update(unit.label for unit in graph.units if unit.id not in sources)
            links.update((r.source.label, r.label, r.target.label) for r in graph.relations)
            stances.update((unit.label, unit.stance or "") for unit in graph.units)
        return cls(frozenset(roots), frozenset(links), frozenset(stances))

    def with_observed(self, graphs: Iterable[ArgumentGraph]) -> "Scheme":
        """Also allows what occurs in `graphs`. A label that does not occur may be a root."""
        seen = self.observe(graphs)
        roots = self.roots | seen.roots | {*self.unit_labels} - {*seen.unit_labels}
        return Scheme(frozenset(roots), self.links | seen.links, self.stances | seen.stances)

    def to_dict(self) -> dict[str, Any]:
        return {
            "roots": sorted(self.roots),
            "links": sorted(map(list, self.links)),
            "stances": sorted(map(list, self.stances)),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Scheme":
        return cls(
            frozenset(data["roots"]),
            frozenset(map(tuple, data["links"])),
            frozenset(map(tuple, data["stances"])),
        )

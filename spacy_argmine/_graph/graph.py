"""The argument graph that every model, format and scorer shares."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from math import fsum
from typing import Any

from .._errors import ArgmineError
from . import records
from .roles import ATTRIBUTE, FRAMING, THESIS, check_roles
from .units import Passage, Point, Relation, Unit, changed
from .vocabulary import STATUSES, polarity

_ABOUT_THE_TEXT = frozenset({"id", "argues", "checks", "metadata"})


class ArgumentGraph:
    """The units of one text, in text order, and the relations between them. Read-only.

    `relations` holds stored relations only. A claim's tie to the theses is its stance;
    `roots`, `target`, `targets`, `supporters` and `attackers` follow both.
    `passages` are the parts of the text that were scored against `topic`. `argues` is the
    probability that the text argues at all, or None if no model has judged that. `metadata` is
    plain data about the text, such as its title, or the other columns of its row. `checks` is a
    model's verdict on each line of the feedback's checklist: "found", "missing" or "unsure".
    """

    def __init__(
        self,
        text: str,
        units: Iterable[Unit] = (),
        relations: Iterable[Relation] = (),
        *,
        id: str | None = None,
        topic: str | None = None,
        passages: Iterable[Passage] = (),
        argues: float | None = None,
        metadata: Mapping[str, Any] | None = None,
        checks: Mapping[str, str] | None = None,
        _doc: Any = None,
    ) -> None:
        given = sorted(units, key=lambda unit: (unit.start, unit.end))
        for unit in given:
            _check_unit(unit, text)
        self.id = id
        #: The file and line that it was read from, for messages.
        self._where = ""
        self.text = text
        self.units = [
            changed(unit, id=position, text=text[unit.start : unit.end], _doc=_doc)
            for position, unit in enumerate(given)
        ]
        self.relations = _rebind(relations, given, self.units)
        self.topic = topic
        self.passages = sorted(passages, key=lambda passage: (passage.start, passage.end))
        for passage in self.passages:
            _check_passage(passage, text, topic)
        if argues is not None and not 0 <= argues <= 1:
            raise ArgmineError(f"argues is {argues}, which is not from 0 to 1")
        self.argues = argues
        self.metadata = dict(metadata or {})
        self.checks = dict(checks or {})
        if any(status not in STATUSES for status in self.checks.values()):
            raise ArgmineError(f"each of the checks must be one of {', '.join(STATUSES)}")

    def with_roles(self, roles: Mapping[str, str]) -> "ArgumentGraph":
        """A copy in which the units with these labels have these roles, for views and feedback.

        The roles are thesis, claim, premise, counterclaim, rebuttal, lead, conclusion and other.
        """
        check_roles(roles)
        units = [
            changed(u, attributes={**u.attributes, ATTRIBUTE: roles[u.label]})
            if u.label in roles
            else u
            for u in self.units
        ]
        relations = [
            changed(r, source=units[r.source.id], target=units[r.target.id]) for r in self.relations
        ]
        return self._replace(units=units, relations=relations)

    @property
    def main_point(self) -> Unit | None:
        """The likeliest thesis, or else the claim with the most behind it."""
        return next((point.unit for point in self.outline()), None)

    def outline(self) -> list[Point]:
        """The main point, then the claims that bear on it, the weightiest first.

        Restatements of the thesis are left out. Where the thesis has no claims, the premises
        that bear on it directly stand in for them.
        """
        unlinked = (unit for unit in self.units if unit not in self._outgoing)
        tops = [unit for unit in unlinked if unit.role not in (THESIS, *FRAMING)]
        direct = [r.source for thesis in self._theses for r in self._incoming.get(thesis, ())]
        points = [Point(unit, self._weight([unit])) for unit in dict.fromkeys(tops or direct)]
        points.sort(key=lambda point: -point.weight)
        if not self._theses:
            return points
        thesis = max(self._theses, key=lambda unit: unit.score)
        return [Point(thesis, self._weight([*self._theses, *tops])), *points]

    def _weight(self, tops: list[Unit]) -> float:
        """The summed scores of these units and of all that bear on them, however indirectly."""
        reached, pending = set(tops), list(tops)
        while pending:
            sources = {r.source for r in self._incoming.get(pending.pop(), ())} - reached
            reached |= sources
            pending += sources
        return round(fsum(unit.score for unit in reached), 4)

    @property
    def theses(self) -> list[Unit]:
        """The units whose role is thesis. They count as restatements of one position."""
        return list(self._theses)

    @property
    def roots(self) -> list[Unit]:
        """The units that bear on no other: the theses, or the claims if there is none."""
        return [unit for unit in self.units if self.target(unit) is None]

    @property
    def ties(self) -> list[Relation]:
        """Each claim's stance as a relation to the last thesis, as views and exports draw it."""
        tied = filter(self._is_tied, self.units if self._theses else ())
        return [Relation(unit, self._theses[-1], str(unit.stance), unit.score) for unit in tied]

    def targets(self, unit: Unit) -> list[Unit]:
        """Every unit that `unit` bears on: for a claim with a stance, all the theses."""
        if self._is_tied(unit):
            return self.theses
        return [relation.target for relation in self._outgoing.get(unit, ())]

    def target(self, unit: Unit) -> Unit | None:
        """The unit that `unit` bears on, the last if there are several, or None."""
        targets = self._theses if self._is_tied(unit) else self.targets(unit)
        return targets[-1] if targets else None

    def supporters(self, unit: Unit) -> list[Unit]:
        """The units that support `unit`: for a thesis, the claims for it too."""
        return self._sources(unit, 1)

    def attackers(self, unit: Unit) -> list[Unit]:
        """The units that attack `unit`: for a thesis, the claims against it too."""
        return self._sources(unit, -1)

    def _place_of(self, unit: Unit) -> str:
        """For messages: where the unit was read from, as exactly as that is known."""
        where = self._where or f"document {self.id}"
        return unit._where or f"{where}: the unit at {unit.start}-{unit.end}"

    def _replace(self, **changes: Any) -> "ArgumentGraph":
        """A copy with these arguments of the constructor changed. It belongs to no Doc."""
        if changes.keys() <= _ABOUT_THE_TEXT and all(unit._doc is None for unit in self.units):
            # The units stay the very same, which spares a Doc making its spans again.
            copy = ArgumentGraph(
                self.text, **{name: getattr(self, name) for name in _ABOUT_THE_TEXT} | changes
            )
            copy.units, copy.relations = list(self.units), list(self.relations)
            copy.topic, copy.passages = self.topic, list(self.passages)
            return copy
        names = ("text", "units", "relations", "id", "topic", "passages", "argues", "metadata")
        return ArgumentGraph(**{name: getattr(self, name) for name in (*names, "checks")} | changes)

    def to_dict(self) -> dict[str, Any]:
        """The graph as versioned plain data: one line of a JSONL corpus."""
        record: dict[str, Any] = {
            "version": records.VERSION,
            "id": self.id,
            "text": self.text,
            "units": [records.unit_record(unit) for unit in self.units],
            "relations": [records.relation_record(relation) for relation in self.relations],
        }
        if self.topic is not None:
            record["topic"] = self.topic
            record["passages"] = [records.passage_record(passage) for passage in self.passages]
        if self.argues is not None:
            record["argues"] = self.argues
        if self.checks:
            record["checks"] = dict(self.checks)
        if self.metadata:
            record["metadata"] = dict(self.metadata)
        return record

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "ArgumentGraph":
        """The inverse of `to_dict`. Raises `ArgmineError` if the data is no graph."""
        units, relations = records.parse_record(data)
        name = records.get(data, "id", (str, int), None)
        text = records.get(data, "text", str)
        return cls(
            text,
            units,
            relations,
            id=None if name is None else str(name),
            topic=records.get(data, "topic", str, None),
            passages=records.parse_passages(data),
            argues=records.get(data, "argues", (int, float), None),
            metadata=records.get(data, "metadata", Mapping, None),
            checks=records.get(data, "checks", Mapping, None),
        )

    def __len__(self) -> int:
        return len(self.units)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ArgumentGraph) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        return f"<ArgumentGraph: {len(self.units)} units, {len(self.relations)} relations>"

    @cached_property
    def _theses(self) -> list[Unit]:
        return [unit for unit in self.units if unit.role == THESIS]

    @cached_property
    def _tied(self) -> Mapping[int, list[Unit]]:
        """The claims for the theses under 1, and those against them under -1."""
        tied = list(filter(self._is_tied, self.units))
        return {sign: [unit for unit in tied if polarity(unit.stance) == sign] for sign in (1, -1)}

    @cached_property
    def _outgoing(self) -> Mapping[Unit, list[Relation]]:
        return self._relations_by("source")

    @cached_property
    def _incoming(self) -> Mapping[Unit, list[Relation]]:
        return self._relations_by("target")

    def _relations_by(self, end: str) -> Mapping[Unit, list[Relation]]:
        grouped = defaultdict(list)
        for relation in self.relations:
            grouped[getattr(relation, end)].append(relation)
        return grouped

    def _is_tied(self, unit: Unit) -> bool:
        return unit.stance is not None and unit.role != THESIS and unit not in self._outgoing

    def _sources(self, unit: Unit, sign: int, with_claims: bool = True) -> list[Unit]:
        found = [r.source for r in self._incoming.get(unit, ()) if polarity(r.label) == sign]
        if with_claims and unit.role == THESIS:
            found += self._tied[sign]
        return sorted(found, key=lambda source: source.id)


def _check_unit(unit: Unit, text: str) -> None:
    where = f"the unit at {unit.start}-{unit.end}"
    if not 0 <= unit.start < unit.end <= len(text):
        raise ArgmineError(f"{where} is empty or lies outside the text of {len(text)} characters")
    if unit.text and unit.text != text[unit.start : unit.end]:
        raise ArgmineError(f"{where} records other text than stands at those offsets")
    if not all(unit.start <= start < end <= unit.end for start, end in unit.fragments):
        raise ArgmineError(f"{where} has a fragment outside it")
    if not 0 <= unit.score <= 1:
        raise ArgmineError(f"{where} has the score {unit.score}, which is not from 0 to 1")


def _check_passage(passage: Passage, text: str, topic: str | None) -> None:
    where = f"the passage at {passage.start}-{passage.end}"
    if not topic:
        raise ArgmineError(f"{where} is scored against no topic")
    if (
        not 0 <= passage.start < passage.end <= len(text)
        or text[passage.start : passage.end].isspace()
    ):
        raise ArgmineError(f"{where} is blank or lies outside the text of {len(text)} characters")


def _rebind(relations: Iterable[Relation], given: list[Unit], own: list[Unit]) -> list[Relation]:
    """Point relations at the graph's own copies of their units, and put them in text order."""
    # Identity comes first because two annotations of one span can be equal.
    by_identity = {id(old): new for old, new in zip(given, own, strict=True)}

    def find(unit: Unit) -> Unit:
        if id(unit) in by_identity:
            return by_identity[id(unit)]
        if unit in given:
            return own[given.index(unit)]
        raise ArgmineError(f"a relation's unit at {unit.start}-{unit.end} is not in the graph")

    bound = [changed(r, source=find(r.source), target=find(r.target)) for r in relations]
    for relation in bound:
        where = f"a relation of the unit at {relation.source.start}-{relation.source.end}"
        if relation.source is relation.target:
            raise ArgmineError(f"{where} points to that unit itself")
        if not 0 <= relation.score <= 1:
            raise ArgmineError(f"{where} has the score {relation.score}, which is not from 0 to 1")
    return sorted(bound, key=lambda relation: (relation.source.id, relation.target.id))

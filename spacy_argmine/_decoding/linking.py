"""From a linker's scores to labelled units and relations."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from .._errors import ArgmineError
from .._graph.scheme import Scheme
from .._graph.units import CERTAIN, Relation, Unit, predicted_score
from .._graph.vocabulary import polarity
from .ilp import solve_structure
from .sides import best_sides
from .structure import Bools, Floats, Structure, best_structure
from .trees import ROOT

_FOREST_DECODERS: dict[str, Callable[..., Structure]] = {
    "tree": best_structure,
    "ilp": solve_structure,
}
GRAPH = "graph"
DECODERS = (*_FOREST_DECODERS, GRAPH)
#: Finite, so that a label that the scheme leaves as the only one still beats those it rules out.
_UNLIKELY = -1e4


class Labeller:
    """Decodes within one scheme. Scores are indexed by the scheme's sorted labels.

    With `sides`, the scores of stances are those of every unit's side, and a forest's stances and
    relation labels are chosen together to agree with them.
    """

    def __init__(
        self, scheme: Scheme, decoder: str = "tree", threshold: float = 0.5, sides: bool = False
    ) -> None:
        self._decoder, self._threshold = decoder, threshold
        self._types = types = scheme.unit_labels
        self._stances = scheme.stance_labels
        self._relations = scheme.relation_labels
        self._can_root = np.array([label in scheme.roots for label in types])
        self._can_take = np.array(
            [[(label, stance) in scheme.stances for stance in self._stances] for label in types]
        )
        self._can_relate = np.zeros((len(types), len(types), len(self._relations)), dtype=bool)
        for source, label, target in scheme.links:
            index = types.index(source), types.index(target), self._relations.index(label)
            self._can_relate[index] = True
        self._can_link = np.asarray(self._can_relate.any(axis=2))
        #: (2, labels): which back their target, and which oppose it.
        self._stance_signs = _signs(self._stances)
        self._relation_signs = _signs(self._relations)
        self._sides = sides and self._stance_signs.any(axis=1).all()

    def decode(
        self, units: Sequence[Unit], types: Floats, stances: Floats, arcs: Floats, relations: Floats
    ) -> tuple[list[Unit], list[Relation]]:
        """The best structure over `units`, given log-probabilities with a row for each.

        A unit that is `CERTAIN` keeps its label and its stance, where it has them.
        """
        arcs = arcs[:, : len(units)]
        open_types = np.where([self._options(unit) for unit in units], types, -np.inf)
        if self._decoder == GRAPH:
            # Each link is weighed on its own against its source having none.
            arcs = -np.logaddexp(0, np.diagonal(arcs)[:, None] - arcs)
            labels = open_types.argmax(axis=1).tolist()
            is_link = self._can_link[np.ix_(labels, labels)] & (np.exp(arcs) > self._threshold)
            np.fill_diagonal(is_link, False)
            links = np.argwhere(is_link).tolist()
        else:
            solve = _FOREST_DECODERS[self._decoder]
            labels, heads, _ = solve(open_types, arcs, self._can_root, self._can_link)
            links = [[source, target] for source, target in enumerate(heads) if target != ROOT]
            if self._sides:
                stances, relations = self._take_sides(units, labels, heads, stances, relations)
        typed = list(map(self._type, units, labels, types, stances))
        linked = []
        for source, target in links:
            allowed = self._can_relate[labels[source], labels[target]]
            label = np.where(allowed, relations[source, target], -np.inf).argmax()
            score = predicted_score(np.exp(arcs[source, target] + relations[source, target, label]))
            linked.append(Relation(typed[source], typed[target], self._relations[label], score))
        return typed, linked

    def _take_sides(
        self,
        units: Sequence[Unit],
        labels: list[int],
        heads: list[int],
        stances: Floats,
        relations: Floats,
    ) -> tuple[Floats, Floats]:
        """The scores again, with those that go against the best sides pushed far down."""
        sides = np.where(self._stance_signs, stances[:, None], _UNLIKELY).max(axis=2)
        for row, (unit, label, head) in enumerate(zip(units, labels, heads, strict=True)):
            if _is_fixed(unit) and polarity(unit.stance):
                sides[row, int(polarity(unit.stance) > 0)] = _UNLIKELY
            elif head == ROOT and not (self._can_take[label] & self._stance_signs[1]).any():
                sides[row, 1] = _UNLIKELY
        allowed = self._can_relate[labels, np.take(labels, heads)][:, None] & self._relation_signs
        of_links = relations[np.arange(len(units)), heads, : len(self._relations)]
        links = np.where(allowed, of_links[:, None], _UNLIKELY).max(axis=2, initial=_UNLIKELY)
        chosen = np.array(best_sides(sides, links, heads))
        agrees = (chosen[:, None] == chosen).astype(int)
        return (
            stances + _UNLIKELY * self._stance_signs[1 - chosen],
            relations[:, : len(units), : len(self._relations)]
            + _UNLIKELY * self._relation_signs[agrees],
        )

    def _options(self, unit: Unit) -> list[bool]:
        if not _is_fixed(unit):
            return [True] * len(self._types)
        if unit.label not in self._types:
            raise ArgmineError(
                f"the unit at {unit.start}-{unit.end} is labelled {unit.label!r}, but the linker "
                f"knows only {', '.join(self._types)}; leave the label empty to have it chosen"
            )
        return [label == unit.label for label in self._types]

    def _type(self, unit: Unit, label: int, types: Floats, stances: Floats) -> Unit:
        stance = self._stances[np.where(self._can_take[label], stances, -np.inf).argmax()] or None
        if _is_fixed(unit):
            return replace(unit, stance=unit.stance or stance)
        score = predicted_score(unit.score * np.exp(types[label]))
        return replace(unit, label=self._types[label], stance=stance, score=score)


def _signs(labels: Sequence[str]) -> Bools:
    return np.array([[polarity(label) == sign for label in labels] for sign in (1, -1)], dtype=bool)


def _is_fixed(unit: Unit) -> bool:
    return unit.score == CERTAIN and unit.label != ""

"""The nodes and edges of an argument graph."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from .._errors import ArgmineError
from . import roles

if TYPE_CHECKING:
    from spacy.tokens import Span

#: The score of what a person annotated or supplied. Predictions stay below it.
CERTAIN = 1.0


def predicted_score(probability: float) -> float:
    """Round a model's probability for storage, keeping it short of `CERTAIN`."""
    return min(max(round(float(probability), 4), 0.0), 0.9999)


@dataclass(frozen=True)
class Unit:
    """An argumentative span, by character offsets into the text.

    `fragments` holds the pieces of a discontinuous unit, and `attributes` whatever
    else its annotation carried. `id` and `text` are filled in by the graph.
    """

    start: int
    end: int
    label: str = ""
    stance: str | None = None
    score: float = CERTAIN
    _: KW_ONLY
    fragments: tuple[tuple[int, int], ...] = field(default=(), repr=False)
    attributes: Mapping[str, str | bool] = field(default_factory=dict, repr=False, hash=False)
    id: int = -1
    text: str = ""
    _doc: Any = field(default=None, compare=False, repr=False)
    #: The file and line that it was read from, for messages.
    _where: str = field(default="", compare=False, repr=False)

    def __hash__(self) -> int:
        return hash((self.start, self.end))

    @property
    def role(self) -> str | None:
        """Such as "thesis" or "premise": what `ArgumentGraph.with_roles` gave it, or else what its
        label means in a bundled model. None if neither says."""
        if self.attributes and (given := self.attributes.get(roles.ATTRIBUTE)) in roles.ROLES:
            return str(given)
        return roles.BY_LABEL.get(self.label)

    @property
    def span(self) -> "Span":
        """The smallest spaCy `Span` that covers the unit."""
        if self._doc is None:
            raise ArgmineError("this unit has no Doc: assign its graph to doc._.arguments first")
        return self._doc.char_span(self.start, self.end, self.label, alignment_mode="expand")


@dataclass(frozen=True)
class Relation:
    """`source` bears on `target`: a premise that supports a claim, for example."""

    source: Unit
    target: Unit
    label: str
    score: float = CERTAIN
    _: KW_ONLY
    attributes: Mapping[str, str | bool] = field(default_factory=dict, repr=False, hash=False)


Part = TypeVar("Part", Unit, Relation)


def changed(part: Part, **changes: Any) -> Part:
    """`dataclasses.replace` in a fifth of the time, as each pipe copies every unit."""
    copy = object.__new__(type(part))
    copy.__dict__.update(part.__dict__, **changes)
    return copy


@dataclass(frozen=True)
class Point:
    """A line of an outline. `weight` is about the number of units that stand behind it, itself
    included: each counts by its score."""

    unit: Unit
    weight: float


@dataclass(frozen=True)
class Passage:
    """A sentence or a whole text, scored against a topic. A label it lacks is unknown."""

    start: int
    end: int
    scores: Mapping[str, float] = field(default_factory=dict, hash=False)

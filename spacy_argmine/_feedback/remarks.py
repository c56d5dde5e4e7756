"""Findings: the places where a graph lacks something, each under a stable code."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.roles import CLAIM, COUNTERCLAIM, PREMISE, REBUTTAL, THESIS
from .._graph.sides import levels, sides_of
from .._graph.vocabulary import MISSING
from .readings import COUNTER, is_annotated, is_objection, paragraphs

if TYPE_CHECKING:
    from spacy.tokens import Span

MESSAGES = {
    "no-thesis": "State the position that your essay takes in one clear sentence.",
    "unsupported-claim": "Give a reason or an example for this claim.",
    "no-argument": "Say what point this paragraph makes, and why it holds.",
    "no-counter-argument": "Name an objection to your position, and answer it.",
    "unanswered-attack": "Answer this objection, so that it does not have the last word.",
}
#: Those that a model gets right 70% of the time on the dev essays; a test holds it to the metrics.
DEFAULT_CODES = frozenset({"no-counter-argument"})
#: A person's annotation gets this one too. On a model's graph it is seldom right.
_FOR_ANNOTATIONS = DEFAULT_CODES | {"no-argument"}
#: A shorter paragraph is taken for a heading, a greeting or a signature.
_PARAGRAPH_WORDS = 15


@dataclass(frozen=True)
class Remark:
    """One finding. If it is about the whole essay, it covers the whole text."""

    code: str
    start: int
    end: int
    message: str
    _doc: Any = field(default=None, compare=False, repr=False)

    @property
    def is_about_all(self) -> bool:
        return self.code in ("no-thesis", "no-counter-argument")

    @property
    def span(self) -> "Span":
        """The smallest spaCy `Span` that covers it."""
        if self._doc is None:
            raise ArgmineError("this finding has no Doc: use doc._.argument_feedback")
        return self._doc.char_span(self.start, self.end, self.code, alignment_mode="expand")


def default_codes(graph: ArgumentGraph) -> frozenset[str]:
    return _FOR_ANNOTATIONS if is_annotated(graph) else DEFAULT_CODES


def check_codes(codes: Collection[str]) -> None:
    if unknown := set(codes) - set(MESSAGES):
        raise ArgmineError(
            f"no finding is called {min(unknown)!r}: choose from {', '.join(MESSAGES)}"
        )


def remarks(graph: ArgumentGraph, codes: Collection[str], doc: Any = None) -> list[Remark]:
    """In text order."""
    check_codes(codes)
    found = sorted((item for item in _find(graph) if item[0] in codes), key=lambda item: item[1])
    return [Remark(code, start, end, MESSAGES[code], doc) for code, start, end in found]


def _find(graph: ArgumentGraph) -> Iterator[tuple[str, int, int]]:
    extents = paragraphs(graph.text)
    if not extents or (graph.argues is not None and not graph.units):
        return
    whole = extents[0][0], extents[-1][1]
    if not graph.theses:
        yield "no-thesis", *whole
    sides = sides_of(graph)
    if graph.units and -1 not in sides.values() and graph.checks.get(COUNTER, MISSING) == MISSING:
        yield "no-counter-argument", *whole
    # A model mistakes what a conclusion's claims are, and leaves an introduction unmarked.
    has_edges = not is_annotated(graph) and len(extents) > 2
    sure_until = extents[-1][0] if has_edges else len(graph.text)
    for unit in graph.units:
        is_bare = unit.role == CLAIM and sides[unit.id] > 0 and not graph.supporters(unit)
        if is_bare and unit.start < sure_until:
            yield "unsupported-claim", unit.start, unit.end
        if sides[unit.id] < 0 and is_objection(graph, unit) and not graph.attackers(unit):
            yield "unanswered-attack", unit.start, unit.end
    for start, end in extents[1:-1] if has_edges else extents:
        is_empty = not any(unit.start < end and start < unit.end for unit in graph.units)
        if is_empty and len(graph.text[start:end].split()) >= _PARAGRAPH_WORDS:
            yield "no-argument", start, end


def counts(graph: ArgumentGraph) -> dict[str, float]:
    theses, claims, premises = (
        sum(unit.role in roles for unit in graph.units)
        for roles in ([THESIS], [CLAIM, COUNTERCLAIM], [PREMISE, REBUTTAL])
    )
    return {
        "theses": theses,
        "claims": claims,
        "premises": premises,
        "attacks": sum(is_objection(graph, unit) for unit in graph.units),
        "depth": sum(1 for _ in levels(graph)),
        "premises_per_claim": round(premises / claims, 2) if claims else 0,
    }

"""What an essay's structure lacks, in words for its writer."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from .._errors import ArgmineError
from .._text.paragraphs import find_paragraphs
from .graph import ArgumentGraph
from .sides import levels, sides_of
from .units import CERTAIN, Unit
from .vocabulary import CLAIM, PREMISE, THESIS, polarity

if TYPE_CHECKING:
    from spacy.tokens import Span

MESSAGES = {
    "no-thesis": "State the position that your essay takes in one clear sentence.",
    "unsupported-claim": "Give a reason or an example for this claim.",
    "no-argument": "Say what point this paragraph makes, and why it holds.",
    "no-counter-argument": "Name an objection to your position, and answer it.",
    "unanswered-attack": "Answer this objection, so that it does not have the last word.",
}
#: Those with a precision of 0.7 over ten or more dev findings; a test holds this to the metrics.
DEFAULT_CODES = frozenset({"no-argument", "no-counter-argument"})
#: A shorter paragraph is taken for a heading, a greeting or a signature.
_PARAGRAPH_WORDS = 15
_CONCESSION = re.compile(
    r"\b(?:however|although|though|admittedly|despite|nevertheless|on\s+the\s+other\s+hand)\b", re.I
)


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


@dataclass(frozen=True)
class Feedback:
    """What an essay's structure lacks, and counts of what it has."""

    findings: list[Remark]
    counts: dict[str, float]

    @property
    def summary(self) -> str:
        """The counts as a phrase."""
        return ", ".join(f"{name.replace('_', ' ')} {n:g}" for name, n in self.counts.items())

    def to_dict(self) -> dict[str, Any]:
        fields = ("code", "start", "end", "message")
        findings = [{key: getattr(remark, key) for key in fields} for remark in self.findings]
        return {"findings": findings, "counts": dict(self.counts)}


def is_essay(graph: ArgumentGraph) -> bool:
    """Whether its labels are those that feedback knows."""
    return graph.topic is None and {THESIS, CLAIM, PREMISE} >= {u.label for u in graph.units}


def checked(codes: Collection[str] | None) -> str:
    """What was looked for, so that no findings is not taken for no faults."""
    return ", ".join(sorted(DEFAULT_CODES if codes is None else codes))


def feedback_on(
    graph: ArgumentGraph, codes: Collection[str] | None = None, doc: Any = None
) -> Feedback:
    if not is_essay(graph):
        raise ArgmineError(f"feedback needs the labels {THESIS}, {CLAIM} and {PREMISE}")
    codes = DEFAULT_CODES if codes is None else codes
    if unknown := set(codes) - set(MESSAGES):
        raise ArgmineError(
            f"no finding is called {min(unknown)!r}: choose from {', '.join(MESSAGES)}"
        )
    found = sorted((item for item in _find(graph) if item[0] in codes), key=lambda item: item[1])
    remarks = [Remark(code, start, end, MESSAGES[code], doc) for code, start, end in found]
    return Feedback(remarks, _counts(graph))


def _find(graph: ArgumentGraph) -> Iterator[tuple[str, int, int]]:
    paragraphs = _paragraphs(graph.text)
    if not paragraphs or (graph.argues is not None and not graph.units):
        return
    whole = paragraphs[0][0], paragraphs[-1][1]
    if not graph.theses:
        yield "no-thesis", *whole
    sides = sides_of(graph)
    # A model often misses a counter-argument, and mistakes what a conclusion's claims are.
    is_predicted = any(unit.score < CERTAIN for unit in graph.units)
    may_concede = is_predicted and len(_CONCESSION.findall(graph.text)) > 1
    sure_until = paragraphs[-1][0] if is_predicted and len(paragraphs) > 2 else len(graph.text)
    if graph.units and -1 not in sides.values() and not may_concede:
        yield "no-counter-argument", *whole
    for unit in graph.units:
        is_bare = unit.label == CLAIM and sides[unit.id] > 0 and not graph.supporters(unit)
        if is_bare and unit.start < sure_until:
            yield "unsupported-claim", unit.start, unit.end
        if sides[unit.id] < 0 and _is_objection(graph, unit) and not graph.attackers(unit):
            yield "unanswered-attack", unit.start, unit.end
    for start, end in paragraphs:
        is_empty = not any(unit.start < end and start < unit.end for unit in graph.units)
        if is_empty and len(graph.text[start:end].split()) >= _PARAGRAPH_WORDS:
            yield "no-argument", start, end


def _paragraphs(text: str) -> list[tuple[int, int]]:
    """Without the title."""
    found = find_paragraphs(text)
    bounds = list(pairwise([*found.starts, len(text)]))[found.titled :]
    return [(start, start + len(text[start:end].rstrip())) for start, end in bounds]


def _is_objection(graph: ArgumentGraph, unit: Unit) -> bool:
    target = graph.target(unit)
    return polarity(unit.stance) < 0 or (target is not None and unit in graph.attackers(target))


def _counts(graph: ArgumentGraph) -> dict[str, float]:
    theses, claims, premises = (
        sum(unit.label == label for unit in graph.units) for label in (THESIS, CLAIM, PREMISE)
    )
    return {
        "theses": theses,
        "claims": claims,
        "premises": premises,
        "attacks": sum(_is_objection(graph, unit) for unit in graph.units),
        "depth": sum(1 for _ in levels(graph)),
        "premises_per_claim": round(premises / claims, 2) if claims else 0,
    }

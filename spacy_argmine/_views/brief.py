"""A brief as Markdown, and as a page."""

import re
from collections.abc import Iterator, Sequence

from .._graph.points import BriefPoint
from .._graph.vocabulary import AGAINST, FOR
from .markup import fill
from .points import citation
from .terminal import printable

#: What Markdown acts on inside a line. No user's text begins one.
_ACTIVE = re.compile(r"[\\`*_\[\]<>&~|#$]|(?<=\w):(?=//)|(?<=www)\.|@")


def _escaped(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", printable(text))


def _sides(points: Sequence[BriefPoint]) -> dict[str, list[tuple[str, BriefPoint, str | None]]]:
    """Each point behind its label, such as "For 2", and before that of its answer."""
    sides = {stance: [p for p in points if p.stance == stance] for stance in (FOR, AGAINST)}
    labels = {p.claim: f"{s} {n}" for s, own in sides.items() for n, p in enumerate(own, 1)}
    return {
        stance: [(labels[p.claim], p, labels.get(p.answer) if p.answer else None) for p in own]
        for stance, own in sides.items()
    }


def render_markdown(topic: str, points: Sequence[BriefPoint]) -> Iterator[str]:
    yield f"# {_escaped(topic)}\n"
    for stance, own in _sides(points).items():
        yield f"\n## {stance}\n" + ("" if own else "\nNone found.\n")
        for label, point, answer in own:
            yield f"\n### {label}. {_escaped(point.claim.text)}\n\n"
            yield f"- Source: {_escaped(citation(point.claim))}\n"
            for piece in point.evidence:
                yield f'- Evidence: "{_escaped(piece.text)}" ({_escaped(citation(piece))})\n'
            if point.repeats:
                yield f"- Also made in: {'; '.join(_escaped(citation(r)) for r in point.repeats)}\n"
            if point.answer:
                yield f"- Answered by {answer}: {_escaped(point.answer.text)}\n"


def render_brief_page(topic: str, points: Sequence[BriefPoint]) -> Iterator[str]:
    return fill("brief.html", title=topic, sides=_sides(points), citation=citation)

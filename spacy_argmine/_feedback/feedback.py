"""All the feedback on one essay, and on a class's."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.rule_links import has_links, linked_by_rule
from .._graph.vocabulary import CLAIM, MISSING, PREMISE, STATUSES, THESIS
from .checklist import Check, checklist, next_step, strengths
from .readings import POSITION, read
from .remarks import Remark, counts, default_codes, remarks
from .revision import Revision
from .task import on_task
from .wording import WORDING


@dataclass(frozen=True)
class Feedback:
    """What an essay has and lacks, in words for its writer.

    A text that argues nothing has no `checklist` and no `strengths`, and `next_step` says just
    that. `revision` compares it with an earlier draft, if one was given.
    """

    findings: list[Remark]
    counts: dict[str, float]
    checklist: list[Check] = field(default_factory=list)
    strengths: list[str] = field(default_factory=list)
    next_step: str = ""
    revision: Revision | None = None

    @property
    def summary(self) -> str:
        """The counts as a phrase."""
        return ", ".join(f"{name.replace('_', ' ')} {n:g}" for name, n in self.counts.items())

    @property
    def position(self) -> str | None:
        """The writer's position, in their own words."""
        quotes = (
            q.text for check in self.checklist if check.code == POSITION for q in check.quotes
        )
        return next(quotes, None)

    def to_dict(self) -> dict[str, Any]:
        fields = ("code", "start", "end", "message")
        record = {
            "findings": [{key: getattr(remark, key) for key in fields} for remark in self.findings],
            "counts": dict(self.counts),
            "checklist": [
                {**asdict(check), "quotes": list(map(asdict, check.quotes))}
                for check in self.checklist
            ],
            "strengths": list(self.strengths),
            "next_step": self.next_step,
        }
        return record if self.revision is None else {**record, "revision": asdict(self.revision)}


def is_essay(graph: ArgumentGraph) -> bool:
    """Whether each of its units has a role."""
    return graph.topic is None and all(unit.role for unit in graph.units)


def feedback_on(
    graph: ArgumentGraph,
    codes: Collection[str] | None = None,
    doc: Any = None,
    *,
    wording: Mapping[str, str] = WORDING,
    prompt: str | None = None,
) -> Feedback:
    if not is_essay(graph):
        label = next((unit.label for unit in graph.units if not unit.role), None)
        raise ArgmineError(
            "feedback needs the labels of an essay model, or a role for each label"
            + (f": give {label!r} one with `roles`" if label is not None else "")
        )
    # In the essay scheme, a premise without a link is one that supports nothing.
    if not has_links(graph) and any(u.label not in (THESIS, CLAIM, PREMISE) for u in graph.units):
        graph = linked_by_rule(graph)
    found = remarks(graph, default_codes(graph) if codes is None else codes, doc)
    if not graph.units:
        return Feedback(found, counts(graph), next_step=wording["argues-nothing"])
    checks = checklist(graph, read(graph), wording, on_task(graph, prompt) if prompt else None)
    return Feedback(
        found, counts(graph), checks, strengths(checks, wording), next_step(checks, wording)
    )


def tally(feedbacks: Iterable[Feedback]) -> list[dict[str, Any]]:
    """For each line, how many essays have each status. What is missing most often comes first."""
    lines: dict[tuple[str, str], Counter[str]] = {}
    for check in (check for feedback in feedbacks for check in feedback.checklist):
        lines.setdefault((check.code, check.title), Counter())[check.status] += 1
    rows = [
        {"code": code, "title": title, **{status: count[status] for status in STATUSES}}
        for (code, title), count in lines.items()
    ]
    return sorted(rows, key=lambda row: -row[MISSING])

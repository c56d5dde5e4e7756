"""Feedback on an essay or on a class's, for Python, the command and the server."""

import io
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from spacy.tokens import Doc

from .._doc.storage import require_graph
from .._feedback.feedback import Feedback, tally
from .._feedback.reviewer import Review, Reviewer
from .._formats.jsonl import add_utf16
from .._graph import records
from .._graph.graph import ArgumentGraph
from .._io.spreadsheets import dump_table
from .._views.feedback import feedback_row
from .._views.report import Report, render_handouts, render_reviews

Essay = Doc | ArgumentGraph


def feedback(
    essay: Essay,
    codes: Collection[str] | None = None,
    *,
    prompt: str | None = None,
    earlier: Essay | None = None,
    wording: Mapping[str, str] | None = None,
    roles: Mapping[str, str] | None = None,
) -> Feedback:
    """Give a checklist of an essay's parts, what works, and the next step. It is no grade.

    Args:
        essay: A Doc that a pipeline has analysed, or a graph.
        codes: The findings to look for besides. By default, those that are usually right.
        prompt: The task that was set. A further line says whether the position addresses it.
        earlier: An earlier draft, analysed likewise, to compare it with.
        wording: Your own words for any entries of `WORDING`.
        roles: For a scheme of your own, what `ArgumentGraph.with_roles` takes.

    Example:
        graph = spacy_argmine.mine("Fees should go, as they deter the poor.")
        found = spacy_argmine.feedback(graph)
        print([(check.code, check.status) for check in found.checklist], found.next_step)
    """
    reviewer = Reviewer(codes, (), prompt, wording, roles)
    draft = None if earlier is None else require_graph(earlier)
    doc = essay if isinstance(essay, Doc) else None
    return reviewer.review(require_graph(essay), draft, doc).feedback


class ClassFeedback:
    """What `class_feedback` gives. Iterating gives each essay's graph with its `Feedback`."""

    def __init__(self, reviews: Iterable[Review], wording: Mapping[str, str]) -> None:
        self._reviews, self._wording = list(reviews), wording

    def __iter__(self) -> Iterator[tuple[ArgumentGraph, Feedback]]:
        return iter(self._reviews)

    def __len__(self) -> int:
        return len(self._reviews)

    @property
    def tally(self) -> list[dict[str, Any]]:
        """For each line, its `code`, its `title`, and in how many essays it is `found`, `missing`
        and `unsure`. What is missing most often comes first."""
        return tally(review.feedback for review in self._reviews)

    def overview(self) -> Report:
        """A page with what the class lacks, each pupil's position and checklist, and each essay."""
        return Report("".join(render_reviews(self._reviews, self._wording)))

    def handouts(self) -> Report:
        """A page that prints as one sheet for each pupil."""
        return Report("".join(render_handouts(self._reviews, self._wording)))

    def to_csv(self) -> bytes:
        """The content of a file for a spreadsheet, with a row for each pupil."""
        file = io.BytesIO()
        dump_table(map(feedback_row, self._reviews), file)
        return file.getvalue()


def class_feedback(
    essays: Iterable[Essay],
    *,
    prompt: str | None = None,
    earlier: Iterable[Essay] | None = None,
    wording: Mapping[str, str] | None = None,
    roles: Mapping[str, str] | None = None,
) -> ClassFeedback:
    """Give feedback on each essay of a class, and say what the class most often lacks.

    Args:
        essays: Docs that a pipeline has analysed, or graphs.
        prompt: The task that was set.
        earlier: Earlier drafts, analysed likewise. Each is compared with the essay of its id.
        wording: Your own words for any entries of `WORDING`.
        roles: For a scheme of your own, what `ArgumentGraph.with_roles` takes.

    Example:
        essays = spacy_argmine.mine(spacy_argmine.read_texts("examples/class"))
        found = spacy_argmine.class_feedback(essays)
        print(found.tally[0])
        found.handouts().save("handouts.html")
    """
    reviewer = Reviewer(None, (), prompt, wording, roles)
    drafts = None if earlier is None else map(require_graph, earlier)
    return ClassFeedback(reviewer.review_all(map(require_graph, essays), drafts), reviewer.wording)


def feedback_record(review: Review, utf16: bool = False) -> dict[str, Any]:
    """`argues` and `metadata` are there if the graph has them, as in its own record."""
    graph = review.graph
    record = {"version": records.VERSION, "id": graph.id, **review.feedback.to_dict()}
    if utf16:
        quotes = [quote for check in record["checklist"] for quote in check["quotes"]]
        changes = [
            q for key in ("added", "reworded") for q in record.get("revision", {}).get(key, ())
        ]
        add_utf16(graph.text, [*record["findings"], *quotes, *changes])
    if graph.argues is not None:
        record["argues"] = graph.argues
    if graph.metadata:
        record["metadata"] = dict(graph.metadata)
    return record

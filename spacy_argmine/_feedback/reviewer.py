"""A teacher's settings, applied to each essay of a class."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.roles import check_roles
from .feedback import Feedback, feedback_on
from .remarks import check_codes, default_codes
from .revision import compare
from .task import check_prompt
from .wording import worded

logger = logging.getLogger("spacy_argmine")


class Review(NamedTuple):
    graph: ArgumentGraph
    feedback: Feedback


class Reviewer:
    """`codes` replace the default findings, and `enable` adds to them."""

    def __init__(
        self,
        codes: Collection[str] | None = None,
        enable: Collection[str] = (),
        prompt: str | None = None,
        wording: Mapping[str, str] | None = None,
        roles: Mapping[str, str] | None = None,
    ) -> None:
        check_codes([*(codes or ()), *enable])
        check_roles(roles or {})
        if prompt is not None:
            check_prompt(prompt)
        self._codes, self._enable, self._prompt, self._roles = codes, enable, prompt, roles
        self.wording = worded(wording)

    def review(
        self, graph: ArgumentGraph, earlier: ArgumentGraph | None = None, doc: Any = None
    ) -> Review:
        graph = graph.with_roles(self._roles) if self._roles else graph
        codes = {*(default_codes(graph) if self._codes is None else self._codes), *self._enable}
        feedback = feedback_on(graph, codes, doc, wording=self.wording, prompt=self._prompt)
        if earlier is not None:
            earlier, before = self.review(earlier)
            revision = compare(earlier, before.checklist, graph, feedback.checklist)
            feedback = replace(feedback, revision=revision)
        return Review(graph, feedback)

    def review_all(
        self, graphs: Iterable[ArgumentGraph], earlier: Iterable[ArgumentGraph] | None = None
    ) -> Iterator[Review]:
        if earlier is None:
            return map(self.review, graphs)
        return (self.review(*pair) for pair in _with_drafts(iter(graphs), list(earlier)))


def _with_drafts(
    graphs: Iterator[ArgumentGraph], earlier: list[ArgumentGraph]
) -> Iterator[tuple[ArgumentGraph, ArgumentGraph | None]]:
    """Drafts are paired by id, unless there is only one of each."""
    first = list(islice(graphs, 2))
    if len(first) == len(earlier) == 1:
        yield first[0], earlier[0]
        return
    by_id = defaultdict(list)
    for draft in earlier:
        by_id[draft.id].append(draft)
    unused = set(by_id)
    for graph in chain(first, graphs):
        drafts = by_id.get(graph.id, [])
        if len(drafts) > 1:
            raise ArgmineError(f"{len(drafts)} earlier drafts have the id {graph.id}")
        if not drafts:
            logger.warning(f"{graph.id}: no earlier draft has this id, so it is not compared")
        unused.discard(graph.id)
        yield graph, drafts[0] if drafts else None
    if unused:
        names = ", ".join(sorted(map(str, unused))[:10])
        logger.warning(f"{len(unused)} earlier draft(s) have no later one: {names}")

"""What the pipes that give each word a tag share."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.util import logger

from .._decoding.tags import TagSet
from .._doc.layout import Gap, Layout, get_layout
from .._graph.graph import ArgumentGraph
from .._graph.runs import Role, Run, numbered_runs
from .._text.windows import cut
from .base import GraphPipe

_LISTED = 20


class RolePipe(GraphPipe):
    """Reads a Doc's words in windows. Its labels are the roles that it met in training."""

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({role.label for role in self._tags.roles}))

    @property
    def label_data(self) -> list[list[Any]]:
        return list(self.cfg.get("roles", ()))

    @property
    def _tags(self) -> TagSet:
        return TagSet(Role(*role) for role in self.label_data)

    @property
    def _max_words(self) -> int:
        return int(self.model.attrs["window"])

    def _runs(self, layout: Layout, gold: ArgumentGraph) -> list[Run]:
        raise NotImplementedError

    def _role(self, run: Run) -> Role:
        """As much of a run's role as its tags hold."""
        return run.role

    def _learn_roles(
        self, data: Sequence[tuple[Doc, ArgumentGraph]], given: list[list[Any]] | None
    ) -> None:
        roles = {Role(*role) for role in given or ()}
        left_out: list[str] = []
        across = False
        for doc, gold in data:
            layout = get_layout(doc)
            runs = self._runs(layout, gold)
            kept = numbered_runs(gold, layout.locate)
            left_out += [gold._place_of(unit) for unit in gold.units if unit.id not in kept]
            roles.update(map(self._role, runs))
            across |= any(Gap.PARAGRAPH in layout.gaps[run.start + 1 : run.end] for run in runs)
        if left_out:
            more = " and more, which argmine check lists" if len(left_out) > _LISTED else ""
            logger.warning(
                f"{self.name} leaves out {len(left_out)} units that overlap an earlier one or hold "
                f"no word: {'; '.join(left_out[:_LISTED])}{more}"
            )
        ordered = [list(role) for role in sorted(roles, key=repr)]
        self.cfg.update(roles=ordered, across_paragraphs=across)
        self._require_labels()

    def _windows(self, layout: Layout) -> list[tuple[int, int]]:
        return cut(layout.gaps.tolist(), self._max_words)

    def _lengths(self, layouts: Iterable[Layout]) -> list[int]:
        return [end - start for layout in layouts for start, end in self._windows(layout)]

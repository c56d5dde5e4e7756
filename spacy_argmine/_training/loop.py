"""The training loop, for any kind of batch. Its steps and stopping rules are spaCy's."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from thinc.api import Optimizer

Batch = TypeVar("Batch")


class Evaluation(NamedTuple):
    epoch: int
    step: int
    score: float
    scores: dict[str, Any]


@dataclass
class Progress:
    #: The number of the next step.
    step: int = 0
    #: The score and the step of each evaluation so far.
    results: list[tuple[float, int]] = field(default_factory=list)

    @property
    def best(self) -> tuple[float, int]:
        """The earliest among equals."""
        return max(self.results, key=itemgetter(0))

    def is_over(self, max_steps: int, patience: int) -> bool:
        """A limit of 0 is none."""
        if 0 < max_steps < self.step:
            return True
        return bool(self.results) and 0 < patience < self.step - self.best[1]


def run_steps(
    batches: Iterable[tuple[int, Batch]],
    learn: Callable[[int, Batch], None],
    optimizer: Optimizer,
    evaluate: Callable[[], tuple[float, dict[str, Any]]],
    progress: Progress,
    *,
    eval_frequency: int | None = None,
    max_steps: int = 0,
    patience: int = 0,
) -> Iterator[Evaluation | None]:
    """Learn from each epoch's batches, and yield each evaluation, or None for a step without one.

    Without an `eval_frequency`, each epoch is evaluated at its end.
    """

    def evaluated(epoch: int) -> Evaluation:
        score, scores = evaluate()
        progress.results.append((score, progress.step - 1))
        return Evaluation(epoch, progress.step - 1, score, scores)

    for epoch, own in groupby(batches, itemgetter(0)):
        for _, batch in own:
            if progress.is_over(max_steps, patience):
                return
            is_due = eval_frequency is not None and progress.step % eval_frequency == 0
            learn(epoch, batch)
            optimizer.step_schedules()
            progress.step += 1
            yield evaluated(epoch) if is_due else None
        if eval_frequency is None:
            yield evaluated(epoch)

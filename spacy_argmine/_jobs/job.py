"""Where a task runs, and how its results come back in order."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy.language import Language

from .._errors import ArgmineError
from .._progress import progress
from . import journal
from .cluster import run_on_ray
from .local import run_locally
from .shards import Outcome, Shard, Task, sharded


@dataclass(frozen=True)
class Job:
    gpu_id: int = -1
    processes: int | None = None
    ray: str | None = None
    #: The file that the results are for. Finished shards are kept beside it until the job ends.
    output: Path | None = None

    def __post_init__(self) -> None:
        if self.ray and self.gpu_id >= 0:
            raise ArgmineError("Ray gives its actors the cluster's GPUs: drop `gpu_id`")

    @contextmanager
    def results(self, task: Task, items: Iterable[tuple[str, Any]]) -> Iterator[Iterator[Any]]:
        """In the order of `items`, with an error for each that the task fails on."""
        if isinstance(task.model, Language) and (self.ray or (self.processes or 1) > 1):
            raise ArgmineError("other processes load the model themselves: give its name or folder")
        with ExitStack() as stack:
            shards = sharded(task, progress(items, "Working"))
            outcomes = stack.enter_context(closing(self._run(task, shards, stack)))
            yield chain.from_iterable(map(_flat, outcomes))

    def _run(self, task: Task, shards: Iterator[Shard], stack: ExitStack) -> Any:
        first = list(islice(shards, 2 if self.output else 1))
        shards = chain(first, shards)
        runner: journal.Runner
        if self.ray:
            runner = partial(run_on_ray, address=self.ray, actors=self.processes)
        else:
            runner = partial(run_locally, processes=self.processes or 1, gpu_id=self.gpu_id)
        is_device = self.output and (self.output.is_char_device() or self.output.is_fifo())
        if self.output and len(first) > 1 and not is_device:
            folder = stack.enter_context(journal.beside(self.output))
        elif self.ray:  # its outcomes come in any order
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="argmine-")))
        else:
            return (outcome for _, outcome in runner(task, (("", shard) for shard in shards)))
        return journal.run(task, shards, runner, folder)


def _flat(outcome: Outcome) -> list[Any]:
    return [*map(ArgmineError, outcome.errors), *outcome.results]

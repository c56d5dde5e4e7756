"""Where a task runs, and how its results come back in order."""

import pickle
import tempfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy.language import Language

from .._errors import ArgmineError
from .._io.locks import is_stream
from .._io.output import naming_failures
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
    ray_device: str | None = None

    def __post_init__(self) -> None:
        if self.ray and self.gpu_id >= 0:
            raise ArgmineError("Ray gives its actors the cluster's GPUs: drop `gpu_id`")
        if self.ray_device not in (None, "cpu", "gpu"):
            raise ArgmineError(f"`ray_device` cannot be {self.ray_device!r}: choose cpu or gpu")
        if self.ray_device and not self.ray:
            raise ArgmineError("`ray_device` needs `ray`")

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
            runner = partial(
                run_on_ray, address=self.ray, actors=self.processes, device=self.ray_device
            )
        else:
            runner = partial(run_locally, processes=self.processes or 1, gpu_id=self.gpu_id)
        if self.output and not is_stream(self.output):
            folder = stack.enter_context(journal.beside(self.output))
            if len(first) > 1:
                return journal.run(task, shards, runner, folder)
        outcomes = runner(task, ((str(number), shard) for number, shard in enumerate(shards)))
        return _in_order(outcomes) if self.ray else (outcome for _, outcome in outcomes)


def _in_order(outcomes: Iterable[tuple[str, Outcome]]) -> Generator[Outcome, None, None]:
    """By their numbers. They wait in a file without a name, which no killed run leaves behind."""
    with naming_failures(tempfile.gettempdir()), tempfile.TemporaryFile() as spool:
        offsets = {}
        for number, outcome in outcomes:
            offsets[int(number)] = spool.tell()
            pickle.dump(outcome, spool)
        for _, offset in sorted(offsets.items()):
            spool.seek(offset)
            yield pickle.load(spool)


def _flat(outcome: Outcome) -> list[Any]:
    return [*map(ArgmineError, outcome.errors), *outcome.results]

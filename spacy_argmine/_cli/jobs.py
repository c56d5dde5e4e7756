"""How `mine`, `feedback` and `classify` run a task over their input."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import typer

from .._errors import ArgmineError
from .._jobs import journal
from .._jobs.cluster import run_on_ray
from .._jobs.local import run_locally
from .._jobs.tasks import Outcome, Record, Task, sharded
from .._views.terminal import printable
from . import common

Processes = Annotated[
    int | None,
    typer.Option(
        "--processes",
        "-p",
        min=1,
        help="Copies of the model to run. Default: 1, or on Ray one for each GPU or else CPU.",
    ),
]
Ray = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on Ray Data: local, auto or a cluster's address."),
]
ErrorLog = Annotated[
    Path | None,
    typer.Option("--errors", metavar="FILE", help="Also list what was skipped here, a line each."),
]


@dataclass(frozen=True)
class Job:
    output: Path | None
    gpu_id: int
    processes: int | None = None
    ray: str | None = None
    error_log: Path | None = None

    def check(self, inputs: list[str]) -> None:
        common.check_output(self.output, inputs)
        common.check_output(self.error_log, inputs)
        if self.output and self.error_log and self.output.resolve() == self.error_log.resolve():
            raise ArgmineError(f"{self.output}: cannot hold both the results and the errors")
        if self.ray and self.gpu_id >= 0:
            raise ArgmineError("Ray gives its actors the cluster's GPUs: drop --gpu-id")

    @contextmanager
    def results(
        self, task: Task, items: Iterable[tuple[str, Record] | ArgmineError]
    ) -> Iterator[Iterator[Record]]:
        """In the order of `items`. If any is skipped, the command ends with status 1."""
        errors: list[ArgmineError] = []

        def records(outcomes: Iterable[Outcome]) -> Iterator[Record]:
            for outcome in outcomes:
                for message in outcome.errors:
                    common.report(ArgmineError(message), errors)
                yield from outcome.records

        with ExitStack() as stack:
            if self.error_log:
                lines = (f"{' '.join(printable(str(e)).splitlines())}\n" for e in errors)
                stack.callback(common.write_text, lines, self.error_log)
            usable = common.progress(common.usable(items, errors), "Working")
            outcomes = stack.enter_context(closing(self._run(task, sharded(usable), stack)))
            yield records(outcomes)
        if errors:
            raise typer.Exit(1)

    def _run(self, task: Task, shards: Iterator[Any], stack: ExitStack) -> Any:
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

"""How `mine`, `feedback` and `classify` run a task over their input."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._io.guard import check_output
from .._io.texts import texts_at
from .._views.terminal import printable
from . import common

if TYPE_CHECKING:
    from .._jobs.shards import Task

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
class Settings:
    output: Path | None
    gpu_id: int
    processes: int | None = None
    ray: str | None = None
    error_log: Path | None = None

    @contextmanager
    def results(self, task: "Task", paths: list[str], items: Iterable[Any]) -> Iterator[Any]:
        """`items` are read from `paths`. If any is skipped, the command ends with status 1."""
        from .._jobs.job import Job

        check_output(self.output, paths)
        check_output(self.error_log, paths)
        if self.output and self.error_log and self.output.resolve() == self.error_log.resolve():
            raise ArgmineError(f"{self.output}: cannot hold both the results and the errors")
        job = Job(self.gpu_id, self.processes, self.ray, self.output)
        errors: list[ArgmineError] = []
        with ExitStack() as stack:
            if self.error_log:
                lines = (f"{' '.join(printable(str(e)).splitlines())}\n" for e in errors)
                stack.callback(common.write_text, lines, self.error_log)
            results = stack.enter_context(job.results(task, common.usable(items, errors)))
            yield common.reported(results, errors)
        if errors:
            raise typer.Exit(1)

    def graphs(
        self, paths: list[str], model: str, topic: str | None = None, min_score: float = 0.0
    ) -> AbstractContextManager[Iterator[ArgumentGraph]]:
        from .._tasks.mining import Mining

        texts = (item for path in paths for item in texts_at(path))
        items = (item if isinstance(item, ArgmineError) else (item.path, item) for item in texts)
        return self.results(Mining(model, topic, min_score), paths, items)

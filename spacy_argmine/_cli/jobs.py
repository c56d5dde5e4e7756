"""How `mine`, `feedback`, `rank` and `classify` read their input, and run a task over it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .._errors import ArgmineError, attempt
from .._graph.graph import ArgumentGraph
from .._io.guard import guarded, outputs_among
from .._io.texts import ReadOptions, texts_at
from .._views.terminal import printable
from . import common

if TYPE_CHECKING:
    from .._jobs.shards import Task


class Device(StrEnum):
    cpu = "cpu"
    gpu = "gpu"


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
RayDevice = Annotated[
    Device | None,
    typer.Option(help="What Ray's actors run on. Default: the GPUs if there are any, else CPUs."),
]
ErrorLog = Annotated[
    Path | None,
    typer.Option("--errors", metavar="FILE", help="Also list what was skipped here, a line each."),
]


@dataclass(frozen=True)
class Settings:
    paths: list[str]
    options: ReadOptions
    output: Path | None
    gpu_id: int
    processes: int | None = None
    ray: str | None = None
    ray_device: Device | None = None
    error_log: Path | None = None
    type_system: Path | None = None

    @contextmanager
    def reading(self, model: Any, read: Callable[..., Iterable[Any]]) -> Iterator[Iterator[Any]]:
        """What `read` finds at the paths, for a block that may write the outputs."""
        from .._loading import locate

        outputs = self.output, self.error_log
        with guarded(outputs, [*self.paths, attempt(locate, model), self.type_system]):
            exclude = outputs_among(self.paths, outputs)
            yield iter(read(self.paths, self.options, exclude=exclude))

    @contextmanager
    def results(self, task: "Task", read: Callable[..., Iterable[Any]]) -> Iterator[Any]:
        """If any item is skipped, the command ends with status 1."""
        from .._jobs.job import Job

        job = Job(self.gpu_id, self.processes, self.ray, self.output, self.ray_device)
        errors: list[ArgmineError] = []
        with self.reading(task.model, read) as items, ExitStack() as stack:
            if self.error_log:
                lines = (f"{' '.join(printable(str(e)).splitlines())}\n" for e in errors)
                stack.callback(common.write_text, lines, self.error_log)
            results = stack.enter_context(job.results(task, common.usable(items, errors)))
            yield common.reported(results, errors)
        if errors:
            raise typer.Exit(1)

    def graphs(
        self, model: str, topic: str | None = None, min_score: float = 0.0
    ) -> AbstractContextManager[Iterator[ArgumentGraph]]:
        from .._tasks.mining import Mining

        return self.results(Mining(model, topic, min_score), _placed_texts)


def _placed_texts(paths: list[str], options: ReadOptions, exclude: set[Path]) -> Iterator[Any]:
    for item in texts_at(paths, options, exclude=exclude):
        yield item if isinstance(item, ArgmineError) else (item.path, item)

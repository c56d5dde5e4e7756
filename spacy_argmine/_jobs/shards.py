"""The shards that a job's input is cut into, and the worker that does a task to one."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple, Protocol

from spacy.language import Language

from .._errors import ArgmineError
from .._loading import Model, load_checked

#: A task's items, each behind its place for messages.
Shard = list[tuple[str, Any]]
_SHARD_RECORDS, _SHARD_CHARACTERS = 512, 50_000
#: spaCy keeps every word it meets, which makes it fast. Past this many, new ones are forgotten.
_KEPT_STRINGS = 50_000


class Outcome(NamedTuple):
    results: list[Any]
    errors: list[str]


class Task(Hashable, Protocol):
    """Its `repr` holds every setting that its results depend on. Its items can be put in JSON."""

    @property
    def model(self) -> Model: ...

    @property
    def sample(self) -> Any:
        """An item that any working pipeline can take."""

    def length(self, item: Any) -> int:
        """In characters."""

    def run(self, nlp: Language, items: Sequence[Any]) -> list[Any]: ...

    def dump(self, result: Any) -> Any:
        """As plain data, for the journal."""

    def restore(self, data: Any) -> Any: ...


class Worker:
    def __init__(self, task: Task, gpu_id: int = -1) -> None:
        self._task, self._nlp = task, load_checked(task.model, gpu_id)
        # A fault that every record would meet ends the job here, and is blamed on none of them.
        self._run([task.sample])

    def _run(self, items: Sequence[Any]) -> list[Any]:
        is_full = len(self._nlp.vocab.strings) > _KEPT_STRINGS
        with self._nlp.memory_zone() if is_full else nullcontext():
            return self._task.run(self._nlp, items)

    def __call__(self, shard: Shard) -> Outcome:
        try:
            return Outcome(self._run([item for _, item in shard]), [])
        except Exception as error:  # whatever one text does to a pipeline, the others go on
            if len(shard) == 1:
                cause = error if isinstance(error, ArgmineError) else repr(error)
                return Outcome([], [f"{shard[0][0]}: {cause}"])
        return joined([self(shard[: len(shard) // 2]), self(shard[len(shard) // 2 :])])


def joined(outcomes: Iterable[Outcome]) -> Outcome:
    whole = Outcome([], [])
    for results, errors in outcomes:
        whole.results.extend(results)
        whole.errors.extend(errors)
    return whole


def fatal(where: str) -> Outcome:
    """That of an item whose worker died twice: in its shard, and then with that item alone."""
    return Outcome([], [f"{where}: its worker process died twice, perhaps for lack of memory"])


def sharded(task: Task, items: Iterable[tuple[str, Any]]) -> Iterator[Shard]:
    """The cuts depend on the input alone, so every way of running forms the same batches."""
    shard: Shard = []
    characters = 0
    for item in items:
        shard.append(item)
        characters += task.length(item[1])
        if len(shard) == _SHARD_RECORDS or characters >= _SHARD_CHARACTERS:
            yield shard
            shard, characters = [], 0
    if shard:
        yield shard

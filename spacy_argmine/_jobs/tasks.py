"""What a job does to each record, and the worker that does it to a shard of them."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from spacy.language import Language

from .._errors import ArgmineError
from .._formats.sources import Source
from .._inference import mine_texts
from .._loading import load_checked
from .._topics import classifying

Record = dict[str, Any]
#: Records, each behind its place for messages.
Shard = list[tuple[str, Record]]
_SHARD_RECORDS, _SHARD_CHARACTERS = 512, 50_000
#: spaCy keeps every word it meets, which makes it fast. Past this many, new ones are forgotten.
_KEPT_STRINGS = 50_000
_SAMPLE = {"id": "", "topic": "A topic", "text": "A text."}


class Outcome(NamedTuple):
    records: list[Record]
    errors: list[str]


class Task(Hashable, Protocol):
    """Its `repr` holds every setting that its results depend on."""

    @property
    def model(self) -> str: ...

    def run(self, nlp: Language, records: Sequence[Record]) -> list[Record]: ...


@dataclass(frozen=True)
class Mining:
    model: str
    topic: str | None = None

    def run(self, nlp: Language, records: Sequence[Record]) -> list[Record]:
        needs = (need for pipe in nlp.pipe_names for need in nlp.get_pipe_meta(pipe).requires)
        if not self.topic and "doc._.topic" in needs:
            raise ArgmineError(
                f"{self.model}: needs a topic; give one with --topic to argmine mine"
            )
        sources = (Source(record["id"], record["text"]) for record in records)
        return [graph.to_dict() for graph in mine_texts(nlp, sources, self.topic)]


@dataclass(frozen=True)
class Classifying:
    model: str

    def run(self, nlp: Language, records: Sequence[Record]) -> list[Record]:
        return list(classifying.classify(records, model=nlp))


class Worker:
    def __init__(self, task: Task) -> None:
        self._task, self._nlp = task, load_checked(task.model)
        # A fault that every record would meet ends the job here, and is blamed on none of them.
        self._run([_SAMPLE])

    def _run(self, records: Sequence[Record]) -> list[Record]:
        is_full = len(self._nlp.vocab.strings) > _KEPT_STRINGS
        with self._nlp.memory_zone() if is_full else nullcontext():
            return self._task.run(self._nlp, records)

    def __call__(self, shard: Shard) -> Outcome:
        try:
            return Outcome(self._run([record for _, record in shard]), [])
        except Exception as error:  # whatever one text does to a pipeline, the others go on
            if len(shard) == 1:
                cause = error if isinstance(error, ArgmineError) else repr(error)
                return Outcome([], [f"{shard[0][0]}: {cause}"])
        first, second = self(shard[: len(shard) // 2]), self(shard[len(shard) // 2 :])
        return Outcome(first.records + second.records, first.errors + second.errors)


def sharded(items: Iterable[tuple[str, Record]]) -> Iterator[Shard]:
    """The cuts depend on the input alone, so every way of running forms the same batches."""
    shard: Shard = []
    characters = 0
    for item in items:
        shard.append(item)
        characters += len(item[1]["text"])
        if len(shard) == _SHARD_RECORDS or characters >= _SHARD_CHARACTERS:
            yield shard
            shard, characters = [], 0
    if shard:
        yield shard

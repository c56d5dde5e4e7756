"""A thread that owns one copy of a model, and gives it the items of many requests in batches."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, Protocol

from spacy.language import Language

from .._errors import ArgmineError
from .._jobs.shards import Worker
from .notices import collecting
from .refusals import Refusal

#: A batch is closed at either, so that a request that comes meanwhile does not wait long.
_BATCH_ITEMS, _BATCH_CHARACTERS = 256, 40_000


class Task(Protocol):
    """Items of equal tasks may share a batch."""

    def length(self, item: Any) -> int:
        """In characters."""

    def run(self, nlp: Language, items: Sequence[Any]) -> list[Any]: ...


@dataclass(eq=False)
class Order:
    """One item of a request."""

    task: Task
    item: Any
    #: The field of the request that holds it.
    place: str = ""
    #: Those of its whole batch, which may be about others' texts.
    notices: list[str] = field(default_factory=list)
    future: Future[Any] = field(default_factory=Future)

    @property
    def length(self) -> int:
        return self.task.length(self.item)


@dataclass(frozen=True)
class _Orders:
    """Lets one `Worker` do any task, and keeps each result with its order."""

    model: Language
    sample: Order

    def length(self, item: Order) -> int:
        return item.length

    def run(self, nlp: Language, items: Sequence[Order]) -> list[tuple[Order, Any]]:
        results = items[0].task.run(nlp, [order.item for order in items])
        return list(zip(items, results, strict=True))

    def dump(self, result: Any) -> Any:
        return result

    def restore(self, data: Any) -> Any:
        return data


class Lane:
    """No request waits for a batch to fill: a batch is whatever came during the one before."""

    def __init__(
        self, load: Callable[[], Language], sample_for: Callable[[Language], Order]
    ) -> None:
        self._load, self._sample_for = load, sample_for
        self._nlp: Language | None = None
        self._worker: Worker | None = None
        self._thread = ThreadPoolExecutor(1, "argmine")
        #: The orders that each request has left, in the order of the requests' turns.
        self._waiting: deque[deque[Order]] = deque()
        self._lock = Lock()
        #: Called with the number of items in each batch.
        self.on_batch: Callable[[int], None] = lambda size: None

    def load(self) -> Language:
        """Load the model now, and not for the first request. A GPU is chosen for each thread."""
        return self._thread.submit(self._loaded).result()

    def warm_up(self) -> None:
        self._thread.submit(self._ready).result()

    def submit(self, orders: Sequence[Order]) -> None:
        """Each order's future gets its result or a `Refusal`. Cancel it to withdraw the order."""
        if orders:
            with self._lock:
                self._waiting.append(deque(orders))
            self._thread.submit(self._drain)

    def _loaded(self) -> Language:
        if self._nlp is None:
            self._nlp = self._load()
        return self._nlp

    def _ready(self) -> Worker:
        if self._worker is None:
            nlp = self._loaded()
            self._worker = Worker(_Orders(nlp, self._sample_for(nlp)))
        return self._worker

    def _drain(self) -> None:
        while batch := self._next_batch():
            self.on_batch(len(batch))
            try:
                self._run(batch)
            except Exception as error:  # the model cannot start, and is tried again next time
                cause = str(error) if isinstance(error, ArgmineError) else repr(error)
                for order in batch:
                    if not order.future.done():
                        order.future.set_exception(Refusal(503, cause, "model"))

    def _next_batch(self) -> list[Order]:
        """One item of each request in turn, so that one with many delays no other for long."""
        batch: list[Order] = []
        characters = 0
        with self._lock:
            passed = []
            while self._waiting and len(batch) < _BATCH_ITEMS and characters < _BATCH_CHARACTERS:
                orders = self._waiting.popleft()
                if batch and orders[0].task != batch[0].task:
                    passed.append(orders)
                    continue
                order = orders.popleft()
                if orders:
                    self._waiting.append(orders)
                if order.future.set_running_or_notify_cancel():
                    batch.append(order)
                    characters += order.length
            self._waiting.extendleft(reversed(passed))
        return batch

    def _run(self, batch: list[Order]) -> None:
        worker = self._ready()
        notices: list[str] = []
        with collecting(notices):
            outcome = worker([(order.place, order) for order in batch])
        results, errors = dict(outcome.results), iter(outcome.errors)
        for order in batch:
            order.notices = notices
            if order in results:
                order.future.set_result(results[order])
            else:
                cause = next(errors).removeprefix(f"{order.place}: ")
                order.future.set_exception(Refusal(422, cause, order.place))

"""What the routes of one app share."""

from collections.abc import Iterator, Sized
from contextlib import contextmanager
from secrets import compare_digest

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from .models import Models
from .refusals import Refusal
from .settings import Limits

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)
_SIZES = tuple(2**power for power in range(9))


class Service:
    def __init__(self, models: Models, limits: Limits, api_key: str | None) -> None:
        self.models, self.limits, self._api_key = models, limits, api_key
        self._accepted = 0
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "argmine_requests", "Answered requests.", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "argmine_request_seconds", "Their time.", ["route"], buckets=_SECONDS, registry=registry
        )
        queue = Gauge("argmine_queue", "Requests in progress.", registry=registry)
        queue.set_function(lambda: self._accepted)
        sizes = Histogram(
            "argmine_batch_size", "Items in a batch.", ["model"], buckets=_SIZES, registry=registry
        )
        for model in models:
            for lane in model.lanes:
                lane.on_batch = sizes.labels(model.name).observe

    def check_key(self, authorization: str) -> None:
        scheme, _, key = authorization.partition(" ")
        if self._api_key is not None and not (
            scheme.lower() == "bearer"
            and compare_digest(key.strip().encode("latin-1"), self._api_key.encode())
        ):
            raise Refusal(401, "send this server's key, as Bearer KEY", "Authorization")

    def check_count(self, documents: Sized, field: str = "documents") -> None:
        if len(documents) > (most := self.limits.max_documents):
            raise Refusal(413, f"more than the limit of {most:,} documents in a request", field)

    @contextmanager
    def accepting(self) -> Iterator[None]:
        """Hold a place in the queue. Only the event loop does so, which needs no lock."""
        if self._accepted >= self.limits.max_queue:
            raise Refusal(429, f"the server is busy with {self._accepted} requests; try again")
        self._accepted += 1
        try:
            yield
        finally:
            self._accepted -= 1

    def count(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

"""Working through shards on Ray Data, in any order.

Only this machine reads the input and writes the output, so the cluster needs no shared storage.
"""

import logging
import os
import pickle
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Any
from unittest.mock import patch

import spacy

from .._errors import ArgmineError
from .shards import Outcome, Shard, Task, Worker

logger = logging.getLogger("spacy_argmine")

LOCAL = "local"
#: Of one shard whose actor dies. By default, Ray would try for ever.
_TRIES = 3


class _Actor:
    def __init__(self, task: Task, has_gpu: bool) -> None:
        if has_gpu and not spacy.prefer_gpu():
            logger.warning("an actor cannot use its GPU without CuPy, so it runs on the CPU")
        self._worker, self._failure = None, ""
        try:
            self._worker = Worker(task)
        except ArgmineError as error:  # Ray would bury it under tracebacks
            self._failure = str(error)

    def __call__(self, row: Mapping[str, Any]) -> dict[str, Any]:
        name, shard = pickle.loads(row["shard"])
        outcome = self._worker and self._worker(shard)
        return {"name": name, "outcome": pickle.dumps(outcome), "failure": self._failure}


def run_on_ray(
    task: Task, shards: Iterable[tuple[str, Shard]], *, address: str, actors: int | None
) -> Iterator[tuple[str, Outcome]]:
    """Each shard's outcome, under the name that the shard came with."""
    ray = _import_ray(address)
    shards = iter(shards)
    if (first := next(shards, None)) is None:
        return
    with _connected(ray, address):
        ray.data.DataContext.get_current().enable_progress_bars = False
        # Ray's object store spills to disk what does not fit in memory.
        blocks = [ray.put(_block(item)) for item in chain([first], shards)]
        placement = _placement(ray, task, actors, len(blocks))
        rows = ray.data.from_arrow_refs(blocks).map(_Actor, **placement)
        for batch in rows.iter_batches(batch_size=None, batch_format="pyarrow"):
            for row in batch.to_pylist():
                if row["failure"]:
                    raise ArgmineError(row["failure"])
                yield row["name"], pickle.loads(row["outcome"])


def _block(item: tuple[str, Shard]) -> Any:
    """One row of bytes, as items need not fit one table."""
    import pyarrow

    return pyarrow.table({"shard": [pickle.dumps(item)]})


def _placement(ray: Any, task: Task, actors: int | None, shards: int) -> dict[str, Any]:
    """An actor for each GPU if the cluster has any, and else for each CPU."""
    resources = ray.cluster_resources()
    has_gpu = resources.get("GPU", 0) >= 1
    kind = "GPU" if has_gpu else "CPU"
    if (room := int(resources.get(kind, 0))) < (actors or 1):
        raise ArgmineError(
            f"the Ray cluster has {room} {kind}(s): too few for {actors or 1} actors"
        )
    return {
        "fn_constructor_args": (task, has_gpu),
        "compute": ray.data.ActorPoolStrategy(size=min(actors or room, shards)),
        "num_gpus": int(has_gpu),
        "num_cpus": int(not has_gpu),
        "max_task_retries": _TRIES - 1,
    }


def _import_ray(address: str) -> Any:
    if address == LOCAL:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        # Despite its name, this keeps a cluster on the loopback address on every system.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    try:
        import ray.data
    except ImportError:
        raise ArgmineError("`ray` needs an extra: pip install 'spacy-argmine[ray]'") from None
    return ray


@contextmanager
def _connected(ray: Any, address: str) -> Iterator[None]:
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    try:
        # A new cluster's API server asks cloud metadata addresses where it runs, even with usage
        # statistics and the dashboard off. Ray Data does without it.
        with patch.object(ray._private.node.Node, "start_api_server"):
            ray.init(address, logging_level=logging.ERROR)
    except (ConnectionError, ValueError) as error:
        raise ArgmineError(f"`ray` {address}: {str(error).splitlines()[0]}") from None
    try:
        yield
    except ray.exceptions.RayActorError:
        raise ArgmineError(f"an actor died {_TRIES} times, perhaps for lack of memory") from None
    except ray.exceptions.RayError as error:
        raise ArgmineError(f"the job failed on Ray: {str(error).splitlines()[-1]}") from None
    finally:
        ray.shutdown()

"""Working through shards on Ray Data, in any order.

Only this machine reads the input and writes the output, so the cluster needs no shared storage.
"""

import logging
import os
import pickle
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from itertools import chain
from typing import Any
from unittest.mock import patch

import spacy

from .._errors import ArgmineError
from .shards import Outcome, Shard, Task, Worker, fatal, joined

logger = logging.getLogger("spacy_argmine")

LOCAL = "local"
#: How Ray names an Apple chip among a cluster's resources. The models need CUDA for a GPU.
_APPLE = re.compile(r"accelerator_type:(M\d(?:-\w+)?|Apple-Silicon)")


class _Actor:
    """Ray Data gives a dead actor's shard to a new one, for ever. So the tries are counted."""

    def __init__(self, task: Task, has_gpu: bool, tries: Any) -> None:
        self._tries = tries
        if has_gpu and not spacy.prefer_gpu():
            logger.warning("an actor cannot use its GPU without CuPy, so it runs on the CPU")
        self._worker, self._failure = None, ""
        try:
            self._worker = Worker(task)
        except ArgmineError as error:  # Ray would bury it under tracebacks
            self._failure = str(error)

    def __call__(self, row: Mapping[str, Any]) -> dict[str, Any]:
        name, shard = pickle.loads(row["shard"])
        outcome = self._worker and self._run(self._worker, name, shard)
        return {"name": name, "outcome": pickle.dumps(outcome), "failure": self._failure}

    def _run(self, worker: Worker, name: str, shard: Shard) -> Outcome:
        if not (deaths := self._ask("begin", name)):
            return worker(shard)
        if deaths > len(shard) + 1:  # more than its items can account for
            return joined(fatal(where) for where, _ in shard)
        outcomes = []
        for number, item in enumerate(shard):
            if self._ask("begin", (name, number)):
                outcomes.append(fatal(item[0]))
            else:
                outcomes.append(worker([item]))
                self._ask("end", (name, number))
        return joined(outcomes)

    def _ask(self, method: str, key: Any) -> Any:
        import ray

        return ray.get(getattr(self._tries, method).remote(key))


def _start_counter(ray: Any) -> Any:
    """An actor that outlives the others, on this machine if it can."""

    class Tries:  # Ray sends a local class whole, so that its process need not import spaCy
        def __init__(self) -> None:
            self._open: Counter[Any] = Counter()

        def begin(self, key: Any) -> int:
            """How often it was begun before, and not ended."""
            self._open[key] += 1
            return self._open[key] - 1

        def end(self, key: Any) -> None:
            del self._open[key]

    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=True)
    return ray.remote(num_cpus=0, scheduling_strategy=here)(Tries).remote()


def run_on_ray(
    task: Task,
    shards: Iterable[tuple[str, Shard]],
    *,
    address: str,
    actors: int | None,
    device: str | None = None,
) -> Iterator[tuple[str, Outcome]]:
    """Each shard's outcome, under the name that the shard came with.

    Take them all before printing any.
    """
    ray = _import_ray(address)
    shards = iter(shards)
    if (first := next(shards, None)) is None:
        return
    # Ray reports an actor's death on standard output, where the results go afterwards.
    with redirect_stdout(sys.stderr), _connected(ray, address):
        ray.data.DataContext.get_current().enable_progress_bars = False
        # Ray's object store spills to disk what does not fit in memory.
        blocks = [ray.put(_block(item)) for item in chain([first], shards)]
        placement = _placement(ray, actors, len(blocks), device)
        arguments = task, placement["num_gpus"] > 0, _start_counter(ray)
        dataset = ray.data.from_arrow_refs(blocks)
        rows = dataset.map(_Actor, fn_constructor_args=arguments, **placement)
        for batch in rows.iter_batches(batch_size=None, batch_format="pyarrow"):
            for row in batch.to_pylist():
                if row["failure"]:
                    raise ArgmineError(row["failure"])
                yield row["name"], pickle.loads(row["outcome"])


def _block(item: tuple[str, Shard]) -> Any:
    """One row of bytes, as items need not fit one table."""
    import pyarrow

    return pyarrow.table({"shard": [pickle.dumps(item)]})


def _placement(
    ray: Any, actors: int | None, shards: int, device: str | None = None
) -> dict[str, Any]:
    """By default, an actor for each GPU that is not Apple's, or else for each CPU."""
    resources = ray.cluster_resources()
    # Each Apple machine counts once under its chip's name, and has one GPU.
    apple = {match[1]: n for name, n in resources.items() if (match := _APPLE.fullmatch(name))}
    gpus = max(int(resources.get("GPU", 0) - sum(apple.values())), 0)
    has_gpu = device == "gpu" if device else gpus > 0
    kind, room = ("GPU", gpus) if has_gpu else ("CPU", int(resources.get("CPU", 0)))
    if room < (actors or 1):
        advice = "; set `ray_device` to cpu for its CPUs" if has_gpu else ""
        cause = f"has {room} usable {kind}(s): too few for {actors or 1} actor(s)"
        raise ArgmineError(f"the Ray cluster {cause}{advice}")
    placement = {
        "compute": ray.data.ActorPoolStrategy(size=min(actors or room, shards)),
        "num_gpus": int(has_gpu),
        "num_cpus": int(not has_gpu),
    }
    if has_gpu and apple:
        placement["label_selector"] = {"ray.io/accelerator-type": f"!in({','.join(apple)})"}
    return placement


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
        # statistics and the dashboard off. No setting stops that, and Ray Data does without it.
        with patch.object(ray._private.node.Node, "start_api_server"):
            ray.init(address, logging_level=logging.ERROR)
    except (ConnectionError, ValueError) as error:
        raise ArgmineError(f"`ray` {address}: {str(error).splitlines()[0]}") from None
    try:
        yield
    except ray.exceptions.RayActorError:
        raise ArgmineError("an actor could not be started, perhaps for lack of memory") from None
    except ray.exceptions.RayError as error:
        raise ArgmineError(f"the job failed on Ray: {str(error).splitlines()[-1]}") from None
    finally:
        ray.shutdown()

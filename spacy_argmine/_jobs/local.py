"""Working through shards on this machine, in order."""

import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from multiprocessing import get_context, parent_process
from typing import Any

import torch

from .._errors import ArgmineError
from .shards import Outcome, Shard, Task, Worker


def run_locally(
    task: Task, shards: Iterable[tuple[str, Shard]], *, processes: int, gpu_id: int
) -> Iterator[tuple[str, Outcome]]:
    """Each shard's outcome, under the name that the shard came with."""
    if processes == 1:
        worker = Worker(task, gpu_id)
        yield from ((name, worker(shard)) for name, shard in shards)
        return
    threads = max(torch.get_num_threads() // processes, 1)
    # Neither CUDA nor OpenMP survives a fork.
    pool = ProcessPoolExecutor(processes, get_context("spawn"), _start, (threads,))
    waiting: deque[Future[tuple[str, Outcome]]] = deque()
    try:
        for name, shard in shards:
            waiting.append(pool.submit(_work, task, gpu_id, name, shard))
            if len(waiting) > 2 * processes:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
    except BrokenProcessPool:
        raise ArgmineError("a worker process died, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(threads: int) -> None:
    torch.set_num_threads(threads)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends the pool
    threading.Thread(target=_end_with, args=[parent_process()], daemon=True).start()


def _end_with(parent: Any) -> None:
    """The workers of a parent that is killed would otherwise wait for ever."""
    parent.join()
    os._exit(1)


@cache
def _worker(task: Task, gpu_id: int) -> Worker:
    return Worker(task, gpu_id)


def _work(task: Task, gpu_id: int, name: str, shard: Shard) -> tuple[str, Outcome]:
    return name, _worker(task, gpu_id)(shard)

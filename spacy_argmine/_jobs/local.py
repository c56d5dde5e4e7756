"""Working through shards on this machine, in order."""

import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from multiprocessing import get_context, parent_process
from queue import SimpleQueue
from typing import Any

import torch

from .._errors import ArgmineError
from .shards import Outcome, Shard, Task, Worker, fatal, joined


def run_locally(
    task: Task, shards: Iterable[tuple[str, Shard]], *, processes: int, gpu_id: int
) -> Iterator[tuple[str, Outcome]]:
    """Each shard's outcome, under the name that the shard came with."""
    if processes == 1:
        worker = Worker(task, gpu_id)
        yield from ((name, worker(shard)) for name, shard in shards)
        return
    threads = max(torch.get_num_threads() // processes, 1)
    children = [_Child(task, gpu_id, threads) for _ in range(processes)]
    idle: SimpleQueue[_Child] = SimpleQueue()
    for child in children:
        idle.put(child)

    def work(name: str, shard: Shard) -> tuple[str, Outcome]:
        child = idle.get()
        try:
            return name, child.run(shard)
        finally:
            idle.put(child)

    pool = ThreadPoolExecutor(processes)
    waiting: deque[Future[tuple[str, Outcome]]] = deque()
    try:
        for name, shard in shards:
            waiting.append(pool.submit(work, name, shard))
            if len(waiting) > 2 * processes:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
    finally:
        pool.shutdown(cancel_futures=True)
        for child in children:
            child.stop()


class _Child:
    """A worker in a pool of its own, so that its death is known to come from its shard."""

    def __init__(self, task: Task, gpu_id: int, threads: int) -> None:
        self._task, self._gpu_id, self._threads = task, gpu_id, threads
        self._pool: ProcessPoolExecutor | None = None

    def run(self, shard: Shard) -> Outcome:
        return self._try(shard) or joined(self._try([item]) or fatal(item[0]) for item in shard)

    def _try(self, shard: Shard) -> Outcome | None:
        """None if the process dies. The next shard then starts a new one."""
        pool = self._pool or self._started()
        try:
            return pool.submit(_work, self._task, self._gpu_id, shard).result()
        except BrokenProcessPool:
            self.stop()
            return None

    def _started(self) -> ProcessPoolExecutor:
        # Neither CUDA nor OpenMP survives a fork.
        self._pool = ProcessPoolExecutor(1, get_context("spawn"), _start, (self._threads,))
        try:
            self._pool.submit(_load, self._task, self._gpu_id).result()
        except BrokenProcessPool:
            self.stop()
            raise ArgmineError(
                "a worker process died as it loaded the model, perhaps for lack of memory"
            ) from None
        return self._pool

    def stop(self) -> None:
        if self._pool is not None:
            self._pool.shutdown()
            self._pool = None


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


def _load(task: Task, gpu_id: int) -> None:
    _worker(task, gpu_id)


def _work(task: Task, gpu_id: int, shard: Shard) -> Outcome:
    return _worker(task, gpu_id)(shard)

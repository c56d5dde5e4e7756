"""`argmine serve` against the same model in process: throughput, latency, and memory over time.

The clients run on this machine too, so their work counts against the server. Needs Linux.
"""

import json
import os
import random
import re
import statistics
import string
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import typer
from spacy.language import Language

import spacy_argmine

#: The memory is read this many times. Bounded caches fill during the first steps.
STEPS, FILLING = 10, 3


class Clients:
    """Threads that each keep a connection, and send one text a request."""

    def __init__(self, port: int, count: int) -> None:
        self._port, self._own, self._threads = port, threading.local(), ThreadPoolExecutor(count)

    def _ask(self, path: str, body: str | None = None) -> str:
        own = self._own
        # The server closes a connection that has been idle for five seconds.
        if time.monotonic() - getattr(own, "used", 0) > 2:
            own.connection = HTTPConnection("127.0.0.1", self._port)
        headers = {"Content-Type": "application/json"}
        own.connection.request("POST" if body else "GET", path, body, headers)
        response = own.connection.getresponse()
        answer, own.used = response.read().decode(), time.monotonic()
        if response.status != 200:
            raise RuntimeError(f"{path}: {response.status} {answer}")
        return str(answer)

    def mine(self, text: str) -> str:
        return self._ask("/v1/mine", json.dumps({"documents": [{"text": text}]}))

    def mine_all(self, texts: Iterable[str]) -> list[str]:
        return list(self._threads.map(self.mine, texts))

    def metric(self, name: str) -> float:
        return sum(map(float, re.findall(rf"^{name}\b\S* (\S+)$", self._ask("/metrics"), re.M)))


@contextmanager
def serving(model: str) -> Iterator[int]:
    """The port of a server in a new process."""
    command = [sys.executable, "-m", "spacy_argmine", "serve", "--port", "0", "--model", model]
    environment = {key: value for key, value in os.environ.items() if key != "ARGMINE_API_KEY"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            said = ""
            for line in server.stderr or ():
                if match := re.search(r"http://127\.0\.0\.1:(\d+)", said := said + line):
                    yield int(match[1])
                    return
            raise RuntimeError(f"the server did not start: {said}")
        finally:
            server.terminate()


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def medians(rounds: Iterable[tuple[float, float]]) -> list[float]:
    """The two ways take turns, so that a busy spell of the machine slows both."""
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def throughput(
    nlp: Language, clients: Clients, texts: Sequence[str], repeats: int
) -> dict[str, Any]:
    def pipe() -> list[Any]:
        return [doc._.arguments for doc in nlp.pipe(texts)]

    graphs, answers = pipe(), clients.mine_all(texts)  # which warms both up
    served = [json.loads(answer)["documents"][0] for answer in answers]
    equal = sum(
        [(u.start, u.end, u.label) for u in graph.units]
        == [(u["start"], u["end"], u["label"]) for u in record["units"]]
        for graph, record in zip(graphs, served, strict=True)
    )
    own, server = medians((seconds(pipe), seconds(clients.mine_all, texts)) for _ in range(repeats))
    batches = clients.metric("argmine_batch_size_count")
    return {
        "documents": len(texts),
        "with_equal_units": equal,
        "mean_batch": round(clients.metric("argmine_batch_size_sum") / batches, 1),
        "pipe_per_second": round(len(texts) / own, 2),
        "server_per_second": round(len(texts) / server, 2),
        "ratio": round(own / server, 3),
    }


def latency(nlp: Language, clients: Clients, text: str, repeats: int) -> dict[str, Any]:
    own, server = medians((seconds(nlp, text), seconds(clients.mine, text)) for _ in range(repeats))
    return {
        "words": len(text.split()),
        "in_process_ms": round(1000 * own, 1),
        "server_ms": round(1000 * server, 1),
        "ratio": round(server / own, 3),
    }


def memory(clients: Clients, requests: int) -> dict[str, Any]:
    rng = random.Random(0)

    def fresh() -> str:
        words = ["".join(rng.choices(string.ascii_lowercase, k=8)) for _ in range(24)]
        return f"We should {' '.join(words[:12])}, because the {' '.join(words[12:])}."

    megabytes = []
    for _ in range(STEPS):
        clients.mine_all([fresh() for _ in range(requests // STEPS)])
        megabytes.append(round(clients.metric("process_resident_memory_bytes") / 1e6, 1))
    growth = round(megabytes[-1] - megabytes[FILLING - 1], 1)
    return {"requests": requests, "megabytes": megabytes, "growth_once_full_megabytes": growth}


def main(
    corpus: Path,
    model: str = "spacy_argmine",
    output: Path | None = None,
    clients: int = 16,
    documents: int = 160,
    repeats: int = 3,
    requests: int = 10_000,
) -> None:
    """CORPUS holds essays, as `read_corpus` takes them. The model is by default the package's."""
    essays = [graph.text for graph in spacy_argmine.read_corpus(corpus)]
    texts = list(islice(cycle(essays), documents))
    typical = sorted(texts, key=len)[len(texts) // 2]
    nlp = spacy_argmine.load(model)
    with serving(model) as port:
        callers = Clients(port, clients)
        results = {
            "model": nlp.meta["name"],
            "cpus": os.cpu_count(),
            "clients": clients,
            "throughput": throughput(nlp, callers, texts, repeats),
            "latency": latency(nlp, callers, typical, 10 * repeats),
            "memory": memory(callers, requests),
        }
    print(report := json.dumps(results, indent=2))
    if output is not None:
        output.write_text(f"{report}\n", encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)

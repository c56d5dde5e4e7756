"""Time the whole pipeline against its bare encoder, and see how it scales with length.

The bare encoder is the forward pass alone, in float32, over the same paragraphs already
tokenised and padded, in length-sorted batches of whichever size is fastest. The pipeline goes
from strings to graphs. Runs alternate, and each time is the median. Needs Linux or macOS.
"""

import json
import os
import platform
import resource
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import torch
import typer
from spacy.language import Language
from tokenizers import Tokenizer

import spacy_argmine
from spacy_argmine._architectures.bridge import get_shim
from spacy_argmine._cli.common import write_json
from spacy_argmine._formats.corpus import read_corpus

BATCH_SIZES = (4, 8, 16, 32)
LONG_TEXT_WORDS = (5_000, 50_000)


def bare_encoder(nlp: Language, texts: Sequence[str], size: int) -> Callable[[], None]:
    pipe: Any = nlp.get_pipe("argument_encoder")
    transformer = get_shim(pipe.model).module.transformer.eval()
    tokenizer = Tokenizer.from_str(pipe.model.attrs["tokenizer"])
    tokenizer.no_truncation()
    tokenizer.no_padding()
    lines = [line for text in texts for line in text.splitlines() if line.strip()]
    pieces = sorted((torch.tensor(tokenizer.encode(line).ids) for line in lines), key=len)
    batches = [
        torch.nn.utils.rnn.pad_sequence(pieces[start : start + size], batch_first=True)
        for start in range(0, len(pieces), size)
    ]

    def run() -> None:
        with torch.no_grad():
            for ids in batches:
                transformer(input_ids=ids, attention_mask=ids != 0)

    return run


def analyse(nlp: Language, texts: Sequence[str]) -> int:
    """Returns where the last unit ends."""
    return max(unit.end for doc in nlp.pipe(texts) for unit in doc._.arguments.units)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def peak_megabytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return round(peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6)


def compare_speed(model: str, texts: list[str], repeats: int) -> dict[str, Any]:
    nlp = spacy_argmine.load(model)
    analyse(nlp, texts)
    memory = peak_megabytes()
    runs: dict[str, Callable[[], object]] = {"pipeline": partial(analyse, nlp, texts)}
    runs |= {f"encoder_batch_{size}": bare_encoder(nlp, texts, size) for size in BATCH_SIZES}
    rounds = [{name: seconds(run) for name, run in runs.items()} for _ in range(repeats)]
    medians = {name: statistics.median(times[name] for times in rounds) for name in runs}
    fastest = min(value for name, value in medians.items() if name != "pipeline")
    words = sum(len(text.split()) for text in texts)
    return {
        "documents": len(texts),
        "words": words,
        "seconds": {name: round(value, 3) for name, value in medians.items()},
        "ratio": round(medians["pipeline"] / fastest, 3),
        "words_per_second": round(words / medians["pipeline"]),
        "peak_megabytes": memory,
    }


def long_text(model: str, texts: list[str], words: int) -> dict[str, Any]:
    parts, supply, count = [], cycle(texts), 0
    while count < words:
        parts.append(next(supply))
        count += len(parts[-1].split())
    text = "\n\n".join(parts)
    nlp = spacy_argmine.load(model)
    analyse(nlp, texts[:1])
    loaded, start = peak_megabytes(), time.perf_counter()
    end = analyse(nlp, [text])
    return {
        "words": count,
        "seconds": round(time.perf_counter() - start, 2),
        "characters_after_last_unit": len(text) - end,
        "megabytes_when_loaded": loaded,
        "peak_megabytes": peak_megabytes(),
    }


def main(corpus: Path, model: str = "essays", repeats: int = 5, output: Path | None = None) -> None:
    texts = [graph.text for graph in read_corpus(corpus)]
    # A process for each measurement, so that its peak memory is its own.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        results = {
            "machine": {"cpus": os.cpu_count(), "arch": platform.machine()},
            "torch": {"version": torch.__version__, "threads": torch.get_num_threads()},
            "corpus": pool.submit(compare_speed, model, texts, repeats).result(),
            "long_texts": list(pool.map(partial(long_text, model, texts), LONG_TEXT_WORDS)),
        }
    print(json.dumps(results, indent=2))
    if output is not None:
        write_json(results, output)


if __name__ == "__main__":
    typer.run(main)

"""Time the whole pipeline against its bare encoder, in one run on the same texts.

The bare encoder is torch's forward pass alone, in float32, over the same paragraphs already
tokenised and padded, in length-sorted batches of whichever size is fastest. The pipeline goes
from strings to graphs. Runs alternate, and each time is the median.
"""

import json
import os
import platform
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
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


def bare_encoder(nlp: Language, texts: Sequence[str], size: int) -> Callable[[], None]:
    pipe: Any = nlp.get_pipe("argument_encoder")
    transformer = get_shim(pipe.model).module.transformer_on(torch.device("cpu"))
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


def analyse(nlp: Language, texts: Sequence[str]) -> None:
    for doc in nlp.pipe(texts):
        doc._.arguments.to_dict()


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(corpus: Path, model: str = "essays", repeats: int = 3, output: Path | None = None) -> None:
    texts, nlp = [graph.text for graph in read_corpus(corpus)], spacy_argmine.load(model)
    analyse(nlp, texts[:1])
    runs: dict[str, Callable[[], object]] = {"pipeline": partial(analyse, nlp, texts)}
    runs |= {f"encoder_batch_{size}": bare_encoder(nlp, texts, size) for size in BATCH_SIZES}
    rounds = [{name: seconds(run) for name, run in runs.items()} for _ in range(repeats)]
    results = {
        "machine": {"cpus": os.cpu_count(), "arch": platform.machine()},
        "torch": {"version": torch.__version__, "threads": torch.get_num_threads()},
        "documents": len(texts),
        "words": sum(len(text.split()) for text in texts),
        "seconds": {n: round(statistics.median(times[n] for times in rounds), 3) for n in runs},
    }
    print(json.dumps(results, indent=2))
    if output is not None:
        write_json(results, output)


if __name__ == "__main__":
    typer.run(main)

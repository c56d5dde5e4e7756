"""Time prediction and training on a GPU, on the texts of assets/open-arguments.

It needs no corpus. "general-large" and the training download their encoders once. With
`--gpu-id -1` it gives the CPU's figures to compare with.
"""

import json
import os
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import spacy
import torch
import typer
from spacy.training.batchers import minibatch_by_words
from spacy.training.initialize import init_nlp
from spacy.util import load_config, registry

import spacy_argmine
from spacy_argmine import ArgumentGraph, tools

ROOT = Path(__file__).parents[1]
WARM_UP_STEPS = 3


def predicting(model: str, texts: Sequence[str], batch_size: int) -> dict[str, int]:
    """Words a second, from strings to graphs. The first pass also chooses and compiles kernels."""
    nlp, words, speeds = spacy_argmine.load(model), sum(len(t.split()) for t in texts), {}
    nlp("A text.")
    for name in ("first_pass", "second_pass"):
        start = time.perf_counter()
        for doc in nlp.pipe(texts, batch_size=batch_size):
            doc._.arguments.to_dict()
        speeds[name] = round(words / (time.perf_counter() - start))
    return speeds


def training(graphs: Sequence[ArgumentGraph], steps: int, gpu_id: int) -> int:
    """Words a second through the updates of configs/general.cfg, at its own batch size."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus.spacy")
        spacy_argmine.write_corpus(graphs, path)
        paths: dict[str, Any] = {"paths.train": str(path), "paths.dev": str(path)}
        nlp = init_nlp(load_config(ROOT / "configs" / "general.cfg", paths), use_gpu=gpu_id)
        config = nlp.config.interpolate()
        parts = {"corpus": config["corpora"]["train"], "sgd": config["training"]["optimizer"]}
        made = registry.resolve(parts)
        batches = minibatch_by_words(made["corpus"](nlp), config["training"]["batcher"]["size"])
        words = 0
        for step, batch in zip(range(-WARM_UP_STEPS, steps), batches, strict=False):
            if step == 0:
                start, words = time.perf_counter(), 0
            nlp.update(batch, sgd=made["sgd"])
            words += sum(len(example.text.split()) for example in batch)
        return round(words / (time.perf_counter() - start))


def main(
    gpu_id: Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")] = 0,
    texts: Annotated[int, typer.Option(min=100)] = 2000,
    batch_size: int = 128,
    steps: Annotated[int, typer.Option(min=1)] = 100,
    output: Path | None = None,
) -> None:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    graphs = spacy_argmine.read_corpus(ROOT / "assets" / "open-arguments", "open-arguments")
    graphs = graphs[:: max(len(graphs) // texts, 1)][:texts]
    strings = [graph.text for graph in graphs]
    results = {
        "device": torch.cuda.get_device_name(gpu_id) if gpu_id >= 0 else f"{os.cpu_count()} CPUs",
        "torch": torch.__version__,
        "words": sum(len(text.split()) for text in strings),
        "words_a_second": {
            **{
                name: predicting(name, strings, batch_size) for name in ("general", "general-large")
            },
            "training": training(graphs, steps, gpu_id),
        },
    }
    print(json.dumps(results, indent=2))
    if output is not None:
        tools.write_json(results, output)


if __name__ == "__main__":
    typer.run(main)

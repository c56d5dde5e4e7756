"""Time our pipelines, a bare encoder and a stock spaCy pipeline, in one run on the same texts.

The bare encoder is the one that "general" began as: torch's forward pass alone, in float32, over
the same paragraphs already tokenised and padded, in length-sorted batches. The pipelines go from
strings to graphs. The encoder and the stock pipeline each get whichever batch size is fastest, and
the stock span finder the threshold that is best on dev. Runs alternate; each time is the median.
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
from transformers import AutoModel, AutoTokenizer

import spacy_argmine
from spacy_argmine import evaluate, read_corpus
from spacy_argmine.tools import write_json

MODELS = ("general", "essays", "general-large", "essays-large")
#: In paragraphs, and in essays.
ENCODER_BATCHES, STOCK_BATCHES = (4, 8, 16), (1, 4)
THRESHOLDS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5)


def bare_encoder(nlp: Language, texts: Sequence[str], size: int) -> Callable[[], None]:
    model = nlp.config["components"]["argument_encoder"]["model"]
    name, revision = model["name"], model["revision"]
    transformer = AutoModel.from_pretrained(name, revision=revision).float().eval()
    transformer.pooler = None
    tokenizer: Any = AutoTokenizer.from_pretrained(name, revision=revision)
    lines = [line for text in texts for line in text.splitlines() if line.strip()]
    pieces = sorted((torch.tensor(tokenizer.encode(line)) for line in lines), key=len)
    batches = [
        torch.nn.utils.rnn.pad_sequence(pieces[start : start + size], batch_first=True)
        for start in range(0, len(pieces), size)
    ]

    def run() -> None:
        with torch.no_grad():
            for ids in batches:
                transformer(input_ids=ids, attention_mask=ids != 0)

    return run


def tune_span_finder(nlp: Language, dev: Path) -> dict[str, float]:
    """Leaves the best threshold set, and gives the C-F1 of each."""
    golds = read_corpus(dev)
    finder: Any = nlp.get_pipe("span_finder")
    found = {}
    for threshold in THRESHOLDS:
        finder.cfg["threshold"] = threshold
        found[threshold] = evaluate(nlp, golds)["c_f1_100"]
    finder.cfg["threshold"] = max(found, key=found.__getitem__)
    return {str(threshold): score for threshold, score in found.items()}


def analyse(nlp: Language, texts: Sequence[str], size: int | None = None) -> None:
    for doc in nlp.pipe(texts, batch_size=size):
        doc._.arguments.to_dict()


def after_the_encoder(nlp: Language, texts: Sequence[str], repeats: int) -> int:
    """Words a second on one core, from strings to graphs, with the encoder's output at hand."""
    encoder: Any = nlp.get_pipe("argument_encoder")
    tensors = [doc.tensor for doc in encoder.pipe(map(nlp.make_doc, texts), batch_size=16)]

    def run() -> None:
        docs = list(map(nlp.make_doc, texts))
        for doc, tensor in zip(docs, tensors, strict=True):
            doc.tensor = tensor
        for doc in nlp.pipe(docs, batch_size=128, disable=["argument_encoder"]):
            doc._.arguments.to_dict()

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    median = statistics.median(seconds(run) for _ in range(repeats))
    torch.set_num_threads(threads)
    return round(sum(len(text.split()) for text in texts) / median)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(
    corpus: Path,
    model: list[str] | None = None,
    stock: Path | None = None,
    repeats: int = 3,
    output: Path | None = None,
) -> None:
    """`stock` is the pipeline that configs/stock.cfg trains. dev.spacy lies beside `corpus`."""
    golds = read_corpus(corpus)
    texts = [gold.text for gold in golds]
    pipelines = {name: spacy_argmine.load(name) for name in ("general", *(model or MODELS))}
    runs: dict[tuple[str, int], Callable[[], None]] = {
        (name, nlp.batch_size): partial(analyse, nlp, texts) for name, nlp in pipelines.items()
    }
    for size in ENCODER_BATCHES:
        runs["encoder", size] = bare_encoder(pipelines["general"], texts, size)
    if stock is not None:
        pipelines["stock"] = nlp = spacy_argmine.load(stock)
        runs |= {("stock", size): partial(analyse, nlp, texts, size) for size in STOCK_BATCHES}
    systems: dict[str, Any] = {name: {"seconds_by_batch_size": {}} for name, _ in runs}
    if stock is not None:
        tried = tune_span_finder(pipelines["stock"], corpus.with_name("dev.spacy"))
        systems["stock"]["dev_c_f1_100_by_threshold"] = tried
    for name, nlp in pipelines.items():  # which also warms them up
        scores = evaluate(nlp, golds)
        systems[name] |= {key: scores[key] for key in ("rule", "c_f1_100")}
    rounds = [{key: seconds(run) for key, run in runs.items()} for _ in range(repeats)]
    for name, size in runs:
        median = statistics.median(times[name, size] for times in rounds)
        systems[name]["seconds_by_batch_size"][str(size)] = round(median, 3)
    rest = after_the_encoder(pipelines["general"], texts, repeats)
    systems["general"]["words_a_second_after_the_encoder"] = rest
    features = torch.cpu.get_capabilities()
    has_vnni = any(features.get(name) for name in ("avx_vnni", "avx512_vnni"))
    results = {
        "machine": {"cpus": os.cpu_count(), "arch": platform.machine(), "vnni": has_vnni},
        "torch": {"version": torch.__version__, "threads": torch.get_num_threads()},
        "documents": len(texts),
        "words": sum(len(text.split()) for text in texts),
        "systems": systems,
    }
    print(json.dumps(results, indent=2))
    if output is not None:
        write_json(results, output)


if __name__ == "__main__":
    typer.run(main)

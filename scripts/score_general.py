"""Score a model on each genre and on the essays, as they are and as people paste them."""

import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import spacy
import typer

import spacy_argmine
from spacy_argmine import ArgumentGraph, tools

GENRES = ("school", "short", "web", "press", "plain")


def judging(arguing: Sequence[ArgumentGraph], plain: Sequence[ArgumentGraph]) -> dict[str, float]:
    """How well `argues` tells the texts of the other genres from the plain ones."""
    from sklearn.metrics import roc_auc_score

    yes, no = ([float(graph.argues or 0) for graph in graphs] for graphs in (arguing, plain))
    errors = [(1 - score) ** 2 for score in yes], [score**2 for score in no]
    return {
        "auc": float(roc_auc_score([1] * len(yes) + [0] * len(no), yes + no)),
        "balanced_brier": statistics.fmean(map(statistics.fmean, errors)),
    }


def main(
    model: str,
    genres: Path,
    essays: Path,
    output: Path,
    gpu_id: Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")] = -1,
) -> None:
    sets = {name: spacy_argmine.read_corpus(genres / f"{name}.jsonl") for name in GENRES}
    for split in ("dev", "test"):
        sets[f"essays-{split}"] = spacy_argmine.read_corpus(essays, "essays", split=split)
    for layout in ("no_title", "one_block"):
        sets[f"essays-test-{layout}"] = [tools.perturb(g, layout) for g in sets["essays-test"]]
    results: dict[str, Any] = {}
    found = {}
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp = spacy_argmine.load(model)
    for name, golds in sets.items():
        texts = ((str(gold.id), gold.text) for gold in golds)
        found[name] = list(spacy_argmine.mine(texts, model=nlp))
        results[name] = spacy_argmine.score(golds, found[name], rule="genres")
    exact = spacy_argmine.score(sets["essays-test"], found["essays-test"], rule="eger")
    results["essays-test-eger"] = {key: value for key, value in exact.items() if "f1_" in key}
    if found["plain"][0].argues is not None:
        arguing = [graph for name in GENRES if name != "plain" for graph in found[name]]
        results["argues"] = judging(arguing, found["plain"])
    tools.write_json(results, output)


if __name__ == "__main__":
    tools.run_script(main)

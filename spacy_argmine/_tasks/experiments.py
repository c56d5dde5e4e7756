"""A folder in which one pipeline is trained and scored."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.util import load_config_from_str, load_model_from_config
from thinc.api import Config

from .._corpus import read_corpus, write_corpus
from .._errors import ArgmineError, located
from .._io.files import read_bytes
from .._io.text import BOM, decode
from .._metrics.pairs import score_passages
from .._metrics.statistics import over_runs
from .._training import resumable
from .._training.recipe import Recipe, holds_pairs, make_config
from .._training.splits import Splits
from .exporting import export

CONFIG, PIPELINE, PREDICTIONS = "config.cfg", "pipeline", "test.jsonl"
CONTENTS = (CONFIG, PIPELINE, PREDICTIONS, resumable.BEST, resumable.LAST, "corpus", "checkpoints")


def corpus_path(folder: Path, split: str) -> Path:
    return folder / "corpus" / f"{split}.spacy"


def prepare(
    splits: Splits, recipe: Recipe, settings: Mapping[str, Any], at: Path, name: Path
) -> None:
    """Write the corpus and the config to the folder `at`, which will be called `name`."""
    config = make_config(recipe, splits["train"], name / "corpus")
    config = _checked(config.to_str(interpolate=False), settings)
    # spaCy builds the optimiser without interpolating, in `debug data` and `resume_training`.
    config["training"]["optimizer"] = config.interpolate()["training"]["optimizer"]
    for split, graphs in splits.items():
        write_corpus(graphs, corpus_path(at, split), "docbin", recipe.lang)
    config.to_disk(at / CONFIG, interpolate=False)


def _checked(text: str, settings: Mapping[str, Any]) -> Config:
    """With every default filled in."""
    try:
        config = load_config_from_str(text, dict(settings))
        return load_model_from_config(config, auto_fill=True).config
    except Exception as error:  # confection, pydantic and our own builders all raise here
        raise ArgmineError(f"the config cannot be used: {error}") from None


def run(folder: Path, gpu_id: int, meta: Mapping[str, Any]) -> dict[str, Any]:
    """Train, or go on training; export the run; give its scores on test."""
    paths = {f"paths.{split}": str(corpus_path(folder, split)) for split in ("train", "dev")}
    resumable.train(read_config(folder / CONFIG, paths), folder, gpu_id)
    dev, test = read_corpus(corpus_path(folder, "dev")), corpus_path(folder, "test")
    return export(
        folder,
        folder / PIPELINE,
        meta=meta,
        dev=None if holds_pairs(dev) else dev,
        test=test,
        predictions=folder / PREDICTIONS,
    )


def read_config(path: Path, settings: Mapping[str, Any]) -> Config:
    """One that can be built. It is left unfilled, as filling would forget sourced components."""
    text = decode(read_bytes(path), str(path)).lstrip(BOM)
    with located(path):
        _checked(text, settings)
    return load_config_from_str(text, dict(settings))


def over_folds(folders: Sequence[Path], each: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The folds' mean for graphs. Pairs are pooled, as their metrics average over topics."""
    if "pairs" not in each[0]:
        return {**over_runs(each), "documents": sum(fold["documents"] for fold in each)}
    golds = (graph for folder in folders for graph in read_corpus(corpus_path(folder, "test")))
    found = (graph.passages for folder in folders for graph in read_corpus(folder / PREDICTIONS))
    return {**score_passages(zip(golds, found, strict=True)), "runs": list(each)}

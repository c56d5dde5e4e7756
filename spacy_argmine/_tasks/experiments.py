"""A folder in which one pipeline is trained and scored."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from spacy.util import load_config_from_str, load_model_from_config
from thinc.api import Config

from .._corpus import write_corpus
from .._errors import ArgmineError
from .._training import resumable
from .._training.recipe import Recipe, make_config
from .._training.splits import Splits
from .exporting import export

CONFIG, PIPELINE, PREDICTIONS = "config.cfg", "pipeline", "test.jsonl"


def corpus_path(folder: Path, split: str) -> Path:
    return folder / "corpus" / f"{split}.spacy"


def prepare(
    splits: Splits, recipe: Recipe, settings: Mapping[str, Any], at: Path, name: Path
) -> None:
    """Write the corpus and the config to the folder `at`, which will be called `name`."""
    if not any(graph.units for graph in splits["train"]):
        raise ArgmineError("the training documents hold no units")
    config = make_config(recipe, splits["train"], name / "corpus")
    config = _checked(config.to_str(interpolate=False), settings)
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
    resumable.train(_checked((folder / CONFIG).read_text(encoding="utf-8"), paths), folder, gpu_id)
    dev, test = corpus_path(folder, "dev"), corpus_path(folder, "test")
    return export(
        folder, folder / PIPELINE, meta=meta, dev=dev, test=test, predictions=folder / PREDICTIONS
    )

"""A folder in which one pipeline is trained and scored."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.util import load_config_from_str, load_model_from_config, minibatch
from thinc.api import Config

from .._corpus import read_corpus, write_corpus
from .._decoding.linking import GRAPH
from .._doc.docs import word_extents
from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._inference import predict_and_compare
from .._loading import load
from .._metrics import calibration
from .._metrics.graphs import score_graphs
from .._metrics.statistics import SUMMARY
from .._metrics.tokens import Comparison
from .._models.calibrator import ArgumentCalibrator
from .._models.detector.pipe import ArgumentDetector
from .._models.linker.pipe import ArgumentLinker
from .._training import resumable
from .._training.export import compact, staged
from .._training.recipe import Recipe, make_config
from .._training.splits import Splits

logger = logging.getLogger("spacy_argmine")

CONFIG, PIPELINE = "config.cfg", "pipeline"
#: The template's own comes first, and so wins a tie.
_THRESHOLDS = (0.3, 0.2, 0.4, 0.15, 0.5, 0.1)


def prepare(
    parts: Splits, recipe: Recipe, settings: Mapping[str, Any], at: Path, name: Path
) -> None:
    """Write the corpus and the config to the folder `at`, which will be called `name`."""
    if not any(graph.units for graph in parts["train"]):
        raise ArgmineError("the training documents hold no units")
    config = make_config(recipe, parts["train"], name / "corpus")
    config = _checked(config.to_str(interpolate=False), settings)
    for part, graphs in parts.items():
        write_corpus(graphs, at / "corpus" / f"{part}.spacy", "docbin", recipe.lang)
    config.to_disk(at / CONFIG, interpolate=False)


def _checked(text: str, settings: Mapping[str, Any]) -> Config:
    """With every default filled in."""
    try:
        config = load_config_from_str(text, dict(settings))
        return load_model_from_config(config, auto_fill=True).config
    except Exception as error:  # confection, pydantic and our own builders all raise here
        raise ArgmineError(f"the config cannot be used: {error}") from None


def run(folder: Path, gpu_id: int, details: Mapping[str, Any]) -> dict[str, Any]:
    """Train, or go on training; store the best checkpoint as int8; give its scores on test."""
    paths = {f"paths.{part}": str(folder / "corpus" / f"{part}.spacy") for part in ("train", "dev")}
    resumable.train(_checked((folder / CONFIG).read_text(encoding="utf-8"), paths), folder, gpu_id)
    best, dev = load(folder / resumable.BEST), list(read_corpus(folder / "corpus" / "dev.spacy"))
    choose_threshold(best, dev)
    nlp = compact(best, details)
    calibrate(nlp, dev)
    with staged(folder / PIPELINE) as new:
        # Saved before it reads any test text, whose words would enter its string store.
        nlp.to_disk(new)
        stored, golds = load(new), list(read_corpus(folder / "corpus" / "test.spacy"))
        comparisons = list(predict_and_compare(stored, golds))
        scores: dict[str, Any] = score_graphs(comparisons) | calibration.calibration_errors(
            comparisons
        )
        performance = {key: round(scores[key], 4) for key in SUMMARY}
        srsly.write_json(new / "meta.json", {**nlp.meta, "performance": performance})
    for gold, predicted, _ in comparisons:
        predicted.id = gold.id
    write_corpus((c.predicted for c in comparisons), folder / "test.jsonl", "jsonl", nlp.lang or "")
    return scores


def choose_threshold(nlp: Language, golds: Sequence[ArgumentGraph]) -> None:
    """Give a graph decoder the threshold with the best R-F1, unless its user has set one."""
    for position, (name, linker) in enumerate(nlp.pipeline):
        if not isinstance(linker, ArgumentLinker) or linker.decoder != GRAPH:
            continue
        if linker.threshold != _THRESHOLDS[0]:
            continue
        docs = list(nlp.pipe((gold.text for gold in golds), disable=nlp.pipe_names[position:]))
        words = list(map(word_extents, docs, golds))
        scores = {}
        for threshold in _THRESHOLDS:
            linker.threshold = threshold
            found = (g for batch in minibatch(docs, nlp.batch_size) for g in linker.predict(batch))
            scores[threshold] = score_graphs(list(map(Comparison, golds, found, words)))["r_f1_100"]
        linker.threshold = nlp.get_pipe_config(name)["threshold"] = max(
            scores, key=scores.__getitem__
        )
        logger.warning(f"{name}: the threshold that is best on dev is {linker.threshold}")


def calibrate(nlp: Language, golds: Sequence[ArgumentGraph]) -> None:
    """Fit the pipeline's calibrator, adding one if it has none."""
    if any(gold.topic for gold in golds):
        raise ArgmineError("only graphs can be calibrated, and not the scores of pairs")
    pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, ArgumentCalibrator)]
    pipe: Any = pipes[0] if pipes else nlp.add_pipe("argument_calibrator")
    # A copy reads the texts, whose words would otherwise be saved in the string store.
    copy = load_model_from_config(nlp.config.copy()).from_bytes(nlp.to_bytes())
    copy.disable_pipe(pipe.name)
    for position, (name, detector) in enumerate(copy.pipeline):
        if isinstance(detector, ArgumentDetector):
            docs = copy.pipe((gold.text for gold in golds), disable=copy.pipe_names[position:])
            detector.calibrate(docs, golds)
            own: Any = nlp.get_pipe(name)
            own.cfg.update(detector.cfg)
    pipe.weights = calibration.fit(predict_and_compare(copy, golds))
    if not pipe.weights:
        logger.warning("too few right and wrong predictions on dev, so scores are not calibrated")

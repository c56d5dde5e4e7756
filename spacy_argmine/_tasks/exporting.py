"""Turning a training run into a pipeline fit to hand out."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_config, minibatch

from .._corpus import StrPath, write_corpus
from .._decoding.linking import GRAPH
from .._doc.docs import word_extents
from .._errors import ArgmineError
from .._feedback.feedback import is_essay
from .._graph.graph import ArgumentGraph
from .._graph.pairs import pairs_of
from .._inference import predict_and_compare
from .._io.guard import check_output
from .._io.output import write_json
from .._loading import load, use_gpu
from .._metrics import calibration, pairs, statistics
from .._metrics.graphs import score_graphs
from .._metrics.tokens import Comparison
from .._models.calibrator import ArgumentCalibrator
from .._models.detector.pipe import ArgumentDetector
from .._models.linker.pipe import ArgumentLinker
from .._training.checkpoints import load_run
from .._training.export import compact, staged
from .classifying import classifiers, predict
from .corpora import Corpus, graphs_of

logger = logging.getLogger("spacy_argmine")

#: The template's own comes first, and so wins a tie.
_THRESHOLDS = (0.3, 0.2, 0.4, 0.15, 0.5, 0.1)
#: With fewer, the checklist would be unsure of nearly everything.
_MIN_ESSAYS = 50
_MAIN_SCORES = (*statistics.SUMMARY, *pairs.SUMMARY)
_Scored = tuple[dict[str, Any], list[ArgumentGraph]]


def export(
    run: StrPath | Language,
    output: StrPath,
    *,
    meta: Mapping[str, Any],
    dev: Corpus | None = None,
    essays: Corpus | None = None,
    test: Corpus | None = None,
    predictions: StrPath | None = None,
    gpu_id: int = -1,
) -> dict[str, Any]:
    """Store a run as int8, calibrated and scored, without its paths or its corpus's words.

    Gives the stored weights' scores on `test`, or nothing without it.

    Args:
        run: What `load_run` takes, or a loaded pipeline, which is changed.
        output: The pipeline's folder. One that exists must hold a pipeline and nothing else.
        meta: What to add to meta.json, such as "name", "description" and "license".
        dev: Gold graphs or their path, to calibrate on and to choose a graph decoder's threshold.
        essays: Annotated essays to choose the limits of the feedback's checklist on. By default,
            `dev`.
        test: Gold graphs or pairs, or their path. The main scores go into meta.json.
        predictions: Also write the predictions for `test` to this JSONL file.
        gpu_id: The GPU to use, or -1 for the CPU.

    Example:
        from spacy_argmine import tools

        scores = tools.export("essays", "mine", meta={"name": "mine"}, test="examples/comments")
    """
    use_gpu(gpu_id)
    if predictions and test is None:
        raise ArgmineError("`predictions` needs `test`")
    for path in (output, predictions):
        check_output(path, [dev, essays, test])
    dev_golds, golds = (None if given is None else graphs_of(given) for given in (dev, test))
    with staged(Path(output)) as folder:
        trained = run if isinstance(run, Language) else load_run(run)
        if dev_golds:
            choose_threshold(trained, dev_golds)
        nlp = compact(trained, meta)
        if dev_golds:
            calibrate(nlp, dev_golds, None if essays is None else graphs_of(essays))
        # Saved before it reads any test text, whose words would enter its string store.
        nlp.to_disk(folder)
        scores: dict[str, Any] = {}
        if golds:
            score = _score_pairs if any(pairs_of(golds)) else _score_graphs
            scores, predicted = score(load(folder), golds)
            main = [key for key in _MAIN_SCORES if scores.get(key) is not None]
            nlp.meta["performance"] = {key: round(scores[key], 4) for key in main}
        write_json(nlp.meta, folder / "meta.json")  # spaCy would write 0.8382000000000001
    if predictions:
        write_corpus(predicted, predictions, "jsonl", nlp.lang or "")
    return scores


def _score_graphs(nlp: Language, golds: Sequence[ArgumentGraph]) -> _Scored:
    comparisons = list(predict_and_compare(nlp, golds))
    scores = score_graphs(comparisons) | calibration.calibration_errors(comparisons)
    return scores, [each.predicted._replace(id=each.gold.id) for each in comparisons]


def _score_pairs(nlp: Language, golds: Sequence[ArgumentGraph]) -> _Scored:
    found = predict(classifiers(nlp), pairs_of(golds))
    predicted = [
        gold._replace(passages=[replace(p, scores=next(found)) for p in gold.passages if p.scores])
        for gold in golds
    ]
    passages = (graph.passages for graph in predicted)
    return pairs.score_passages(zip(golds, passages, strict=True)), predicted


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


def give_roles(nlp: Language, roles: Mapping[str, str]) -> None:
    """In place of any that the pipeline gives."""
    settings = _config_of(nlp, "argument_roles") | {"roles": dict(roles)}
    for name in _pipes_of(nlp, "argument_roles", "argument_checker"):
        nlp.remove_pipe(name)
    nlp.add_pipe("argument_roles", config=settings, before=_closing_pipe(nlp))


def _pipes_of(nlp: Language, *factories: str) -> list[str]:
    return [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory in factories]


def _config_of(nlp: Language, factory: str) -> dict[str, Any]:
    configs = (nlp.get_pipe_config(name).items() for name in _pipes_of(nlp, factory))
    return {key: value for key, value in next(configs, ()) if key != "factory"}


def _closing_pipe(nlp: Language) -> str | None:
    return next(iter(_pipes_of(nlp, "argument_cleaner", "argument_calibrator")), None)


def _fit_checker(nlp: Language, essays: Sequence[ArgumentGraph]) -> None:
    roles = _config_of(nlp, "argument_roles").get("roles", {})
    essays = [essay.with_roles(roles) for essay in essays if essay.units]
    if len(essays) < _MIN_ESSAYS or not all(map(is_essay, essays)):
        return
    if not any(essay.theses for essay in essays):
        return
    if not _pipes_of(nlp, "argument_checker"):
        nlp.add_pipe("argument_checker", config={"roles": roles}, before=_closing_pipe(nlp))
    name, copy = _pipes_of(nlp, "argument_checker")[0], _copy(nlp)
    later = copy.pipe_names[copy.pipe_names.index(name) :]
    checker: Any = nlp.get_pipe(name)
    checker.fit(copy.pipe((essay.text for essay in essays), disable=later), essays)


def _copy(nlp: Language) -> Language:
    """A copy reads the texts, whose words would otherwise be saved in the string store."""
    return load_model_from_config(nlp.config.copy()).from_bytes(nlp.to_bytes())


def calibrate(
    nlp: Language, golds: Sequence[ArgumentGraph], essays: Sequence[ArgumentGraph] | None = None
) -> None:
    """Fit the pipeline's calibrator and its checker, adding those that it lacks."""
    if any(gold.topic for gold in golds):
        raise ArgmineError("only graphs can be calibrated, and not the scores of pairs")
    pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, ArgumentCalibrator)]
    pipe: Any = pipes[0] if pipes else nlp.add_pipe("argument_calibrator")
    copy = _copy(nlp)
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
    _fit_checker(nlp, golds if essays is None else essays)

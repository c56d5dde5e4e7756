"""What is chosen on dev documents once the weights are trained: thresholds and calibration."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_config, minibatch

from .._decoding.linking import GRAPH
from .._doc.docs import word_extents
from .._doc.storage import stored_graph
from .._errors import ArgmineError
from .._feedback.feedback import is_essay
from .._graph.confidence import sure_part
from .._graph.graph import ArgumentGraph
from .._inference import predict_and_compare
from .._metrics import calibration
from .._metrics.feedback_prize import score_feedback_prize
from .._metrics.graphs import score_graphs
from .._metrics.tokens import Comparison
from .._models.calibrator import ArgumentCalibrator
from .._models.detector.pipe import ArgumentDetector
from .._models.linker.pipe import ArgumentLinker
from .._models.tagger.pipe import ArgumentTagger

logger = logging.getLogger("spacy_argmine")

#: The template's own comes first, and so wins a tie.
_THRESHOLDS = (0.3, 0.2, 0.4, 0.15, 0.5, 0.1)
_OVERLAPS = (0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5)
#: With fewer, the checklist would be unsure of nearly everything.
_MIN_ESSAYS = 50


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


def _overlap_taggers(nlp: Language) -> list[Any]:
    taggers = (pipe for _, pipe in nlp.pipeline if isinstance(pipe, ArgumentTagger))
    return [tagger for tagger in taggers if tagger.overlap_thresholds is not None]


def choose_overlap_thresholds(nlp: Language, golds: Sequence[ArgumentGraph]) -> None:
    """Give each label that has none the threshold with its best F1 by the Feedback Prize's rule."""
    for tagger in _overlap_taggers(nlp):
        copy = _copy(nlp)
        [lenient] = (own for own in _overlap_taggers(copy) if own.name == tagger.name)
        lenient.overlap_thresholds = dict.fromkeys(tagger.labels, _OVERLAPS[0])
        later = copy.pipe_names[copy.pipe_names.index(tagger.name) + 1 :]
        found = list(map(stored_graph, copy.pipe((gold.text for gold in golds), disable=later)))
        scores = {
            least: score_feedback_prize(
                (gold, sure_part(graph, least)) for gold, graph in zip(golds, found, strict=True)
            )["per_label"]
            for least in _OVERLAPS
        }
        best = {
            label: max((own[label]["f1"], least) for least, own in scores.items())[1]
            for label in scores[_OVERLAPS[0]]
        }
        tagger.overlap_thresholds = best | tagger.overlap_thresholds
        nlp.get_pipe_config(tagger.name)["overlap_thresholds"] = tagger.overlap_thresholds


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
    if not _overlap_taggers(nlp):  # whose scores are those of overlapping, and not of exact ends
        pipe.weights = calibration.fit(predict_and_compare(copy, golds))
        if not pipe.weights:
            logger.warning(
                "too few right and wrong predictions on dev, so scores are not calibrated"
            )
    _fit_checker(nlp, golds if essays is None else essays)

"""spaCy's training loop, with checkpoints that survive being killed, and from which it goes on."""

import sys
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop
from spacy.training.initialize import init_nlp
from spacy.util import registry, resolve_dot_names
from thinc.api import Config, fix_random_seed

from .._io.output import replacing

BEST, LAST = loop.DIR_MODEL_BEST, loop.DIR_MODEL_LAST
#: In a checkpoint's meta.json: the number of its last step, and its score on dev.
_PROGRESS = "training_progress"


def train(config: Config, folder: Path, gpu_id: int = -1) -> None:
    """Goes on from `folder`'s last checkpoint, if it has one. The optimiser's averages restart."""
    done = _progress(folder / LAST).get("step", -1) + 1
    if done > config["training"]["max_steps"] > 0:
        return
    nlp = spacy.load(folder / LAST, config=config) if done else init_nlp(config, use_gpu=gpu_id)
    filled = nlp.config.interpolate()
    fix_random_seed(filled["training"]["seed"] or 0)
    tools = registry.resolve(filled["training"], schema=ConfigSchemaTraining)
    corpus, dev = resolve_dot_names(filled, [tools["train_corpus"], tools["dev_corpus"]])
    # The loop scores after its first step. That one is taken again, so that the others stay put.
    first = max(done - 1, 0)
    for _ in range(first):
        tools["optimizer"].step_schedules()
    batches = loop.create_train_batches(nlp, corpus, tools["batcher"], tools["max_epochs"])
    steps = loop.train_while_improving(
        nlp,
        tools["optimizer"],
        islice(batches, first, None),
        loop.create_evaluation_callback(nlp, dev, tools["score_weights"]),
        max_steps=tools["max_steps"] and tools["max_steps"] - first,
        exclude=tools["frozen_components"],
        annotating_components=tools["annotating_components"],
        **{key: tools[key] for key in _PASSED_ON},
    )
    log, finish = tools["logger"](nlp, sys.stderr, sys.stderr)
    try:
        for _, info, is_best in steps:
            if is_best is not None:
                info = {**info, "step": first + info["step"]}
                loop.update_meta(tools, nlp, info)
                _save(nlp, folder, info)
            log(None if is_best is None else info)
    finally:
        finish()


_PASSED_ON = ("dropout", "accumulate_gradient", "patience", "eval_frequency", "before_update")


def _progress(checkpoint: Path) -> dict[str, Any]:
    meta: Any = srsly.read_json(checkpoint / "meta.json") if checkpoint.is_dir() else {}
    return dict(meta.get(_PROGRESS, {}))


def _save(nlp: Language, folder: Path, info: dict[str, Any]) -> None:
    """Among equals the later is best: it is the better trained if dev is too small to tell."""
    nlp.meta[_PROGRESS] = {"step": info["step"], "score": info["score"]}
    is_best = info["score"] >= _progress(folder / BEST).get("score", -1)
    for name in (BEST, LAST) if is_best else (LAST,):
        with replacing(folder / name) as new:
            nlp.to_disk(new)

"""Training a spaCy config, with checkpoints from which a killed run goes on as if unbroken."""

import logging
import pickle
import random
import sys
import time
from collections.abc import Iterator
from itertools import count, islice, repeat
from pathlib import Path
from typing import Any

import srsly
import torch
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.training import loop as spacy_loop
from spacy.training.initialize import init_nlp
from spacy.util import registry, resolve_dot_names
from thinc.api import Config, fix_random_seed

from .._errors import ArgmineError
from .._io.locks import locked
from . import state
from .export import TRAINING_STATE, staged
from .loop import Evaluation, Progress, run_steps

logger = logging.getLogger("spacy_argmine")

BEST, LAST = spacy_loop.DIR_MODEL_BEST, spacy_loop.DIR_MODEL_LAST
#: In a checkpoint's meta.json: the number of its last step, and its score on dev.
_PROGRESS = "training_progress"


def train(config: Config, folder: Path, gpu_id: int = -1, *, resume: bool = True) -> None:
    """Gives the weights that `spacy train` would. With `resume`, from the last checkpoint on."""
    # Taking the lock also clears the half-written checkpoints of a run that was killed.
    with locked(folder / LAST):
        done = _progress_of(folder / LAST).get("step", -1) + 1 if resume else 0
        if done > config.interpolate()["training"].get("max_steps", 0) > 0:
            return
        run = _Run(init_nlp(config, use_gpu=gpu_id), folder)
        if done:
            run.resume(done)
        run.finish()


class _Run:
    def __init__(self, nlp: Language, folder: Path) -> None:
        self.nlp, self.folder = nlp, folder
        filled = nlp.config.interpolate()
        if filled["training"]["seed"] is not None:
            fix_random_seed(filled["training"]["seed"])
        _check_schedule(filled["training"], folder)
        self.settings = settings = registry.resolve(filled["training"], schema=ConfigSchemaTraining)
        self.optimizer = settings["optimizer"]
        names = [settings["train_corpus"], settings["dev_corpus"]]
        self.corpus, dev = resolve_dot_names(filled, names)
        self.score = spacy_loop.create_evaluation_callback(nlp, dev, settings["score_weights"])
        dropout = settings["dropout"]
        self.dropouts = repeat(dropout) if isinstance(dropout, float) else dropout
        self.progress = Progress()
        self.losses: dict[str, float] = {}
        self.words = 0
        #: Python's random state at the start of each epoch, which decides its order.
        self.epoch_states: list[Any] = []
        self.batches = self._batches()

    def _batches(self) -> Iterator[tuple[int, list[Example]]]:
        """With `max_epochs` of -1, the corpus is read again in each epoch, in its own order."""
        limit = self.settings["max_epochs"]
        examples = list(self.corpus(self.nlp)) if limit >= 0 else []
        for epoch in range(limit) if limit > 0 else count():
            if epoch < len(self.epoch_states):
                random.setstate(self.epoch_states[epoch])
            else:
                self.epoch_states.append(random.getstate())
            random.shuffle(examples)
            batch = None
            for batch in self.settings["batcher"](examples or self.corpus(self.nlp)):
                yield epoch, batch
            if batch is None:
                raise ArgmineError(f"{self.folder}: the training corpus gives no examples")

    def resume(self, done: int) -> None:
        """The batches so far are made again and passed over, which restores their own streams."""
        saved = _read_state(self.folder / LAST)
        self.epoch_states = saved.get("epochs", [])
        for step, (epoch, batch) in enumerate(islice(self.batches, done)):
            if step:
                next(self.dropouts)
            else:  # a model may build itself only now, which draws random numbers
                self._learn(epoch, batch)
            self.optimizer.step_schedules()
        self.losses = {}
        state.load_weights(self.nlp, self.folder / LAST)
        if saved:
            self.progress = Progress(done, saved["results"])
            state.set_optimizer_state(self.nlp, self.optimizer, saved["optimizer"])
            state.set_random_state(saved["random"])
        else:
            best = _progress_of(self.folder / BEST)
            self.progress = Progress(done, [(best["score"], best["step"])] if best else [])

    def finish(self) -> None:
        settings, started = self.settings, time.perf_counter()
        limits = {key: settings[key] for key in ("eval_frequency", "max_steps", "patience")}
        steps = run_steps(
            self.batches, self._learn, self.optimizer, self._evaluate, self.progress, **limits
        )
        with self.nlp.select_pipes(disable=settings["frozen_components"]):
            log, close = settings["logger"](self.nlp, sys.stderr, sys.stderr)
        try:
            for evaluation in steps:
                log(self._checkpoint(evaluation, started) if evaluation else None)
        finally:
            close()

    def _learn(self, epoch: int, batch: list[Example]) -> None:
        nlp, settings, frozen = self.nlp, self.settings, self.settings["frozen_components"]
        if settings["before_update"]:
            settings["before_update"](nlp, {"step": self.progress.step, "epoch": epoch})
        dropout = next(self.dropouts)
        for examples in spacy_loop.subdivide_batch(batch, settings["accumulate_gradient"]):
            nlp.update(
                examples,
                drop=dropout,
                losses=self.losses,
                sgd=False,  # type: ignore[arg-type]
                exclude=frozen,
                annotates=settings["annotating_components"],
            )
        pipes: list[Any] = [pipe for name, pipe in nlp.pipeline if name not in frozen]
        for pipe in pipes:
            if getattr(pipe, "is_trainable", False) and pipe.model not in (True, False, None):
                pipe.finish_update(self.optimizer)
        self.words += sum(map(len, batch))

    def _evaluate(self) -> tuple[float, dict[str, Any]]:
        with self.nlp.use_params(self.optimizer.averages):
            return self.score()

    def _checkpoint(self, evaluation: Evaluation, started: float) -> dict[str, Any]:
        """Save the run, and give what spaCy's loggers read."""
        info = {
            "epoch": evaluation.epoch,
            "step": evaluation.step,
            "score": evaluation.score,
            "other_scores": evaluation.scores,
            "losses": self.losses,
            "checkpoints": self.progress.results,
            "seconds": int(time.perf_counter() - started),
            "words": self.words,
            "output_path": str(self.folder / LAST),
        }
        self.losses = {}
        with self.nlp.select_pipes(disable=self.settings["frozen_components"]):
            spacy_loop.update_meta(self.settings, self.nlp, info)
        self.nlp.meta[_PROGRESS] = {"step": evaluation.step, "score": evaluation.score}
        self.save(evaluation)
        return info

    def save(self, evaluation: Evaluation) -> None:
        # Among equals the later is best: it is the better trained if dev is too small to tell.
        if evaluation.score >= self.progress.best[0]:
            prepare = spacy_loop.create_before_to_disk_callback(self.settings["before_to_disk"])
            with staged(self.folder / BEST) as new, self.nlp.use_params(self.optimizer.averages):
                prepare(self.nlp).to_disk(new)
        saved = {
            "results": [(float(score), step) for score, step in self.progress.results],
            "epochs": self.epoch_states,
            "optimizer": state.optimizer_state(self.nlp, self.optimizer),
            "random": state.random_state(),
        }
        with staged(self.folder / LAST) as new:
            self.nlp.to_disk(new)
            with (new / TRAINING_STATE).open("wb") as file:
                torch.save(saved, file)


def _check_schedule(training: dict[str, Any], folder: Path) -> None:
    rate = training["optimizer"].get("learn_rate")
    if isinstance(rate, dict) and 0 < rate.get("total_steps", 0) < training["max_steps"]:
        logger.warning(
            f"{folder}: the learning rate falls to 0 at step {rate['total_steps']} of "
            f"{training['max_steps']}; raise training.optimizer.learn_rate.total_steps too"
        )


def _progress_of(checkpoint: Path) -> dict[str, Any]:
    meta: Any = srsly.read_json(checkpoint / "meta.json") if checkpoint.is_dir() else {}
    return dict(meta.get(_PROGRESS, {}))


def _read_state(checkpoint: Path) -> dict[str, Any]:
    path = checkpoint / TRAINING_STATE
    if not path.exists():
        logger.warning(f"{path}: is missing, so the optimiser starts afresh and scores may fall")
        return {}
    try:
        return dict(torch.load(path, map_location="cpu", weights_only=True))
    except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
        raise ArgmineError(f"{path}: is damaged; delete it to go on without it") from None

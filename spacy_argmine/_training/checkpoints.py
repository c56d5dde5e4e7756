"""Keeping a run's later checkpoints, so that their weights can be averaged."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training.loop import DIR_MODEL_BEST
from spacy.util import registry

from .._corpus import StrPath
from .._io.output import replacing
from .._loading import load
from .export import TRAINING_STATE, average

_KEPT = "checkpoints"


@registry.loggers("spacy-argmine.KeepCheckpoints.v1")
def make_keeping_logger(logger: Any, start: int) -> Any:
    """Logs as `logger` does. From step `start`, it copies each checkpoint that training saves
    to checkpoints/STEP in the output folder, in place of those of an earlier run."""

    def set_up(nlp: Language, *streams: Any) -> tuple[Any, Any]:
        log, finish = logger(nlp, *streams)

        def log_and_keep(info: dict[str, Any] | None) -> None:
            if info and info.get("output_path"):
                _keep(Path(info["output_path"]), info["step"], start)
            log(info)

        return log_and_keep, finish

    return set_up


def _keep(saved: Path, step: int, start: int) -> None:
    kept = saved.with_name(_KEPT)
    if step == 0:
        for earlier in _steps_in(kept):
            shutil.rmtree(earlier)
    if step >= start:
        with replacing(kept / str(step)) as folder:
            shutil.copytree(saved, folder, ignore=shutil.ignore_patterns(TRAINING_STATE))


def _steps_in(kept: Path) -> list[Path]:
    """The latest first."""
    folders = (folder for folder in kept.glob("*") if folder.name.isdecimal() and folder.is_dir())
    return sorted(folders, key=lambda folder: -int(folder.name))


def load_run(run: StrPath, *others: StrPath, **overrides: Any) -> Language:
    """Load the mean of the checkpoints that a run kept, or else its best.

    Args:
        run: The folder that training wrote to, or any pipeline that `load` takes.
        others: More runs to average with it, if all were fine-tuned from the same weights.
        overrides: Those of `spacy.load`.

    Example:
        from spacy_argmine import tools

        nlp = tools.load_run("essays")
    """
    return average([_load_one(each, overrides) for each in (run, *others)])


def _load_one(run: StrPath, overrides: Mapping[str, Any]) -> Language:
    folder = Path(run)
    if kept := _steps_in(folder / _KEPT):
        return average([load(each, **overrides) for each in kept])
    if (folder / DIR_MODEL_BEST).is_dir():
        return load(folder / DIR_MODEL_BEST, **overrides)
    return load(run if isinstance(run, str) else folder, **overrides)

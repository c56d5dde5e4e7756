"""Keeping a run's later checkpoints, so that their weights can be averaged."""

import shutil
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training.loop import DIR_MODEL_BEST
from spacy.util import registry

from .._io.output import replacing
from .._loading import load
from .export import average

_KEPT = "checkpoints"


@registry.loggers("spacy-argmine.KeepCheckpoints.v1")
def make_keeping_logger(logger: Any, start: int) -> Any:
    """Logs as `logger` does. From step `start`, it copies each checkpoint that `spacy train` saves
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
    if step == 0 and kept.exists():
        shutil.rmtree(kept)
    if step >= start:
        with replacing(kept / str(step)) as folder:
            shutil.copytree(saved, folder, dirs_exist_ok=True)


def load_run(run: Path, **overrides: Any) -> Language:
    """The mean of the checkpoints that a run kept, or else its best. A pipeline is itself."""
    if kept := sorted(run.glob(f"{_KEPT}/[0-9]*"), key=lambda folder: -int(folder.name)):
        return average([load(folder, **overrides) for folder in kept])
    return load(run / DIR_MODEL_BEST if (run / DIR_MODEL_BEST).is_dir() else run, **overrides)

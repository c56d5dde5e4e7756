"""Training a pipeline on a user's annotations, and calibrating one."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language

from .._corpus import StrPath, read_corpus
from .._datasets.splits import ALL, SPLITS
from .._defaults import EPOCHS
from .._doc.languages import blank
from .._errors import ArgmineError
from .._formats.brat.conf import read_conf
from .._io.guard import check_output, guarded
from .._io.output import replacing, write_json
from .._loading import Model, load_checked, locate, use_gpu
from .._progress import STATUS
from .._text.similarity import text_key
from .._training import resumable, splits
from .._training.export import staged
from .._training.recipe import Recipe
from . import experiments, tuning
from .corpora import Corpus, graphs_of

logger = logging.getLogger("spacy_argmine")

_SCORES = "scores.json"


@dataclass(frozen=True)
class Training:
    """What `train` gives. With folds, `pipeline` is that of the first."""

    #: The folder to load, which a run that is only prepared does not have yet.
    pipeline: Path
    #: On the test documents. Empty for a run that is only prepared.
    scores: dict[str, Any]


def train(
    corpus: StrPath,
    output: StrPath,
    *,
    dev: StrPath | None = None,
    test: StrPath | None = None,
    folds: int | None = None,
    by: str | None = None,
    format: str | None = None,
    lang: str = "en",
    encoder: str | None = None,
    adapter_rank: int = 0,
    start_from: str | None = None,
    decoder: str | None = None,
    scheme: StrPath | None = None,
    epochs: int = EPOCHS,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    prepare_only: bool = False,
    resume: bool = False,
    skip_errors: bool = False,
    gpu_id: int = -1,
) -> Training:
    """Train, score and store a pipeline for your own annotations.

    Args:
        corpus: Annotated documents or labelled pairs, in any format.
        output: A new folder.
        dev: Documents to choose the best epoch on. By default a tenth is held out.
        test: Documents to report scores on. By default a tenth is held out.
        folds: Cross-validate, with this many folds.
        by: What is held out whole: "topic" or "text". By default topics, if there are five.
        format: A format or a published corpus. By default it is detected.
        lang: The corpus's language.
        encoder: A Hugging Face model, as NAME or NAME@REVISION, or a folder.
        adapter_rank: Train and store only adapters of this rank.
        start_from: A bundled or trained pipeline whose weights to start from.
        decoder: "tree", "ilp" or "graph". By default, what the corpus needs.
        scheme: A BRAT annotation.conf, whose links are allowed too.
        epochs: Passes over the training documents.
        seed: For the splits and the weights.
        settings: Changes to the config, such as `{"training.patience": 300}`.
        prepare_only: Stop once the corpus and the config are written.
        resume: Go on with the corpus and the config that `output` holds.
        skip_errors: Leave out a document that cannot be read, with a notice.
        gpu_id: The GPU to use, or -1 for the CPU.

    Example:
        run = spacy_argmine.train("examples/comments", "my-model", epochs=1)
        nlp = spacy_argmine.load(run.pipeline)
    """
    use_gpu(gpu_id)
    output = Path(output)
    with guarded([output], []):
        if _runs_in(output) and not resume:
            raise ArgmineError(
                f"{output}: holds a training run; add `resume`, or name a new folder"
            )
        if not _runs_in(output):
            if output.exists() and (output.is_file() or any(output.iterdir())):
                raise ArgmineError(f"{output}: is in use; name a new folder")
            if start_from and (encoder or adapter_rank):
                raise ArgmineError(
                    "`start_from` brings its encoder: drop `encoder` and `adapter_rank`"
                )
            if folds and (dev or test):
                raise ArgmineError("`folds` makes its own splits: drop `dev` and `test`")
            if epochs < 1 or (folds is not None and folds < 2):
                raise ArgmineError("`epochs` must be 1 or more, and `folds` 2 or more")
            if by not in (None, "topic", "text"):
                raise ArgmineError(f"`by` cannot be {by!r}: choose topic or text")
            blank(lang)
            allowed = read_conf(Path(scheme)) if scheme else None
            recipe = Recipe(lang, encoder, start_from, adapter_rank, decoder, epochs, seed, allowed)
            given = _read(Path(corpus), format, {"dev": dev, "test": test}, skip_errors)
            with replacing(output) as new:
                for name, own in _plan(given, folds, by, seed).items():
                    _announce(output / name, own)
                    experiments.prepare(own, recipe, settings or {}, new / name, output / name)
        scores = {} if prepare_only else _run_all(output, gpu_id)
    return Training(_runs_in(output)[0] / experiments.PIPELINE, scores)


def _run_all(output: Path, gpu_id: int) -> dict[str, Any]:
    meta = {"name": re.sub(r"\W+", "_", output.resolve().name.lower(), flags=re.ASCII)}
    folders = _runs_in(output)
    each = [experiments.run(folder, gpu_id, meta) for folder in folders]
    scores = each[0] if len(each) == 1 else experiments.over_folds(folders, each)
    write_json(scores, output / _SCORES)
    return scores


def check_scores_file(path: Path, output: Path, inputs: Iterable[object]) -> None:
    """A copy of the scores may replace neither an input nor what the run in `output` needs."""
    check_output(path, inputs)
    if path.is_dir() or path.resolve() == output.resolve():
        raise ArgmineError(f"{path}: is a folder, where a file name is needed")
    if path.resolve().is_relative_to(output.resolve()):
        first = path.resolve().relative_to(output.resolve()).parts[0]
        if first in experiments.CONTENTS or first.startswith("fold-"):
            raise ArgmineError(f"{path}: belongs to the run; choose another name for the scores")


def train_config(
    config: StrPath,
    output: StrPath,
    *,
    settings: Mapping[str, Any] | None = None,
    resume: bool = False,
    gpu_id: int = -1,
) -> Path:
    """Train any spaCy config as `spacy train` does, but resumably. Gives the best checkpoint.

    Args:
        config: The config's path.
        output: The folder for `model-best` and `model-last`, which are replaced.
        settings: Changes to the config, such as `{"paths.train": "train.spacy"}`.
        resume: Go on from `model-last`, if it is there, as if the run had not stopped.
        gpu_id: The GPU to use, or -1 for the CPU.

    Example:
        from spacy_argmine import tools

        spacy_argmine.convert("examples/comments", "gold.spacy")
        paths = {"paths.train": "gold.spacy", "paths.dev": "gold.spacy", "paths.vectors": None}
        small = {"components.argument_tagger.model.width": 8, "training.max_steps": 1}
        best = tools.train_config("configs/eger/blcc.cfg", "run", settings=paths | small)
    """
    use_gpu(gpu_id)
    read = experiments.read_config(Path(config), settings or {})
    for name in (resumable.BEST, resumable.LAST):
        check_output(Path(output, name), [config])
    resumable.train(read, Path(output), gpu_id, resume=resume)
    return Path(output, resumable.BEST)


def calibrate(
    model: Model,
    corpus: Corpus,
    output: StrPath | None = None,
    *,
    roles: Mapping[str, str] | None = None,
    gpu_id: int = -1,
) -> Language:
    """Make a pipeline's scores the probability of being exactly right.

    Given 50 essays whose labels have roles, it also chooses when the feedback's checklist says
    "found" and "missing".

    Args:
        model: A name or a folder, or a loaded pipeline, which is changed.
        corpus: Gold documents that it was not trained on, or their path.
        output: A new folder to save the pipeline in, or one that holds only another pipeline.
        roles: For a scheme of your own, each label's role. The pipeline then gives them to units.
        gpu_id: The GPU to use, or -1 for the CPU.

    Example:
        nlp = spacy_argmine.calibrate("essays", "examples/comments")
    """
    inputs = [corpus, None if isinstance(model, Language) else locate(model)]
    with guarded([output], inputs), staged(Path(output)) if output else nullcontext() as folder:
        golds, nlp = graphs_of(corpus), load_checked(model, gpu_id)
        if roles:
            tuning.give_roles(nlp, roles)
        tuning.calibrate(nlp, golds)
        if folder:
            nlp.to_disk(folder)
    return nlp


def _runs_in(folder: Path) -> list[Path]:
    folders = [folder, *sorted(folder.glob("fold-*"), key=lambda p: (len(p.name), p.name))]
    return [f for f in folders if (f / experiments.CONFIG).is_file() and (f / "corpus").is_dir()]


def _read(
    corpus: Path, format: str | None, given: Mapping[str, StrPath | None], skip_errors: bool
) -> splits.Splits:
    skipped: list[ArgmineError] | None = [] if skip_errors else None
    found = splits.read_splits(corpus, format, skipped)
    found |= {name: read_corpus(path, None, skipped) for name, path in given.items() if path}
    if others := sorted(set(found) - {*SPLITS, ALL}):
        logger.warning(f"{corpus}: {', '.join(others)} will not be used")
    found = {name: graphs for name, graphs in found.items() if name not in others}
    if len({bool(graph.topic) for graphs in found.values() for graph in graphs}) > 1:
        raise ArgmineError(
            f"{corpus}: some documents are pairs and some are not; train on one kind"
        )
    return found


def _plan(
    given: splits.Splits, folds: int | None, by: str | None, seed: int
) -> dict[str, splits.Splits]:
    if folds is None and given.get("dev") and given.get("test"):
        return {"": splits.complete(given, seed)}
    pool = [graph for name in given if folds or name in ("train", ALL) for graph in given[name]]
    if by == "topic" and not any(map(splits.topic_of, pool)):
        raise ArgmineError("`by` is topic, but no document has one")
    if (by := by or splits.choose_grouping(pool, folds)) == "topic":
        logger.log(STATUS, "whole topics are held out")
    if folds is None:
        return {"": splits.complete(given, seed, by)}
    return {f"fold-{n}": own for n, own in enumerate(splits.folds(pool, folds, seed, by), 1)}


def _announce(folder: Path, drawn: splits.Splits) -> None:
    sizes = ", ".join(f"{len(graphs)} {name}" for name, graphs in drawn.items())
    logger.log(STATUS, f"{folder}: {sizes} document(s)")
    keys = ({(graph.topic, text_key(graph.text)) for graph in own} for own in drawn.values())
    if shared := sum(count > 1 for count in Counter(key for own in keys for key in own).values()):
        logger.warning(f"{shared} text(s) are in two splits; argmine check lists them")

"""Training a pipeline on a user's annotations, and calibrating one."""

import logging
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language

from .._corpus import StrPath, read_corpus
from .._defaults import EPOCHS
from .._doc.languages import blank
from .._errors import ArgmineError
from .._formats.brat.conf import read_conf
from .._io.output import replacing, write_json
from .._loading import Model, load_checked, use_gpu
from .._metrics.statistics import over_runs
from .._progress import STATUS
from .._text.similarity import text_key
from .._training import splits
from .._training.export import staged
from .._training.recipe import Recipe
from . import experiments, exporting
from .corpora import Corpus, graphs_of

logger = logging.getLogger("spacy_argmine")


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
        corpus: Annotated documents, in any format.
        output: A new folder.
        dev: Documents to choose the best epoch on. By default a tenth is held out.
        test: Documents to report scores on. By default a tenth is held out.
        folds: Cross-validate, with this many folds.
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
    if _runs_in(output) and not resume:
        raise ArgmineError(f"{output}: holds a training run; add `resume`, or name a new folder")
    if not _runs_in(output):
        if output.exists() and (output.is_file() or any(output.iterdir())):
            raise ArgmineError(f"{output}: is in use; name a new folder")
        if start_from and (encoder or adapter_rank):
            raise ArgmineError("`start_from` brings its encoder: drop `encoder` and `adapter_rank`")
        if folds and (dev or test):
            raise ArgmineError("`folds` makes its own splits: drop `dev` and `test`")
        if epochs < 1 or (folds is not None and folds < 2):
            raise ArgmineError("`epochs` must be 1 or more, and `folds` 2 or more")
        blank(lang)
        allowed = read_conf(Path(scheme)) if scheme else None
        recipe = Recipe(lang, encoder, start_from, adapter_rank, decoder, epochs, seed, allowed)
        given = _read(Path(corpus), format, {"dev": dev, "test": test}, [] if skip_errors else None)
        with replacing(output) as new:
            for name, own in _plan(given, folds, seed).items():
                _announce(output / name, own)
                experiments.prepare(own, recipe, settings or {}, new / name, output / name)
    pipeline = _runs_in(output)[0] / experiments.PIPELINE
    if prepare_only:
        return Training(pipeline, {})
    details = {"name": re.sub(r"\W+", "_", output.resolve().name.lower(), flags=re.ASCII)}
    each = [experiments.run(folder, gpu_id, details) for folder in _runs_in(output)]
    scores = each[0]
    if len(each) > 1:
        scores = {**over_runs(each), "documents": sum(fold["documents"] for fold in each)}
    write_json(scores, output / "scores.json")
    return Training(pipeline, scores)


def calibrate(
    model: Model, corpus: Corpus, output: StrPath | None = None, *, gpu_id: int = -1
) -> Language:
    """Make a pipeline's scores the probability of being exactly right.

    Args:
        model: A name or a folder, or a loaded pipeline, which is changed.
        corpus: Gold documents that it was not trained on, or their path.
        output: A folder to save the pipeline in.
        gpu_id: The GPU to use, or -1 for the CPU.

    Example:
        nlp = spacy_argmine.calibrate("essays", "examples/comments")
    """
    golds, nlp = graphs_of(corpus), load_checked(model, gpu_id)
    with staged(Path(output)) if output else nullcontext() as folder:
        exporting.calibrate(nlp, golds)
        if folder:
            nlp.to_disk(folder)
    return nlp


def _runs_in(folder: Path) -> list[Path]:
    folders = [folder, *sorted(folder.glob("fold-*"), key=lambda p: (len(p.name), p.name))]
    return [f for f in folders if (f / experiments.CONFIG).is_file() and (f / "corpus").is_dir()]


def _read(
    corpus: Path, format: str | None, given: Mapping[str, StrPath | None], skipped: Any
) -> splits.Splits:
    parts = splits.read_splits(corpus, format, skipped)
    parts |= {name: read_corpus(path, None, skipped) for name, path in given.items() if path}
    if any(graph.topic for graphs in parts.values() for graph in graphs):
        raise ArgmineError(
            f"{corpus}: holds pairs, which spacy train learns with configs/debate.cfg"
        )
    if others := sorted(set(parts) - {"train", "dev", "test", "all"}):
        logger.warning(f"{corpus}: {', '.join(others)} will not be used")
    return {name: graphs for name, graphs in parts.items() if name not in others}


def _plan(parts: splits.Splits, folds: int | None, seed: int) -> dict[str, splits.Splits]:
    if folds is None:
        return {"": splits.complete(parts, seed)}
    graphs = [graph for part in parts.values() for graph in part]
    return {f"fold-{n}": own for n, own in enumerate(splits.folds(graphs, folds, seed), 1)}


def _announce(folder: Path, parts: splits.Splits) -> None:
    logger.log(
        STATUS, f"{folder}: {', '.join(f'{len(v)} {k}' for k, v in parts.items())} document(s)"
    )
    counts = Counter(key for part in parts.values() for key in {text_key(g.text) for g in part})
    if shared := sum(count > 1 for count in counts.values()):
        logger.warning(f"{shared} text(s) are in two splits; argmine check lists them")

"""`argmine train`"""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from .. import _experiments as experiments
from .._errors import ArgmineError
from .._formats.brat_conf import read_conf
from .._formats.corpus import read_corpus
from .._formats.docbin import blank
from .._formats.folders import replacing
from .._loading import use_gpu
from .._metrics.statistics import over_runs
from .._text.similarity import text_key
from .._training import partitions
from .._training.recipe import Recipe
from . import common


def train(
    corpus: Annotated[Path, typer.Argument(help="Annotated documents, in any format.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new folder.")],
    dev: Annotated[Path | None, typer.Option(help="Documents to choose the best epoch on.")] = None,
    test: Annotated[Path | None, typer.Option(help="Documents to report scores on.")] = None,
    folds: Annotated[
        int | None, typer.Option(min=2, help="Cross-validate, with this many folds.")
    ] = None,
    from_format: common.FromFormat = None,
    lang: common.Lang = "en",
    encoder: Annotated[
        str | None,
        typer.Option(help="A Hugging Face model, as NAME or NAME@REVISION, or a folder."),
    ] = None,
    adapter_rank: Annotated[
        int, typer.Option(min=0, help="Train and store only adapters of this rank.")
    ] = 0,
    start_from: Annotated[
        str | None, typer.Option(metavar="MODEL", help="A bundled or trained pipeline.")
    ] = None,
    decoder: Annotated[
        str | None, typer.Option(help="tree, ilp or graph. Default: what the corpus needs.")
    ] = None,
    scheme: Annotated[
        Path | None, typer.Option(help="A BRAT annotation.conf, whose links are allowed too.")
    ] = None,
    epochs: Annotated[int, typer.Option(min=1)] = Recipe.epochs,
    seed: int = 0,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change the config. Repeatable."),
    ] = None,
    prepare_only: Annotated[
        bool, typer.Option("--prepare-only", help="Stop once the config is written.")
    ] = False,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the corpus and config that DIR holds.")
    ] = False,
    scores_file: Annotated[
        Path | None, typer.Option("--scores", metavar="FILE", help="Also write the scores here.")
    ] = None,
    skip_errors: common.SkipErrors = False,
    gpu_id: common.GpuId = -1,
) -> None:
    """Train, score and store a pipeline for your own annotations."""
    use_gpu(gpu_id)
    if _runs_in(output) and not resume:
        raise ArgmineError(f"{output}: holds a training run; add --resume, or name a new folder")
    if not _runs_in(output):
        if output.exists() and (output.is_file() or any(output.iterdir())):
            raise ArgmineError(f"{output}: is in use; name a new folder")
        if start_from and (encoder or adapter_rank):
            raise ArgmineError("--start-from brings its encoder: drop --encoder and --adapter-rank")
        if folds and (dev or test):
            raise ArgmineError("--folds makes its own splits: drop --dev and --test")
        blank(lang)
        overrides = dict(map(_parse_setting, settings or []))
        allowed = read_conf(scheme) if scheme else None
        recipe = Recipe(lang, encoder, start_from, adapter_rank, decoder, epochs, seed, allowed)
        parts = _read(corpus, from_format, {"dev": dev, "test": test}, [] if skip_errors else None)
        with replacing(output) as new:
            for name, own in _plan(parts, folds, seed).items():
                _announce(output / name, own)
                experiments.prepare(own, recipe, overrides, new / name, output / name)
    if prepare_only:
        common.notify(f"edit {experiments.CONFIG} in {output} if you wish, then add --resume")
        return
    details = {"name": re.sub(r"\W+", "_", output.resolve().name.lower(), flags=re.ASCII)}
    each = [experiments.run(folder, gpu_id, details) for folder in _runs_in(output)]
    scores = each[0]
    if len(each) > 1:
        scores = {**over_runs(each), "documents": sum(fold["documents"] for fold in each)}
    common.report_scores(scores, output / "scores.json")
    if scores_file is not None:
        common.write_json(scores, scores_file)
    common.notify(f"the pipeline is {_runs_in(output)[0] / experiments.PIPELINE}")


def _runs_in(folder: Path) -> list[Path]:
    folders = [folder, *sorted(folder.glob("fold-*"), key=lambda p: (len(p.name), p.name))]
    return [f for f in folders if (f / experiments.CONFIG).is_file() and (f / "corpus").is_dir()]


def _read(
    corpus: Path, format: str | None, given: dict[str, Path | None], skipped: Any
) -> partitions.Parts:
    parts = partitions.read_parts(corpus, format, skipped)
    parts |= {name: list(read_corpus(path, None, skipped)) for name, path in given.items() if path}
    if any(graph.topic for graphs in parts.values() for graph in graphs):
        raise ArgmineError(
            f"{corpus}: holds pairs, which spacy train learns with configs/debate.cfg"
        )
    if others := sorted(set(parts) - {"train", "dev", "test", "all"}):
        common.notify(f"note: {corpus}: {', '.join(others)} will not be used")
    return {name: graphs for name, graphs in parts.items() if name not in others}


def _plan(parts: partitions.Parts, folds: int | None, seed: int) -> dict[str, partitions.Parts]:
    if folds is None:
        return {"": partitions.complete(parts, seed)}
    graphs = [graph for part in parts.values() for graph in part]
    return {f"fold-{n}": own for n, own in enumerate(partitions.folds(graphs, folds, seed), 1)}


def _announce(folder: Path, parts: partitions.Parts) -> None:
    common.notify(f"{folder}: {', '.join(f'{len(v)} {k}' for k, v in parts.items())} document(s)")
    counts = Counter(key for part in parts.values() for key in {text_key(g.text) for g in part})
    if shared := sum(count > 1 for count in counts.values()):
        common.notify(f"note: {shared} text(s) are in two splits; argmine check lists them")


def _parse_setting(option: str) -> tuple[str, Any]:
    key, equals, value = option.partition("=")
    if not equals or "." not in key:
        raise ArgmineError(f"--set {option}: expected a setting such as training.patience=300")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value

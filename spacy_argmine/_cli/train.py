"""`argmine train`"""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from .._defaults import EPOCHS
from .._errors import ArgmineError
from . import common


def train(
    corpus: Annotated[Path, typer.Argument(help="Annotated documents or pairs, in any format.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new folder.")],
    dev: Annotated[Path | None, typer.Option(help="Documents to choose the best epoch on.")] = None,
    test: Annotated[Path | None, typer.Option(help="Documents to report scores on.")] = None,
    folds: Annotated[
        int | None, typer.Option(min=2, help="Cross-validate, with this many folds.")
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(help="Hold out by topic or text. Default: topic, if there are five."),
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
    epochs: Annotated[int, typer.Option(min=1)] = EPOCHS,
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
    from .._tasks.training import check_scores_file, train

    if scores_file:
        check_scores_file(scores_file, output, [corpus, dev, test, scheme])
    run = train(
        corpus,
        output,
        dev=dev,
        test=test,
        folds=folds,
        by=by,
        format=from_format,
        lang=lang,
        encoder=encoder,
        adapter_rank=adapter_rank,
        start_from=start_from,
        decoder=decoder,
        scheme=scheme,
        epochs=epochs,
        seed=seed,
        settings=dict(map(_parse_setting, settings or [])),
        prepare_only=prepare_only,
        resume=resume,
        skip_errors=skip_errors,
        gpu_id=gpu_id,
    )
    if prepare_only:
        common.notify(f"edit config.cfg in {output} if you wish, then add --resume")
    else:
        common.report_scores(run.scores, scores_file)
        common.notify(f"the pipeline is {run.pipeline}")


def _parse_setting(option: str) -> tuple[str, Any]:
    key, equals, value = option.partition("=")
    if not equals or "." not in key:
        raise ArgmineError(f"--set {option}: expected a setting such as training.patience=300")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value

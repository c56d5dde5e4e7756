"""`argmine sweep`"""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer

from .._errors import ArgmineError
from .._formats.corpus import SUFFIXES, read_corpus
from .._formats.essays import SPLITS
from .._formats.files import read_bytes
from .._formats.text import BOM, decode
from .._graph.pairs import Pair, pairs_of
from .._loading import use_gpu
from .._topics import sweeping
from .._views.scores import render_sweep
from .common import GpuId, notify, write_json


def sweep(
    config: Annotated[Path, typer.Argument(help="A spaCy config with one pair classifier.")],
    corpus: Annotated[
        Path, typer.Argument(help="A folder with train, dev and test, as .spacy or .jsonl.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A JSON file. Runs that it holds are skipped.")
    ],
    runs: Annotated[
        Path | None, typer.Option(help="A YAML file that gives each run's settings by its name.")
    ] = None,
    only: Annotated[list[str] | None, typer.Option(help="Do only this run. Repeatable.")] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=A,B", help="Try each of these values. Repeatable."),
    ] = None,
    leave_one_out: Annotated[
        bool,
        typer.Option("--leave-one-out", help="Test on each topic of the whole CORPUS in turn."),
    ] = False,
    gpu_id: GpuId = -1,
) -> None:
    """Train and score a pair classifier under many settings, resuming where it stopped."""
    use_gpu(gpu_id)
    plan = sweeping.expand(_read_runs(runs, only or []), dict(map(_parse_values, vary or [])))
    results = _read_mapping(output, json.loads) if output.exists() else {}
    if results and "runs" not in results:
        raise ArgmineError(f"{output}: holds something other than a sweep; choose another name")
    if leave_one_out:
        folds = sweeping.leave_one_topic_out(_read_pairs(corpus))
    else:
        folds = [sweeping.Fold("", *(_read_pairs(_find(corpus, name)) for name in SPLITS))]
    for name in sweeping.sweep(config, plan, folds, results):
        write_json(results, output)
        notify(f"done: {name}")
    sys.stdout.write(render_sweep({name: results["runs"][name] for name in plan}))


def _find(folder: Path, name: str) -> Path:
    found = [path for suffix in SUFFIXES.values() if (path := folder / f"{name}{suffix}").exists()]
    if len(found) != 1:
        raise ArgmineError(f"{folder}: must hold one of {name}.spacy and {name}.jsonl")
    return found[0]


def _read_pairs(path: Path) -> list[Pair]:
    if not (pairs := list(pairs_of(read_corpus(path)))):
        raise ArgmineError(f"{path}: holds no labelled pairs")
    return pairs


def _read_mapping(path: Path, parse: Any) -> dict[str, Any]:
    text = decode(read_bytes(path), str(path)).lstrip(BOM)
    try:
        content = parse(text)
    except ValueError as error:
        raise ArgmineError(f"{path}: {error}") from None
    if not isinstance(content, dict):
        raise ArgmineError(f"{path}: expected a mapping from names")
    return content


def _read_runs(path: Path | None, only: list[str]) -> dict[str, Any]:
    runs = {
        str(k): v or {} for k, v in (_read_mapping(path, srsly.yaml_loads) if path else {}).items()
    }
    if not all(isinstance(settings, dict) for settings in runs.values()):
        raise ArgmineError(f"{path}: expected lines such as 'small: {{filters: 20}}'")
    if unknown := [name for name in only if name not in runs]:
        raise ArgmineError(f"--only {unknown[0]}: --runs has no run of that name")
    return {name: runs[name] for name in only or runs}


def _parse_values(option: str) -> tuple[str, list[Any]]:
    key, _, values = option.partition("=")
    if not values:
        raise ArgmineError(f"--vary {option}: expected KEY=A,B")
    try:
        return key, json.loads(f"[{values}]")
    except ValueError:
        return key, values.split(",")

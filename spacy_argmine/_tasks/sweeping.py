"""Training many small pair classifiers on the same data, resumably."""

import hashlib
import json
import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import spacy
import srsly
from spacy.language import DEFAULT_CONFIG
from spacy.training.initialize import load_vectors_into_model
from spacy.util import load_config, load_model_from_config, registry
from spacy.vocab import Vocab
from thinc.api import Config, fix_random_seed

from .._corpus import StrPath, read_corpus
from .._datasets.splits import SPLITS
from .._errors import ArgmineError
from .._formats.table import SUFFIXES
from .._graph.pairs import Pair, pairs_of
from .._io.files import read_bytes
from .._io.guard import guarded
from .._io.output import write_json
from .._io.text import BOM, decode
from .._loading import use_gpu
from .._metrics.pairs import SUMMARY, score_pairs
from .._progress import STATUS
from .._training.loop import Progress, run_steps
from .._training.pair_batcher import PairBatcher
from .._training.splits import split, topic_key
from .classifying import classifiers

logger = logging.getLogger("spacy_argmine")

VERSION = 1
Settings = Mapping[str, Any]
#: Stored fingerprints depend on this table.
_BOILERPLATE = {
    "nlp": "disabled tokenizer before_creation after_creation after_pipeline_creation",
    "training": "dropout accumulate_gradient frozen_components annotating_components "
    "before_to_disk before_update",
    "initialize": "init_tok2vec vocab_data lookups before_init after_init components tokenizer",
}


class Fold(NamedTuple):
    name: str
    train: list[Pair]
    dev: list[Pair]
    test: list[Pair]


def leave_one_topic_out(pairs: Sequence[Pair]) -> list[Fold]:
    """A fold for each topic, named by its number. A tenth of the other topics are its dev data."""
    keys = [topic_key(pair.topic) for pair in pairs]
    folds = []
    for number, held in enumerate(dict.fromkeys(keys), 1):
        rest = [pair for pair, key in zip(pairs, keys, strict=True) if key != held]
        drawn = split(rest, [key for key in keys if key != held], {"train": 9, "dev": 1}, number)
        test = [pair for pair, key in zip(pairs, keys, strict=True) if key == held]
        folds.append(Fold(f"topic-{number}", drawn["train"], drawn["dev"], test))
    return folds


def expand(runs: Mapping[str, Settings], grid: Mapping[str, Sequence[Any]]) -> dict[str, Settings]:
    """Each run with each combination of the grid's values."""
    expanded: dict[str, Settings] = {}
    for (name, settings), values in product((runs or {"": {}}).items(), product(*grid.values())):
        chosen = dict(zip(grid, values, strict=True))
        varied = [f"{key}={value}" for key, value in chosen.items() if len(grid[key]) > 1]
        expanded[" ".join([name, *varied]).strip() or "default"] = {**settings, **chosen}
    return expanded


def make_config(path: Path, settings: Settings) -> Config:
    """A setting without a dot belongs to the model of the config's first component."""
    try:
        prefix = f"components.{load_config(path)['nlp']['pipeline'][0]}.model."
        overrides = {(key if "." in key else prefix + key): v for key, v in settings.items()}
        config = load_config(path, overrides)
        load_model_from_config(config.copy(), auto_fill=True)
    except Exception as error:  # confection, pydantic and our own builders all raise here
        raise ArgmineError(f"{path}: {error}") from None
    return config


def sweep(
    config: StrPath,
    corpus: StrPath,
    output: StrPath,
    *,
    runs: StrPath | None = None,
    only: Sequence[str] = (),
    vary: Mapping[str, Sequence[Any]] | None = None,
    leave_one_out: bool = False,
    gpu_id: int = -1,
) -> dict[str, Any]:
    """Train and score a pair classifier under many settings, and give each run's results.

    Args:
        config: A spaCy config with one pair classifier.
        corpus: A folder with train, dev and test, as .spacy or .jsonl.
        output: A JSON file for the results. The runs that it holds already are skipped.
        runs: A YAML file that gives each run's settings by its name.
        only: Do only these of its runs.
        vary: For each setting, the values to try.
        leave_one_out: Test on each topic of the whole corpus in turn.
        gpu_id: The GPU to use, or -1 for the CPU.

    Example:
        spacy_argmine.split("examples/pairs.csv", "splits", by="pair")
        settings = {"initialize.vectors": [None], "training.max_epochs": [1], "filters": [4, 8]}
        spacy_argmine.sweep("configs/laha.cfg", "splits", "sweep.json", vary=settings)
    """
    use_gpu(gpu_id)
    corpus, output = Path(corpus), Path(output)
    sources = [corpus] if leave_one_out else [_find(corpus, name) for name in SPLITS]
    with guarded([output], [config, runs, *sources]):
        plan = expand(_read_runs(Path(runs) if runs else None, only), vary or {})
        results = _read_mapping(output, json.loads) if output.exists() else {}
        if results and "runs" not in results:
            raise ArgmineError(f"{output}: holds something other than a sweep; choose another name")
        pairs = list(map(_read_pairs, sources))
        folds = leave_one_topic_out(*pairs) if leave_one_out else [Fold("", *pairs)]
        for name in fill_in(Path(config), plan, folds, results):
            write_json(results, output)
            logger.log(STATUS, f"done: {name}")
    return {name: results["runs"][name] for name in plan}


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


def _read_runs(path: Path | None, only: Sequence[str]) -> dict[str, Any]:
    runs = {
        str(k): v or {} for k, v in (_read_mapping(path, srsly.yaml_loads) if path else {}).items()
    }
    if not all(isinstance(settings, dict) for settings in runs.values()):
        raise ArgmineError(f"{path}: expected lines such as 'small: {{filters: 20}}'")
    if unknown := [name for name in only if name not in runs]:
        raise ArgmineError(f"`only` {unknown[0]}: `runs` has no run of that name")
    return {name: runs[name] for name in only or runs}


def fill_in(
    config_path: Path, runs: Mapping[str, Settings], folds: Sequence[Fold], results: dict[str, Any]
) -> Iterator[str]:
    """Add to `results` whatever it lacks, yielding the name of each fold of a run as it ends."""
    if results.setdefault("version", VERSION) != VERSION:
        raise ArgmineError("the output was written by another release; choose another name")
    tested = [[f.name, len(f.train), len(f.dev), _labelled(f.test)] for f in folds]
    data = _digest([*tested, *_labelled(folds[0].train)])
    configs = {name: make_config(config_path, settings) for name, settings in runs.items()}
    stored = results.setdefault("runs", {})
    prints = {name: _digest([data, _essence(config)]) for name, config in configs.items()}
    for name in runs.keys() & stored.keys():
        whole = _digest([data, configs[name].interpolate()])  # stored for a filled config
        if stored[name]["fingerprint"] not in (prints[name], whole):
            raise ArgmineError(f"the output holds {name!r} for other data or settings")
    for name, fold in product(runs, folds):
        new = {"settings": dict(runs[name]), "fingerprint": prints[name], "folds": {}}
        run = stored.setdefault(name, new)
        if fold.name not in run["folds"]:
            run["folds"][fold.name] = _train(configs[name], fold)
            if len(run["folds"]) == len(folds):
                run.update({own: _means(run["folds"], own) for own in ("dev", "test")})
            yield f"{name} {fold.name}".strip()


def _labelled(pairs: Sequence[Pair]) -> list[Any]:
    """What stored fingerprints take from each pair."""
    return [(pair.topic, pair.text, pair.scores) for pair in pairs]


def _essence(config: Config) -> dict[str, Any]:
    """Equal for a config that spells out spaCy's required defaults and one that does not."""
    essence, defaults = dict(config.interpolate()), DEFAULT_CONFIG.interpolate()
    for section in essence.keys() & _BOILERPLATE.keys():
        for key in _BOILERPLATE[section].split():
            if essence[section].get(key) == defaults[section][key]:
                essence[section].pop(key, None)
    return essence


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


@lru_cache(maxsize=1)
def _vocab(lang: str, vectors: str | None) -> Vocab:
    nlp = spacy.blank(lang)
    if vectors:
        try:
            load_vectors_into_model(nlp, vectors)
        except OSError:
            raise ArgmineError(f"no vectors {vectors}: run spacy download {vectors}") from None
    return nlp.vocab


def _train(config: Config, fold: Fold) -> dict[str, Any]:
    """Train for `max_epochs`, keep the epoch that is best on dev, and score that on test."""
    started, filled = time.perf_counter(), config.interpolate()
    vocab = _vocab(filled["nlp"]["lang"], filled.get("initialize", {}).get("vectors"))
    nlp = load_model_from_config(config.copy(), vocab=vocab, auto_fill=True)
    training = nlp.config.interpolate()["training"]
    tools = registry.resolve({key: training[key] for key in ("batcher", "optimizer")})
    batcher, optimizer, pipe = tools["batcher"], tools["optimizer"], classifiers(nlp)[0]
    if not isinstance(batcher, PairBatcher) or training["max_epochs"] < 1:
        raise ArgmineError("a sweep needs spacy-argmine.PairBatcher.v1 and training.max_epochs")
    fix_random_seed(training["seed"] or 0)
    pipe.initialize_pairs(fold.train)

    def learn(epoch: int, batch: list[Pair]) -> None:
        pipe.learn_pairs(batch)
        pipe.finish_update(optimizer)

    def evaluate() -> tuple[float, dict[str, Any]]:
        dev = _summary(score_pairs(fold.dev, pipe.predict_pairs(fold.dev)))
        return sum((w or 0) * dev.get(k, 0) for k, w in training["score_weights"].items()), dev

    epochs, progress = range(1, training["max_epochs"] + 1), Progress()
    batches = ((epoch, batch) for epoch in epochs for batch in batcher.epoch(fold.train))
    for scored in run_steps(batches, learn, optimizer, evaluate, progress):
        if scored and scored.step == progress.best[1]:
            best = {"epoch": scored.epoch, "dev": {**scored.scores, "score": scored.score}}
            weights = pipe.model.to_bytes()
    pipe.model.from_bytes(weights)
    test = _summary(score_pairs(fold.test, pipe.predict_pairs(fold.test)), cutoffs=True)
    return {**best, "test": test, "seconds": round(time.perf_counter() - started)}


def _summary(scores: Mapping[str, Any], cutoffs: bool = False) -> dict[str, float]:
    flat = {key: scores[key] for key in SUMMARY}
    if cutoffs and len(scores["pair_per_label"]) == 1:
        [label] = scores["pair_per_label"].values()
        flat |= {f"macro_{key}": value for key, value in label["macro"].items() if "@" in key}
        flat["mrr"] = label["mrr"]
    return {key: round(value, 4) for key, value in flat.items() if value is not None}


def _means(folds: Mapping[str, Any], name: str) -> dict[str, float]:
    rows = [fold[name] for fold in folds.values()]
    keys = dict.fromkeys(key for row in rows for key in row)
    return {key: round(fmean(row[key] for row in rows if key in row), 4) for key in keys}

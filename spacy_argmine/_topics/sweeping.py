"""Training many small pair classifiers on the same data, resumably."""

import hashlib
import json
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import spacy
from spacy.training.initialize import load_vectors_into_model
from spacy.util import load_config, load_model_from_config, registry
from spacy.vocab import Vocab
from thinc.api import Config, fix_random_seed

from .._errors import ArgmineError
from .._graph.pairs import Pair
from .._metrics.pairs import SUMMARY, score_pairs
from .._training.pair_batcher import PairBatcher
from .._training.splits import split, topic_key
from .classifying import classifiers

VERSION = 1
Settings = Mapping[str, Any]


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
        parts = split(rest, [key for key in keys if key != held], {"train": 9, "dev": 1}, number)
        test = [pair for pair, key in zip(pairs, keys, strict=True) if key == held]
        folds.append(Fold(f"topic-{number}", parts["train"], parts["dev"], test))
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
    config_path: Path, runs: Mapping[str, Settings], folds: Sequence[Fold], results: dict[str, Any]
) -> Iterator[str]:
    """Add to `results` whatever it lacks, yielding the name of each fold of a run as it ends."""
    if results.setdefault("version", VERSION) != VERSION:
        raise ArgmineError("the output was written by another release; choose another name")
    data = _digest([[f.name, len(f.train), len(f.dev), f.test] for f in folds] + folds[0].train)
    configs = {name: make_config(config_path, settings) for name, settings in runs.items()}
    stored = results.setdefault("runs", {})
    prints = {name: _digest([data, config.interpolate()]) for name, config in configs.items()}
    for name in runs.keys() & stored.keys():
        if stored[name]["fingerprint"] != prints[name]:
            raise ArgmineError(f"the output holds {name!r} for other data or settings")
    for name, fold in product(runs, folds):
        new = {"settings": dict(runs[name]), "fingerprint": prints[name], "folds": {}}
        run = stored.setdefault(name, new)
        if fold.name not in run["folds"]:
            run["folds"][fold.name] = _train(configs[name], fold)
            if len(run["folds"]) == len(folds):
                run.update({part: _means(run["folds"], part) for part in ("dev", "test")})
            yield f"{name} {fold.name}".strip()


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
    best: dict[str, Any] = {}
    for epoch in range(1, training["max_epochs"] + 1):
        for batch in batcher.epoch(fold.train):
            pipe.learn_pairs(batch)
            pipe.finish_update(optimizer)
            optimizer.step_schedules()
        dev = _summary(score_pairs(fold.dev, pipe.predict_pairs(fold.dev)))
        dev["score"] = sum((w or 0) * dev.get(k, 0) for k, w in training["score_weights"].items())
        if not best or dev["score"] > best["dev"]["score"]:
            best, weights = {"epoch": epoch, "dev": dev}, pipe.model.to_bytes()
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


def _means(folds: Mapping[str, Any], part: str) -> dict[str, float]:
    rows = [fold[part] for fold in folds.values()]
    keys = dict.fromkeys(key for row in rows for key in row)
    return {key: round(fmean(row[key] for row in rows if key in row), 4) for key in keys}

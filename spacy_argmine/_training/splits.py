"""Sharing documents out for training, choosing and testing, by the items and the seed alone."""

import logging
import random
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TypeVar

from .._corpus import read_corpus, splitter
from .._datasets.splits import ALL, SPLITS
from .._datasets.table import DATASETS
from .._errors import ArgmineError
from .._formats.detection import detect
from .._formats.table import SUFFIXES
from .._graph.graph import ArgumentGraph
from .._io.files import walk
from .._text.similarity import text_key
from .._text.topics import restate

logger = logging.getLogger("spacy_argmine")

T = TypeVar("T")


def topic_key(topic: str) -> str:
    """Equal for two wordings of one motion, as far as `restate` can tell."""
    return restate(topic).statement.lower()


def split(
    items: Sequence[T], groups: Sequence[Hashable], shares: Mapping[str, float], seed: int
) -> dict[str, list[T]]:
    """Share out whole groups. Each split that has a share gets at least one."""
    names = [name for name, share in shares.items() if share > 0]
    keys = list(dict.fromkeys(groups))
    if len(keys) < len(names):
        raise ArgmineError(f"{len(keys)} topic(s) or pair(s) cannot fill {len(names)} splits")
    random.Random(seed).shuffle(keys)
    bounds = [0]
    for position, share in enumerate(accumulate(shares[name] for name in names), 1):
        bound = round(len(keys) * share / sum(shares.values()))
        bounds.append(min(max(bound, bounds[-1] + 1), len(keys) - len(names) + position))
    split_of = {
        key: name
        for name, (start, end) in zip(names, pairwise(bounds), strict=True)
        for key in keys[start:end]
    }
    splits: dict[str, list[T]] = {name: [] for name in names}
    for item, group in zip(items, groups, strict=True):
        splits[split_of[group]].append(item)
    return splits


Splits = dict[str, list[ArgumentGraph]]
_SHARES = {"train": 80, "dev": 10, "test": 10}
_MIN_TOPICS = 5


def read_splits(path: Path, format: str | None, skipped: list[ArgmineError] | None) -> Splits:
    """The splits that a corpus comes with: as published, or as files or folders named train, dev
    and test. Documents outside those are in the split "all"."""
    files = [path / f"{name}{suffix}" for name in SPLITS for suffix in SUFFIXES.values()]
    files = [file for file in files if file.is_file()]
    if files and len({file.stem for file in files}) == len(files) and format not in DATASETS:
        if others := [f for f in walk(path) if f.suffix in SUFFIXES.values() and f not in files]:
            logger.warning(f"{path}: left out what is not train, dev or test, such as {others[0]}")
        return {file.stem: read_corpus(file, format, skipped) for file in files}
    graphs = read_corpus(path, format, skipped)
    split_of = splitter(format or detect(path))
    splits: Splits = {}
    for graph in graphs:
        splits.setdefault(split_of(graph), []).append(graph)
    return splits


def topic_of(graph: ArgumentGraph) -> str | None:
    """The key of the topic that its pairs are scored against, or that its corpus gives it."""
    topic = str(graph.topic or graph.metadata.get("topic") or "").strip()
    return topic_key(topic) if topic else None


def groups_of(graphs: Sequence[ArgumentGraph], by: str) -> list[Hashable]:
    """For each document, a key that it shares with those that must be in its split.

    Copies of one text stay together, or the test would reward remembering it. By "topic", so do
    the documents of one topic. A text that is paired with two topics is no copy of itself.
    """
    texts = [text_key(graph.text) for graph in graphs]
    if by != "topic":
        return list(texts)
    from networkx.utils import UnionFind  # slow to import

    topics, joined = list(map(topic_of, graphs)), UnionFind()
    keys = [("topic", t) if t else ("text", text) for t, text in zip(topics, texts, strict=True)]
    for graph, key, text in zip(graphs, keys, texts, strict=True):
        if not graph.topic:
            joined.union(key, ("text", text))
    return [joined[key] for key in keys]


def choose_grouping(graphs: Sequence[ArgumentGraph], folds: int | None) -> str:
    """Whole topics are held out where there are enough to leave most of them for training."""
    topics, needed = set(map(topic_of, graphs)) - {None}, max(_MIN_TOPICS, folds or 0)
    if len(topics) >= needed and len(set(groups_of(graphs, "topic"))) >= needed:
        return "topic"
    if len(topics) > 1:
        logger.warning(
            f"{len(topics)} topics are too few to hold some out, so test has those of training"
        )
    return "text"


def complete(splits: Mapping[str, Sequence[ArgumentGraph]], seed: int, by: str = "text") -> Splits:
    """Dev and test, where they are missing, are drawn from the training documents."""
    pool = [*splits.get("train", ()), *splits.get(ALL, ())]
    given = {name: list(splits[name]) for name in SPLITS[1:] if splits.get(name)}
    shares = {name: share for name, share in _SHARES.items() if name not in given}
    groups = groups_of(pool, by)
    _require(groups, by, len(shares), ", ".join(shares))
    return {**split(pool, groups, shares, seed), **given}


def folds(
    graphs: Sequence[ArgumentGraph], count: int, seed: int, by: str = "text"
) -> Iterator[Splits]:
    """Each document is tested once. Each fold draws its dev documents from its own training."""
    groups = groups_of(graphs, by)
    _require(groups, by, count, f"{count} folds")
    keys = list(dict.fromkeys(groups))
    random.Random(seed).shuffle(keys)
    for held in (set(keys[number::count]) for number in range(count)):
        test = [graph for graph, key in zip(graphs, groups, strict=True) if key in held]
        rest = [graph for graph, key in zip(graphs, groups, strict=True) if key not in held]
        yield complete({"train": rest, "test": test}, seed, by)


def _require(groups: Sequence[Hashable], by: str, count: int, purpose: str) -> None:
    if len(set(groups)) < count:
        raise ArgmineError(f"{len(set(groups))} different {by}(s) cannot fill {purpose}")

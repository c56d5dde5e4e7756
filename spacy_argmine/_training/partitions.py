"""Sharing a corpus's documents out for training, choosing and testing."""

import logging
import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from .._errors import ArgmineError
from .._formats.corpus import SPLITTERS, SUFFIXES, detect, read_corpus, split_by_folder
from .._formats.essays import SPLITS
from .._formats.files import walk
from .._graph.graph import ArgumentGraph
from .._text.similarity import text_key
from .splits import split

logger = logging.getLogger("spacy_argmine")

Parts = dict[str, list[ArgumentGraph]]
_SHARES = {"train": 80, "dev": 10, "test": 10}


def read_parts(path: Path, format: str | None, skipped: list[ArgmineError] | None) -> Parts:
    """The splits that a corpus comes with: as published, or as files or folders named train, dev
    and test. Documents outside those are in the part "all"."""
    files = [path / f"{name}{suffix}" for name in SPLITS for suffix in SUFFIXES.values()]
    files = [file for file in files if file.is_file()]
    if files and len({file.stem for file in files}) == len(files) and format not in SPLITTERS:
        if others := [f for f in walk(path) if f.suffix in SUFFIXES.values() and f not in files]:
            logger.warning(f"{path}: left out what is not train, dev or test, such as {others[0]}")
        return {file.stem: list(read_corpus(file, format, skipped)) for file in files}
    graphs = list(read_corpus(path, format, skipped))
    split_of = SPLITTERS.get(format or detect(path), split_by_folder)
    parts: Parts = {}
    for graph in graphs:
        parts.setdefault(split_of(graph) or "all", []).append(graph)
    return parts


def complete(parts: Mapping[str, Sequence[ArgumentGraph]], seed: int) -> Parts:
    """Dev and test, where they are missing, are drawn from the training documents."""
    pool = [*parts.get("train", ()), *parts.get("all", ())]
    given = {name: list(parts[name]) for name in SPLITS[1:] if parts.get(name)}
    shares = {name: share for name, share in _SHARES.items() if name not in given}
    return {**_split_texts(pool, shares, seed), **given}


def folds(graphs: Sequence[ArgumentGraph], count: int, seed: int) -> Iterator[Parts]:
    """Each document is tested once. Each fold draws its dev documents from its own training."""
    keys = list(dict.fromkeys(text_key(graph.text) for graph in graphs))
    if len(keys) < count:
        raise ArgmineError(f"{len(keys)} different text(s) cannot fill {count} folds")
    random.Random(seed).shuffle(keys)
    for held in (set(keys[number::count]) for number in range(count)):
        test = [graph for graph in graphs if text_key(graph.text) in held]
        rest = [graph for graph in graphs if text_key(graph.text) not in held]
        yield complete({"train": rest, "test": test}, seed)


def _split_texts(graphs: Sequence[ArgumentGraph], shares: Mapping[str, int], seed: int) -> Parts:
    """Copies of one text stay together, or the test would reward remembering it."""
    keys = [text_key(graph.text) for graph in graphs]
    if len(set(keys)) < len(shares):
        raise ArgmineError(f"{len(set(keys))} different text(s) cannot fill {', '.join(shares)}")
    return split(graphs, keys, shares, seed)

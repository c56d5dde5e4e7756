"""Eger et al.'s (2017) CoNLL files: five columns with distances, or three with positions."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

from ..._decoding.trees import ROOT
from ..._errors import ArgmineError, attempt
from ..._graph.graph import ArgumentGraph
from ..._graph.runs import Extents, Role, Run, Tag, graph_of_runs, repair, tags_of
from ..._graph.vocabulary import ATTACKS, SUPPORTS
from ..documents import Outcomes
from ..samples import Sample
from .bio import is_bio
from .token_tables import Line, cells_of, checked, join, read_blocks, write_blocks

logger = logging.getLogger("spacy_argmine")

_ABSOLUTE, _RELATIVE = 3, 5
_TAG = re.compile(r"([BI])-([^:]*)(?::([-+]?\d{1,9}):([^:]+))?(?::([^:]+))?")
_OURS = {"Support": SUPPORTS, "Attack": ATTACKS}
_THEIRS = {ours: theirs for theirs, ours in _OURS.items()}


def is_conll(sample: Sample) -> bool:
    return not is_bio(sample)


def read_conll(path: Path) -> Outcomes:
    """Either form. Predicted tags are repaired as Eger's scorer repairs them."""
    widths = [_ABSOLUTE, _RELATIVE]
    repaired = []

    def read(block: list[Line], name: str) -> ArgumentGraph:
        rows = []
        for position, line in enumerate(block, 1):
            rows.append(cells_of(line, position, widths))
            widths[:] = [len(rows[-1])]
        tags = [_parse(line, row[-1]) for line, row in zip(block, rows, strict=True)]
        runs = repair(tags)
        targets, sound = (_by_position if widths == [_ABSOLUTE] else _by_distance)(runs)
        for run, is_sound in zip(runs, sound, strict=True):
            if not is_sound or tags[run.start : run.end] != _tags_of_run(run):
                repaired.append(block[run.start].where)
                logger.info(f"{repaired[-1]}: the unit's tags are repaired")
        text, words = join((row[1] for row in rows), [*[" "] * (len(rows) - 1), ""])
        return graph_of_runs(text, words, runs, targets, name)

    for number, block in enumerate(read_blocks(path), 1):
        yield attempt(read, block, str(number))
    if repaired:
        logger.warning(f"repaired the tags of {len(repaired)} unit(s), the first at {repaired[0]}")


def _parse(line: Line, tag: str) -> Tag | None:
    if tag == "O":
        return None
    if (match := _TAG.fullmatch(tag)) is None:
        raise ArgmineError(
            f"{line.where}: {tag!r} is no tag like O, B-Claim:For or I-Premise:-1:Support"
        )
    bio, label, number, relation, stance = match.groups()
    return Tag(bio == "B", Role(label, stance, int(number or 0), _OURS.get(relation, relation)))


def _tags_of_run(run: Run) -> list[Tag | None]:
    return tags_of([Run(0, run.end - run.start, run.role)], run.end - run.start)


def _by_distance(runs: Sequence[Run]) -> tuple[list[int], list[bool]]:
    """Each run's target, and whether its tag was sound. Out of range means the last unit."""
    targets, sound = [], []
    for i, run in enumerate(runs):
        wanted = i + run.role.distance
        target = wanted if 0 <= wanted < len(runs) else len(runs) - 1
        targets.append(ROOT if target == i else target)
        sound.append(run.role.relation is None or i != target == wanted)
    return targets, sound


def _by_position(runs: Sequence[Run]) -> tuple[list[int], list[bool]]:
    """As `_by_distance`. A position at which no other unit begins gives no relation."""
    numbers = {run.start + 1: i for i, run in enumerate(runs)}
    found = (numbers.get(run.role.distance, ROOT) for run in runs)
    targets = [ROOT if target == i else target for i, target in enumerate(found)]
    pairs = zip(runs, targets, strict=True)
    return targets, [run.role.relation is None or target != ROOT for run, target in pairs]


def write_conll(
    graphs: Iterable[ArgumentGraph], file: BinaryIO, lang: str, absolute: bool = False
) -> None:
    write_blocks(graphs, file, lang, partial(_lines, absolute=absolute))


def _lines(graph: ArgumentGraph, words: Extents, runs: list[Run], absolute: bool) -> Iterator[str]:
    tags = ["O"] * len(words)
    for i, (start, end, (label, stance, distance, relation)) in enumerate(runs):
        parts = [checked(label)]
        if relation is not None:
            number = runs[i + distance].start + 1 if absolute else distance
            parts += [str(number), checked(_THEIRS.get(relation, relation))]
        name = ":".join([*parts, checked(stance)] if stance else parts)
        tags[start:end] = [f"B-{name}", *[f"I-{name}"] * (end - start - 1)]
    unused = "" if absolute else "_\t_\t"
    for number, ((start, end), tag) in enumerate(zip(words, tags, strict=True), 1):
        yield f"{number}\t{graph.text[start:end]}\t{unused}{tag}"

"""Writing BRAT standoff corpora."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from ..._graph.editing import with_units
from ..._graph.graph import ArgumentGraph
from ..._graph.units import CERTAIN, Unit
from ..._io.output import Files
from ..names import named
from .conf import CONF, render_conf

logger = logging.getLogger("spacy_argmine")

#: BRAT ends a fragment at each line break.
_LINE = re.compile(r"\S(?:[^\n\r]*\S)?")


def brat_files(graphs: Iterable[ArgumentGraph], lang: str) -> Files:
    """A score below 1 becomes a note, which BRAT shows when the annotation is pointed at."""
    written, renamed = [], set()

    def word(name: str, default: str) -> str:
        if (joined := "_".join(name.split()) or default) != name:
            renamed.add(f"{name!r} as {joined}")
        return joined

    for name, graph in named(graphs):
        written.append(_renamed(graph, word))
        yield f"{name}.txt", graph.text.encode()
        yield f"{name}.ann", "".join(f"{line}\n" for line in _lines(written[-1])).encode()
    yield CONF, render_conf(written).encode()
    if renamed:
        logger.warning(f"a BRAT name is one word, so wrote {', '.join(sorted(renamed))}")


def _renamed(graph: ArgumentGraph, word: Callable[[str, str], str]) -> ArgumentGraph:
    def rename(item: Any, default: str) -> Any:
        attributes = {word(name, "Attribute"): value for name, value in item.attributes.items()}
        return replace(item, label=word(item.label, default), attributes=attributes)

    units = {unit.id: rename(unit, "Unit") for unit in graph.units}
    return with_units(graph, units, [rename(r, "Relation") for r in graph.relations])


def _lines(graph: ArgumentGraph) -> Iterator[str]:
    attribute_ids, note_ids = count(1), count(1)

    def details(key: str, attributes: Mapping[str, str | bool], score: float) -> Iterator[str]:
        for name, value in attributes.items():
            if value is not False:
                ending = "" if value is True else f" {' '.join(str(value).split())}"
                yield f"A{next(attribute_ids)}\t{name} {key}{ending}"
        if score != CERTAIN:
            yield f"#{next(note_ids)}\tAnnotatorNotes {key}\tscore {score}"

    for unit in graph.units:
        key, fragments = f"T{unit.id + 1}", _fragments(graph.text, unit)
        offsets = ";".join(f"{start} {end}" for start, end in fragments)
        yield f"{key}\t{unit.label} {offsets}\t{' '.join(graph.text[a:b] for a, b in fragments)}"
        stance = {"Stance": unit.stance} if unit.stance else {}
        yield from details(key, {**stance, **unit.attributes}, unit.score)
    for number, r in enumerate(graph.relations, 1):
        yield f"R{number}\t{r.label} Arg1:T{r.source.id + 1} Arg2:T{r.target.id + 1}"
        yield from details(f"R{number}", r.attributes, r.score)


def _fragments(text: str, unit: Unit) -> list[tuple[int, int]]:
    pieces = unit.fragments or [(unit.start, unit.end)]
    return [match.span() for piece in pieces for match in _LINE.finditer(text, *piece)] or [*pieces]

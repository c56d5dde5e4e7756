"""Writing BRAT standoff corpora."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from ..._graph.graph import ArgumentGraph
from ..._graph.units import CERTAIN, Unit
from ..._io.output import Files
from ..fields import nested_fields
from ..names import named
from .conf import CONF, VISUAL, render_conf, render_visual
from .sidecar import SIDECAR, Sidecar, respelt, spellings

logger = logging.getLogger("spacy_argmine")

#: BRAT ends a fragment at each line break.
_LINE = re.compile(r"\S(?:[^\n\r]*\S)?")


def brat_files(graphs: Iterable[ArgumentGraph], lang: str) -> Files:
    """A score below 1 becomes a note, which BRAT shows when the annotation is pointed at."""
    documents = list(named(graphs))
    names = spellings(graph for _, graph in documents)
    written = [respelt(graph, names) for _, graph in documents]
    for (name, _), graph in zip(documents, written, strict=True):
        yield f"{name}.txt", graph.text.encode()
        yield f"{name}.ann", "".join(f"{line}\n" for line in _lines(graph)).encode()
    yield CONF, render_conf(written).encode()
    about = {name: fields for name, graph in documents if (fields := nested_fields(graph))}
    if about or names:
        yield SIDECAR, Sidecar({new: real for real, new in names.items()}, about).encode()
    if names:
        yield VISUAL, render_visual(names).encode()
        real = min(names)
        more = f" (and {len(names) - 1:,} more like it)" if len(names) > 1 else ""
        logger.warning(f"BRAT does not take {real!r}, so it is written as {names[real]}{more}")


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

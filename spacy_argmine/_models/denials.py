"""`argument_denials`: keeps a unit from saying the opposite of what its writer says."""

from spacy.language import Language
from spacy.tokens import Doc

from .._doc.layout import Gap, Layout, get_layout
from .._doc.storage import set_graph, stored_graph
from .._graph.editing import with_units
from .._graph.graph import ArgumentGraph
from .._graph.sides import levels, sides_of
from .._graph.units import CERTAIN, Unit, changed
from .._text import denials

#: The most characters on either side of a unit that are read as its frame.
_REACH = 200


@Language.component("argument_denials", assigns=["doc.spans"])
def keep_denials(doc: Doc) -> Doc:
    """Widen a predicted unit over an English frame that denies it, unless it is an opposing one."""
    graph = stored_graph(doc)
    if graph.units and (widened := _widened(graph, get_layout(doc))) is not graph:
        set_graph(doc, widened)
    return doc


def _widened(graph: ArgumentGraph, layout: Layout) -> ArgumentGraph:
    text, sides = graph.text, sides_of(graph)
    sentences, numbers = layout.ranges(Gap.SENTENCE), layout.numbers(Gap.SENTENCE)
    units = {unit.id: unit for unit in graph.units}
    previous: Unit | None = None
    for unit, following in zip(graph.units, [*graph.units[1:], None], strict=True):
        first, last = layout.locate(unit)
        if sides[unit.id] > 0 and unit.score < CERTAIN and first < last:
            left, right = layout.offsets(
                sentences[numbers[first]][0], sentences[numbers[last - 1]][1]
            )
            is_near = previous is not None and previous.end > left
            left = max(left, previous.end if previous else 0, unit.start - _REACH)
            right = min(right, following.start if following else right, unit.end + _REACH)
            start, end = _extent(text, left, unit, right)
            gap = text[left : unit.start]
            if previous and is_near and denials.is_frame_of_next(previous.text, gap):
                start = units.pop(previous.id).start
            units[unit.id] = changed(unit, start=start, end=end, text=text[start:end])
        previous = units[unit.id]
    return graph if list(units.values()) == graph.units else _without_frames(graph, units)


def _extent(text: str, left: int, unit: Unit, right: int) -> tuple[int, int]:
    before = text[left : unit.start]
    if (length := denials.verdict_end(text[unit.end : right])) is not None:
        return left + denials.opener_length(before), unit.end + length
    start = denials.frame_start(before)
    return unit.start if start is None else left + start, unit.end


def _without_frames(graph: ArgumentGraph, units: dict[int, Unit]) -> ArgumentGraph:
    """A unit that was only a frame joins the next, and of the two the higher keeps its place."""
    depths = {unit.id: depth for depth, level in enumerate(levels(graph)) for unit, _ in level}
    keeper = {unit.id: unit for unit in graph.units}
    for frame in (unit for unit in graph.units if unit.id not in units):
        framed = graph.units[frame.id + 1]
        pair = keeper[frame.id], framed
        higher = min(pair, key=lambda unit: (depths.get(unit.id, 0), -unit.id))
        keeper = {i: higher if own in pair else own for i, own in keeper.items()}
    kept = {
        keeper[i].id: changed(keeper[i], start=unit.start, end=unit.end, text=unit.text)
        for i, unit in units.items()
    }
    links = (changed(r, target=keeper[r.target.id]) for r in graph.relations)
    return with_units(graph, kept, (r for r in links if r.source.id != r.target.id))

"""Writing WebAnno TSV 3.3 for INCEpTION's basic layers, since it refuses any other feature."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..._doc.docs import word_extents
from ..._doc.languages import blank
from ..._errors import ArgmineError
from ..._graph.graph import ArgumentGraph
from ..._graph.runs import Extents, locator
from ..._io.output import Files
from ..fields import joined_label
from ..inception.layers import RELATION, SPAN
from ..names import named
from ..offsets import Utf16
from .escapes import escape_text, escape_value

_HEADER = f"#FORMAT=WebAnno TSV 3.3\n#T_SP={SPAN}|label\n#T_RL={RELATION}|label|BT_{SPAN}\n\n"
#: The gaps between sentences that reading brings back. Any other stays inside a sentence.
_BREAK = re.compile(r"(?<=[.!?]) |\n\n+")


def webanno_files(graphs: Iterable[ArgumentGraph], lang: str) -> Files:
    nlp = blank(lang)
    for name, graph in named(graphs):
        if any(unit.text.isspace() for unit in graph.units):
            raise ArgmineError(f"document {name}: has a unit without words")
        lines = _lines(graph, word_extents(nlp.tokenizer(graph.text), graph))
        yield f"{name}.tsv", (_HEADER + "".join(f"{line}\n" for line in lines)).encode()


def _lines(graph: ArgumentGraph, words: Extents) -> Iterator[str]:
    ranges = [range(*extent) for extent in map(locator(words), graph.units)]
    sentences = _sentences(graph.text, words, {i for own in ranges for i in own[1:]})
    addresses = [f"{s}-{t}" for s, own in enumerate(sentences, 1) for t, _ in enumerate(own, 1)]
    cells: dict[int, tuple[list[str], list[str], list[str]]] = defaultdict(lambda: ([], [], []))
    for unit, own in zip(graph.units, ranges, strict=True):
        for i in own:
            cells[i][0].append(f"{escape_value(joined_label(unit)) or '*'}[{unit.id + 1}]")
    for r in graph.relations:
        _, labels, sources = cells[ranges[r.target.id][0]]
        labels.append(escape_value(r.label) or "*")
        sources.append(f"{addresses[ranges[r.source.id][0]]}[{r.source.id + 1}_{r.target.id + 1}]")
    offset = Utf16(graph.text).offset
    for own in sentences:
        yield ""
        text = graph.text[words[own[0]][0] : words[own[-1]][1]]
        yield from (f"#Text={escape_text(line)}" for line in text.split("\n"))
        for i in own:
            start, end = words[i]
            token = [addresses[i], f"{offset(start)}-{offset(end)}"]
            token.append(escape_value(graph.text[start:end]))
            yield "\t".join([*token, *("|".join(cell) or "_" for cell in cells[i]), ""])


def _sentences(text: str, words: Extents, continued: set[int]) -> list[range]:
    """The numbers of each one's words. None begins at a word that continues a unit."""
    starts = [
        i
        for i, (start, _) in enumerate(words)
        if i == 0 or (i not in continued and _BREAK.fullmatch(text, words[i - 1][1], start))
    ]
    return list(map(range, starts, [*starts[1:], len(words)]))

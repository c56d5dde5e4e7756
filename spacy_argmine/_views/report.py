"""The HTML report. It has no script and loads nothing: all that moves is done by its styles."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from .._doc.storage import require_graph
from .._errors import ArgmineError
from .._graph.feedback import checked, feedback_on, is_essay
from .._graph.findings import Finding
from .._graph.graph import ArgumentGraph
from .._graph.units import Unit
from .._graph.vocabulary import AGAINST, FOR
from .._io.output import atomic_output
from .._metrics.differences import Differences, differences
from .findings import details
from .markup import escape, stylesheet, unit_classes
from .rows import kinds
from .svg import NO_DIFFERENCES, Map

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_LEGEND = (
    "A solid line with + is support, and a dashed line with \u2212 an attack. "
    "The number on a unit's right is the model's confidence."
)
CAVEAT = "This describes structure, not the quality of an argument, and is no basis for a grade."


class Report(str):
    """A whole HTML page, which Jupyter displays."""

    def _repr_html_(self) -> str:
        return self[self.index("<body>") + len("<body>") : self.rindex("</body>")]

    def save(self, path: str | Path) -> None:
        with atomic_output(Path(path)) as file:
            file.write(self.encode("utf-8"))


class _Document(NamedTuple):
    id: str | None
    units: int
    #: Its row of the index.
    counts: dict[str, int]
    body: str


def render(
    doc: Doc | ArgumentGraph | Iterable[Doc | ArgumentGraph],
    *,
    gold: Doc | ArgumentGraph | None = None,
) -> Report:
    """The report on one document, on several with an index, or on one against its `gold`."""
    items = [doc] if isinstance(doc, Doc | ArgumentGraph | str) else doc
    graphs = list(map(require_graph, items))
    if gold is None:
        return Report("".join(render_report(graphs)))
    if [graph.text for graph in graphs] != [require_graph(gold).text]:
        raise ArgmineError("gold must be an annotation of the same one text")
    return Report("".join(render_errors([(require_graph(gold), graphs[0])])))


def render_report(
    graphs: Iterable[ArgumentGraph], codes: Collection[str] | None = None
) -> Iterator[str]:
    documents = []
    for graph in graphs:
        panel, row = _feedback(graph, codes)
        counts = {"Units": len(graph.units), "Links": len(graph.relations), **row}
        documents.append(_Document(graph.id, len(graph), counts, panel + _panes(graph)))
    return _documents(documents, _LEGEND)


def render_errors(pairs: Iterable[tuple[ArgumentGraph, ArgumentGraph]]) -> Iterator[str]:
    """Each gold graph above its prediction."""
    documents = []
    for gold, found in pairs:
        missed, extra = differences(gold, found, "missed"), differences(found, gold, "not in gold")
        body = f"<h3>Gold</h3>{_panes(gold, missed)}<h3>Predicted</h3>{_panes(found, extra)}"
        counts = {
            "Gold units": len(gold.units),
            "Units missed or changed": len(missed.units),
            "Links missed": len(missed.links),
        }
        documents.append(_Document(gold.id, max(len(gold), len(found)), counts, body))
    return _documents(documents, f"{_LEGEND} What differs has a dotted outline.")


def render_sides(topic: str, findings: Sequence[Finding]) -> Iterator[str]:
    parts = [f'<h1 dir="auto">{escape(topic)}</h1>']
    for kind, group in groupby(findings, key=lambda finding: finding.kind):
        sides: dict[str | None, list[Finding]] = {FOR: [], AGAINST: []}
        for finding in group:
            sides.setdefault(finding.stance, []).append(finding)
        shown = {None: sides[None]} if None in sides and not sides[FOR] + sides[AGAINST] else sides
        columns = "".join(_side(stance, own) for stance, own in shown.items())
        parts.append(
            f'<h2>{escape(kind.capitalize())}</h2><div class="panes sides">{columns}</div>'
        )
    if not findings:
        parts.append("<p>Nothing was found that bears on this topic.</p>")
    return _page(topic, parts)


def _side(stance: str | None, findings: Sequence[Finding]) -> str:
    items = "".join(
        f'<li><p dir="auto">{escape(f.text)}</p><p class="quiet">{escape(details(f))}</p></li>'
        for f in findings
    )
    listed = f"<ol>{items}</ol>" if items else "<p>None found.</p>"
    heading = f"<h3>{stance or 'Stance unknown'}</h3>"
    return f'<section class="side {(stance or "unknown").lower()}">{heading}{listed}</section>'


def _documents(documents: Sequence[_Document], legend: str) -> Iterator[str]:
    names = [document.id or f"Document {n}" for n, document in enumerate(documents, 1)]
    parts = [_index(documents, names)] if len(documents) > 1 else []
    back = ' <a href="#index">Index</a>' * len(parts)
    for n, document in enumerate(documents):
        title = f'<h2 dir="auto">{escape(names[n])}</h2>' * bool(document.id or back)
        parts.append(f'<article id="document-{n}">{title}<p class="quiet">{legend}{back}</p>')
        parts.append(f"{document.body}</article>")
    styles = _highlighting(max((document.units for document in documents), default=0))
    return _page(names[0] if len(names) == 1 else "Arguments", parts, styles)


def _index(documents: Sequence[_Document], names: Sequence[str]) -> str:
    columns = list(dict.fromkeys(column for document in documents for column in document.counts))
    rows = ["".join(f"<th>{column}</th>" for column in ("Document", *columns))]
    for n, document in enumerate(documents):
        link = f'<a href="#document-{n}">{escape(names[n])}</a>'
        cells = (link, *(document.counts.get(column, "") for column in columns))
        rows.append("".join(f"<td>{cell}</td>" for cell in cells))
    table = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f'<nav id="index"><h1>{len(names)} documents</h1><table>{table}</table></nav>'


def _page(title: str, parts: Iterable[str], styles: str = "") -> Iterator[str]:
    yield (
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>{escape(title)}</title></head>\n<body><style>{stylesheet('map')}"
        f'{stylesheet("report")}{styles}</style>\n<div class="argmine">\n'
    )
    yield from (f"{part}\n" for part in parts)
    yield "</div></body></html>\n"


def _highlighting(count: int) -> str:
    """While a unit is pointed at or focused, light it, its links and their other ends."""
    rules = (
        f".argmine .panes:has(.u{n}:is(mark,.node):is(:hover,:focus)){{"
        f"mark.u{n}{{background:#ffe066}}.node.u{n} rect{{fill:#ffe066;stroke-width:3}}"
        f".link.u{n} path:not(.sign){{stroke-width:4}}"
        f"mark.near{n}{{outline:2px solid var(--ink)}}.near{n} rect{{stroke-width:3}}}}\n"
        for n in range(count)
    )
    return "".join(rules)


def _panes(graph: ArgumentGraph, differing: Differences = NO_DIFFERENCES) -> str:
    text = "".join(_marked(graph, differing))
    drawn = "".join(Map(graph, differing).pieces()) if graph.units else "<p>No arguments found.</p>"
    return (
        f'<div class="panes"><div class="text" dir="auto">{text}</div>'
        f'<div class="map" role="group" aria-label="Argument map">{drawn}</div></div>'
    )


def _marked(graph: ArgumentGraph, differing: Differences) -> Iterator[str]:
    """Where units overlap, a piece of text belongs to them all, and has the last one's colour."""
    starting: dict[int, list[tuple[Unit, int]]] = defaultdict(list)
    for unit in graph.units:
        for start, end in unit.fragments or [(unit.start, unit.end)]:
            starting[start].append((unit, end))
    ends = {end for pieces in starting.values() for _, end in pieces}
    numbers, near = kinds(graph), unit_classes(graph)
    active: list[tuple[Unit, int]] = []
    for start, end in pairwise(sorted({0, len(graph.text), *starting, *ends})):
        active = [piece for piece in active if piece[1] > start] + starting.get(start, [])
        text, units = escape(graph.text[start:end]), [unit for unit, _ in active]
        if not units:
            yield text
            continue
        classes = [f"k{numbers[units[-1].label]}", *(near[unit.id] for unit in units)]
        classes += ["differs"] * any(unit.id in differing.units for unit in units)
        tag = escape(" ".join(f"{u.id + 1} {u.label}" for u in units if u.start == start))
        opening = f' tabindex="0" data-tag="{tag}"' * bool(tag)
        yield f'<mark class="{" ".join(classes)}"{opening}>{text}</mark>'


def _feedback(graph: ArgumentGraph, codes: Collection[str] | None) -> tuple[str, dict[str, int]]:
    """The panel, and its column of the index."""
    if not graph.units or not is_essay(graph):
        return "", {}
    found = feedback_on(graph, codes)
    items = [
        f"<li>{remark.message}"
        + f'<q dir="auto">{escape(graph.text[remark.start : remark.end])}</q>'
        * (not remark.is_about_all)
        + "</li>"
        for remark in found.findings
    ]
    listed = f"<ul>{''.join(items)}</ul>" if items else "<p>No findings.</p>"
    notes = f"Checked for: {checked(codes)}. {found.summary.capitalize()}. {CAVEAT}"
    panel = f'<h3>Feedback</h3>{listed}<p class="quiet">{notes}</p>'
    return f'<aside class="feedback">{panel}</aside>', {"Findings": len(items)}

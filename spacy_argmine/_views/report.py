"""The HTML report. It has no script and loads nothing: all that moves is done by its styles."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc

from .._doc.storage import require_graph
from .._errors import ArgmineError
from .._feedback.feedback import feedback_on, is_essay, tally
from .._feedback.reviewer import Review
from .._feedback.wording import WORDING, quoted
from .._graph.findings import Finding
from .._graph.graph import ArgumentGraph
from .._graph.vocabulary import AGAINST, FOR
from .._io.output import atomic_output
from .._metrics.differences import differences
from . import feedback
from .about import byline, chance, has_no_argument, page_at, title_of
from .findings import details
from .markup import fill
from .panes import Section


class Report(str):
    """A whole HTML page, which Jupyter displays."""

    def _repr_html_(self) -> str:
        return self[self.index("<body>") + len("<body>") : self.rindex("</body>")]

    def save(self, path: str | Path) -> None:
        with atomic_output(Path(path)) as file:
            file.write(self.encode("utf-8"))


class _Document(NamedTuple):
    """An article of the report. Its first section's graph says which text it is."""

    sections: list[Section]
    #: Its row of the index, by column.
    cells: dict[str, int | str]
    review: Review | None = None

    @property
    def name(self) -> str:
        return self.sections[0].graph.id or title_of(self.sections[0].graph)

    @property
    def subtitle(self) -> str:
        """Titles need not differ, so the id comes first."""
        title = title_of(self.sections[0].graph)
        return "" if title == self.name else title

    @property
    def byline(self) -> str:
        return byline(self.sections[0].graph)


def render(
    doc: Doc | ArgumentGraph | Iterable[Doc | ArgumentGraph],
    *,
    gold: Doc | ArgumentGraph | None = None,
) -> Report:
    """Make an HTML page that shows each text beside its argument map, with feedback on essays.

    The page is a string that Jupyter displays, and its `save(path)` writes it to a file.

    Args:
        doc: A Doc that a pipeline has read, or a graph. Several of either get an index.
        gold: The right annotation of that one text. The page then shows both, and marks what
            differs.

    Example:
        graph = spacy_argmine.mine("Fees should go, as they deter the poor.")
        spacy_argmine.render(graph).save("report.html")
    """
    items = [doc] if isinstance(doc, Doc | ArgumentGraph | str) else doc
    graphs = list(map(require_graph, items))
    if gold is None:
        return Report("".join(render_report(graphs)))
    if [graph.text for graph in graphs] != [require_graph(gold).text]:
        raise ArgmineError("`gold` must be an annotation of the same one text")
    return Report("".join(render_errors([(require_graph(gold), graphs[0])])))


def render_report(graphs: Iterable[ArgumentGraph]) -> Iterator[str]:
    documents = []
    for graph in graphs:
        cells = _argues_cell(graph) | {"Units": len(graph.units), "Links": len(graph.relations)}
        review = Review(graph, feedback_on(graph)) if graph.units and is_essay(graph) else None
        documents.append(_Document([Section(graph)], cells, review))
    return _report(documents)


def render_reviews(reviews: Iterable[Review], wording: Mapping[str, str]) -> Iterator[str]:
    """The report, whose index is an overview of the class."""
    reviews = list(reviews)
    return _report(_reviewed(reviews), wording, tally(review.feedback for review in reviews))


def render_handouts(reviews: Iterable[Review], wording: Mapping[str, str]) -> Iterator[str]:
    return fill("handouts.html", title="Feedback", documents=_reviewed(reviews), **_for(wording))


def _reviewed(reviews: Iterable[Review]) -> list[_Document]:
    return [_Document([Section(review.graph)], {}, review) for review in reviews]


def _for(wording: Mapping[str, str]) -> dict[str, Any]:
    """What the feedback's templates need."""
    return {"wording": wording, "shown": feedback, "quoted": quoted, "page_at": page_at}


def render_errors(pairs: Iterable[tuple[ArgumentGraph, ArgumentGraph]]) -> Iterator[str]:
    """Each gold graph above its prediction."""
    documents = []
    for gold, found in pairs:
        missed, extra = differences(gold, found, "missed"), differences(found, gold, "not in gold")
        sections = [Section(gold, missed, "Gold"), Section(found, extra, "Predicted")]
        cells = _argues_cell(found) | {
            "Gold units": len(gold.units),
            "Units missed or changed": len(missed.units),
            "Links missed": len(missed.links),
        }
        documents.append(_Document(sections, cells))
    return _report(documents)


def render_sides(topic: str, findings: Sequence[Finding]) -> Iterator[str]:
    groups = groupby(findings, key=lambda finding: finding.kind)
    kinds = [(kind, _by_stance(group)) for kind, group in groups]
    return fill("sides.html", title=topic, kinds=kinds, details=details)


def _by_stance(findings: Iterable[Finding]) -> dict[str | None, list[Finding]]:
    """Both sides have a column, even an empty one, unless no stance is known."""
    sides: dict[str | None, list[Finding]] = {FOR: [], AGAINST: []}
    for finding in findings:
        sides.setdefault(finding.stance, []).append(finding)
    return {None: sides[None]} if None in sides and not sides[FOR] + sides[AGAINST] else sides


def _argues_cell(graph: ArgumentGraph) -> dict[str, int | str]:
    if graph.argues is None:
        return {}
    shown = chance(graph.argues)
    return {"Argues": f"No argument found ({shown})" if has_no_argument(graph) else shown}


def _report(
    documents: Sequence[_Document],
    wording: Mapping[str, str] = WORDING,
    lines: Sequence[Mapping[str, Any]] | None = None,
) -> Iterator[str]:
    sizes = (len(section.graph) for document in documents for section in document.sections)
    return fill(
        "report.html",
        title=(documents[0].name or "Document 1") if len(documents) == 1 else "Arguments",
        documents=documents,
        columns=list(dict.fromkeys(column for document in documents for column in document.cells)),
        most_units=max(sizes, default=0),
        tally=lines,
        **_for(wording),
    )

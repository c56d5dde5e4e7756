"""spaCy's DocBin, with the graph in each Doc's span group."""

import logging
from collections.abc import Iterable, Sequence
from itertools import repeat
from pathlib import Path
from typing import BinaryIO

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .._doc.docs import annotated_doc
from .._doc.languages import blank
from .._doc.storage import KEY, get_graph
from .._errors import ArgmineError, attempt, located
from .._graph.graph import ArgumentGraph
from .._graph.units import CERTAIN, Unit, predicted_score
from .._io.files import read_bytes
from .documents import Outcomes
from .fields import split_label
from .notices import summed_up
from .standoff import graph_of

logger = logging.getLogger("spacy_argmine")

#: Where spaCy's span categoriser keeps its spans.
_SPANCAT = "sc"


@summed_up
def read_docbin(path: Path) -> Outcomes:
    data = read_bytes(path)
    try:
        doc_bin = DocBin().from_bytes(data)
    except (ValueError, KeyError, TypeError):
        raise ArgmineError(f"{path}: not a DocBin, or a damaged one") from None
    docs = list(doc_bin.get_docs(Vocab()))
    key = _units_key(docs, path) if docs else KEY
    for number, doc in enumerate(docs, 1):
        yield attempt(_graph, doc, key, f"{path}: document {number}")


def _units_key(docs: Sequence[Doc], path: Path) -> str | None:
    """The span group that holds the units of all the Docs, or None for their entities."""
    keys = {key for doc in docs for key in doc.spans}
    if KEY in keys:
        return KEY
    filled = sorted({key for doc in docs for key, group in doc.spans.items() if len(group)})
    if _SPANCAT in filled or (len(filled) == 1 and not any(doc.ents for doc in docs)):
        key = _SPANCAT if _SPANCAT in filled else filled[0]
        logger.warning(f'{path}: its units are doc.spans["{key}"], and have no relations')
        return key
    if any(doc.ents for doc in docs):
        logger.warning(f"{path}: its units are doc.ents, and have no relations")
        return None
    found = f", only the groups {', '.join(filled)}" if filled else ""
    raise ArgmineError(
        f'{path}: has no doc.spans["{KEY}"], no doc.spans["{_SPANCAT}"] and no entities{found}'
    )


def _graph(doc: Doc, key: str | None, where: str) -> ArgumentGraph:
    if key == KEY and KEY not in doc.spans:
        raise ArgmineError(f'{where} has no doc.spans["{KEY}"]')
    with located(where):
        graph = get_graph(doc) if key == KEY else graph_of(where, doc.text, _spans(doc, key), [])
    graph._where = where
    return graph


def _spans(doc: Doc, key: str | None) -> dict[int, Unit]:
    """A span categoriser leaves its scores in the group."""
    spans = doc.ents if key is None else doc.spans.get(key, ())
    given = list(getattr(spans, "attrs", {}).get("scores", ()))
    scores = map(predicted_score, given) if len(given) == len(spans) else repeat(CERTAIN)
    return {
        number: Unit(span.start_char, span.end_char, *split_label(span.label_), score)
        for number, (span, score) in enumerate(zip(spans, scores, strict=False))
    }


def write_docbin(graphs: Iterable[ArgumentGraph], file: BinaryIO, lang: str) -> None:
    nlp = blank(lang)
    file.write(DocBin(docs=(annotated_doc(nlp, graph) for graph in graphs)).to_bytes())

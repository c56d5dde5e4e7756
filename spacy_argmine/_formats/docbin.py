"""spaCy's DocBin, with the graph in each Doc's span group."""

from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .._doc.docs import annotated_doc
from .._doc.languages import blank
from .._doc.storage import KEY, get_graph
from .._errors import ArgmineError, attempt, located
from .._graph.graph import ArgumentGraph
from .._io.files import read_bytes
from .documents import Outcomes


def read_docbin(path: Path) -> Outcomes:
    data = read_bytes(path)
    try:
        doc_bin = DocBin().from_bytes(data)
    except (ValueError, KeyError, TypeError):
        raise ArgmineError(f"{path}: not a DocBin, or a damaged one") from None
    for number, doc in enumerate(doc_bin.get_docs(Vocab()), 1):
        yield attempt(_graph, doc, f"{path}: document {number}")


def _graph(doc: Doc, where: str) -> ArgumentGraph:
    if KEY not in doc.spans:
        raise ArgmineError(f'{where} has no doc.spans["arguments"]')
    with located(where):
        graph = get_graph(doc)
    graph._where = where
    return graph


def write_docbin(graphs: Iterable[ArgumentGraph], file: BinaryIO, lang: str) -> None:
    nlp = blank(lang)
    file.write(DocBin(docs=(annotated_doc(nlp, graph) for graph in graphs)).to_bytes())

"""`argument_miner`: a whole argument pipeline as one step of another."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import load_config_from_str, load_model_from_config, minibatch

from .._defaults import DEFAULT_MODEL
from .._doc import topics
from .._doc.storage import set_graph, stored_graph
from .._doc.tokenizer import make_doc
from .._graph.units import Passage
from .._loading import load
from .base import DEFAULT_SCORER, Scorer


@Language.factory(
    "argument_miner",
    assigns=["doc.spans", "doc._.arguments"],
    default_config={"model": DEFAULT_MODEL, "scorer": DEFAULT_SCORER},
)
def make_miner(nlp: Language, name: str, model: str, scorer: Scorer | None) -> "ArgumentMiner":
    """`model` is whatever `spacy_argmine.load` takes."""
    return ArgumentMiner(name, model, scorer)


class ArgumentMiner(Pipe):
    """The pipe `argument_miner`: a whole argument pipeline as one step of another.

    It runs that pipeline on a Doc of its own, so the host's tokens and tensor stay as they are.

    The inner pipeline is saved with the host, which so keeps its results when a bundled model
    is updated or a folder moves.
    """

    def __init__(self, name: str, model: str, scorer: Scorer | None) -> None:
        self.name = name
        self.scorer = scorer
        self._model = model
        self._nlp: Language | None = None

    @property
    def nlp(self) -> Language:
        """Loaded at first use, as a saved host brings its own copy."""
        if self._nlp is None:
            self._nlp = load(self._model)
        return self._nlp

    def __call__(self, doc: Doc) -> Doc:
        _copy_back(self.nlp(self._copy(doc)), doc)
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, min(batch_size, self.nlp.batch_size)):
            try:
                copies = self.nlp.pipe(map(self._copy, docs))
                for doc, copy in zip(docs, copies, strict=True):
                    _copy_back(copy, doc)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def _copy(self, doc: Doc) -> Doc:
        copy = make_doc(self.nlp, doc.text)
        if topic := topics.get_topic(doc):
            topics.set_topic(copy, topic)
            if doc.has_annotation("SENT_START"):
                topics.set_passages(copy, (Passage(*e) for e in topics.sentence_extents(doc)))
        return copy

    def to_disk(self, path: str | Path, **_: Any) -> None:
        self.nlp.to_disk(path)

    def from_disk(self, path: str | Path, **_: Any) -> "ArgumentMiner":
        self._nlp = load(Path(path))
        return self

    def to_bytes(self, **_: Any) -> bytes:
        parts = {"config": self.nlp.config.to_str(interpolate=False), "data": self.nlp.to_bytes()}
        return bytes(srsly.msgpack_dumps(parts))

    def from_bytes(self, data: bytes, **_: Any) -> "ArgumentMiner":
        parts: Any = srsly.msgpack_loads(data)
        config = load_config_from_str(parts["config"])
        self._nlp = load_model_from_config(config).from_bytes(parts["data"])
        return self


def _copy_back(copy: Doc, doc: Doc) -> None:
    graph = stored_graph(copy)
    set_graph(doc, graph)
    if graph.passages:
        topics.mark_sentences(doc, (passage.start for passage in graph.passages))

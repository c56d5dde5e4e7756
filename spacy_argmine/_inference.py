"""Running a pipeline over many texts, and scoring the result."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ._doc.docs import word_extents
from ._doc.storage import set_graph, stored_graph
from ._doc.topics import set_topic
from ._errors import ArgmineError
from ._graph.graph import ArgumentGraph
from ._graph.units import Unit
from ._io.texts import Text
from ._metrics.tokens import Comparison
from ._models.linker.pipe import ArgumentLinker
from ._models.tagger.pipe import ArgumentTagger

#: Batches are bounded in characters too, so that memory follows the longest text alone.
_BATCH_CHARACTERS = 100_000


def mine_texts(
    nlp: Language, texts: Iterable[Text], topic: str | None = None
) -> Iterator[ArgumentGraph]:
    """The graph of each text, in order."""
    for batch in _batches(texts, nlp.batch_size):
        docs = [nlp.make_doc(item.text) for item in batch]
        for doc in docs if topic else ():
            set_topic(doc, topic)
        for item, doc in zip(batch, nlp.pipe(docs), strict=True):
            yield stored_graph(doc)._replace(id=item.id, metadata=item.metadata)


def _batches(texts: Iterable[Text], size: int) -> Iterator[list[Text]]:
    batch: list[Text] = []
    characters = 0
    for item in texts:
        if batch and (len(batch) == size or characters + len(item.text) > _BATCH_CHARACTERS):
            yield batch
            batch, characters = [], 0
        batch.append(item)
        characters += len(item.text)
    if batch:
        yield batch


def predict_and_compare(
    nlp: Language,
    golds: Sequence[ArgumentGraph],
    gold_spans: bool = False,
    tokenizer: Callable[[str], Doc] | None = None,
) -> Iterator[Comparison]:
    """Analyse each gold document from its raw text alone, or from that and its units' offsets.

    Tokens are counted by `tokenizer`, or else by the pipeline's.
    """
    for number, gold in enumerate(golds, 1):
        if len(gold.text) > nlp.max_length:
            name = gold.id or number
            raise ArgmineError(f"document {name} has more than {nlp.max_length:,} characters")
    texts = (Text(str(gold.id), gold.text) for gold in golds)
    found = _link_spans(nlp, golds) if gold_spans else mine_texts(nlp, texts)
    for gold, predicted in zip(golds, found, strict=True):
        yield Comparison(
            gold, predicted, word_extents((tokenizer or nlp.tokenizer)(gold.text), gold)
        )


def _link_spans(nlp: Language, golds: Iterable[ArgumentGraph]) -> Iterator[ArgumentGraph]:
    if not any(isinstance(pipe, ArgumentLinker) for _, pipe in nlp.pipeline):
        raise ArgmineError("only a pipeline with an argument_linker can start from gold spans")
    taggers = [name for name, pipe in nlp.pipeline if isinstance(pipe, ArgumentTagger)]
    for gold in golds:
        doc = nlp.make_doc(gold.text)
        set_graph(doc, ArgumentGraph(gold.text, [Unit(u.start, u.end) for u in gold.units]))
        yield stored_graph(nlp(doc, disable=taggers))

"""Running a pipeline over many texts, and scoring the result."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ._annotations.docs import word_extents
from ._annotations.storage import get_graph, set_graph
from ._annotations.topics import set_topic
from ._components.linker import ArgumentLinker
from ._components.tagger import ArgumentTagger
from ._errors import ArgmineError
from ._formats.sources import Source
from ._graph.graph import ArgumentGraph
from ._graph.units import Unit
from ._metrics.tokens import Comparison

#: Batches are bounded in characters too, so that memory follows the longest text alone.
_BATCH_CHARACTERS = 100_000


def mine_texts(
    nlp: Language, sources: Iterable[Source], topic: str | None = None
) -> Iterator[ArgumentGraph]:
    """The graph of each text, in order."""
    for batch in _batches(sources, nlp.batch_size):
        docs = [nlp.make_doc(source.text) for source in batch]
        for doc in docs:
            set_topic(doc, topic)
        for source, doc in zip(batch, nlp.pipe(docs), strict=True):
            graph = get_graph(doc)
            graph.id = source.id
            yield graph


def _batches(sources: Iterable[Source], size: int) -> Iterator[list[Source]]:
    batch: list[Source] = []
    characters = 0
    for source in sources:
        if batch and (len(batch) == size or characters + len(source.text) > _BATCH_CHARACTERS):
            yield batch
            batch, characters = [], 0
        batch.append(source)
        characters += len(source.text)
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
    sources = (Source(str(gold.id), gold.text) for gold in golds)
    found = _link_spans(nlp, golds) if gold_spans else mine_texts(nlp, sources)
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
        yield get_graph(nlp(doc, disable=taggers))


def pair_up(
    golds: Sequence[ArgumentGraph], predictions: Sequence[ArgumentGraph]
) -> list[ArgumentGraph]:
    """The prediction for each gold document: the one with its id and text, or else its text."""
    unused = dict(enumerate(predictions))
    paired: dict[int, ArgumentGraph] = {}
    for by_id in (True, False):
        waiting: dict[tuple[str | None, str], deque[int]] = defaultdict(deque)
        for index, graph in unused.items():
            waiting[graph.id if by_id else None, graph.text].append(index)
        for position, gold in enumerate(golds):
            queue = waiting[gold.id if by_id else None, gold.text]
            if position not in paired and queue:
                paired[position] = unused.pop(queue.popleft())
    for position, gold in enumerate(golds):
        if position not in paired:
            if gold.id is not None and any(graph.id == gold.id for graph in unused.values()):
                raise ArgmineError(f"the text of document {gold.id} differs from the gold text")
            raise ArgmineError(f"has no prediction for the gold document {gold.id or position + 1}")
    if unused:
        index, graph = next(iter(unused.items()))
        raise ArgmineError(f"document {graph.id or index + 1} is not in the gold corpus")
    return [paired[position] for position in range(len(golds))]

"""Running a pipeline over many texts, and scoring the result."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import get_lang_class
from thinc.api import get_current_ops

from ._doc.docs import word_extents
from ._doc.storage import set_graph, stored_graph
from ._doc.tokenizer import make_doc, split_runs
from ._doc.topics import set_topic
from ._errors import ArgmineError
from ._graph.graph import ArgumentGraph
from ._graph.units import Unit
from ._io.texts import Text
from ._metrics.tokens import Comparison
from ._models.linker.pipe import ArgumentLinker
from ._models.tagger.pipe import ArgumentTagger
from ._text.languages import LanguageCheck

logger = logging.getLogger("spacy_argmine")

#: Batches are bounded in characters too, so that memory follows the longest text alone.
_BATCH_CHARACTERS = 100_000
#: A GPU pays mostly for each batch, so it gets this many of the config's at once.
_GPU_BATCHES = 8


def mine_texts(
    nlp: Language, texts: Iterable[Text], topic: str | None = None
) -> Iterator[ArgumentGraph]:
    """The graph of each text, in order. One in another language than the model's gets a notice."""
    scale = _GPU_BATCHES if get_current_ops().device_type == "gpu" else 1
    for batch in _batches(texts, scale * nlp.batch_size, scale * _BATCH_CHARACTERS):
        for item in batch:
            if _language_check(nlp.lang).is_foreign(item.text):
                name = f"text {item.id}" if item.id else "the text"
                logger.warning(
                    f"{name} does not seem to be in the model's language ({nlp.lang}), "
                    "so its results are unreliable"
                )
        docs = [make_doc(nlp, item.text) for item in batch]
        for doc in docs if topic else ():
            set_topic(doc, topic)
        for item, doc in zip(batch, nlp.pipe(docs, batch_size=len(docs)), strict=True):
            yield stored_graph(doc)._replace(id=item.id, metadata=item.metadata)


@cache
def _language_check(lang: str | None) -> LanguageCheck:
    return LanguageCheck(str(lang), get_lang_class(lang).Defaults.stop_words if lang else ())


def _batches(texts: Iterable[Text], size: int, budget: int) -> Iterator[list[Text]]:
    batch: list[Text] = []
    characters = 0
    for item in texts:
        if batch and (len(batch) == size or characters + len(item.text) > budget):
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
        tokens = split_runs(tokenizer or nlp.tokenizer, gold.text)
        yield Comparison(gold, predicted, word_extents(tokens, gold))


def _link_spans(nlp: Language, golds: Iterable[ArgumentGraph]) -> Iterator[ArgumentGraph]:
    if not any(isinstance(pipe, ArgumentLinker) for _, pipe in nlp.pipeline):
        raise ArgmineError("only a pipeline with an argument_linker can start from gold spans")
    taggers = [name for name, pipe in nlp.pipeline if isinstance(pipe, ArgumentTagger)]
    for gold in golds:
        doc = make_doc(nlp, gold.text)
        set_graph(doc, ArgumentGraph(gold.text, [Unit(u.start, u.end) for u in gold.units]))
        yield stored_graph(nlp(doc, disable=taggers))

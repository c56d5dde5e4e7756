"""A corpus reader that gives the Doc to be predicted its topic."""

from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from .._corpus import read_corpus
from .._doc.docs import annotated_doc
from .._doc.topics import set_passages, set_topic
from .._errors import ArgmineError
from .._graph.units import Passage
from .cached_reader import CachedCorpus


class _PairCorpus(CachedCorpus):
    def _examples(self, nlp: Language, path: Path) -> Iterator[Example]:
        for number, graph in enumerate(read_corpus(path), 1):
            if not graph.topic:
                raise ArgmineError(f"{path}: document {graph.id or number} has no topic")
            predicted = nlp.tokenizer(graph.text)
            set_topic(predicted, graph.topic)
            set_passages(predicted, (Passage(p.start, p.end) for p in graph.passages))
            yield Example(predicted, annotated_doc(nlp, graph))


@registry.readers("spacy-argmine.PairCorpus.v1")
def make_pair_corpus(path: Path | None) -> Callable[[Language], Iterator[Example]]:
    """`path` is any corpus of pairs that `argmine convert` reads without `--from`."""
    return _PairCorpus(path)

"""A corpus reader that gives the Doc to be predicted its topic."""

from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from .._annotations.docs import annotated_doc
from .._annotations.topics import set_passages, set_topic
from .._errors import ArgmineError
from .._formats.corpus import read_corpus
from .._graph.units import Passage


class _PairCorpus:
    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._read: tuple[Language, list[Example]] | None = None

    def __call__(self, nlp: Language) -> Iterator[Example]:
        # spaCy asks for the dev corpus at every evaluation, and copies what it annotates.
        if self._read is None or self._read[0] is not nlp:
            self._read = nlp, list(self._examples(nlp))
        return iter(self._read[1])

    def _examples(self, nlp: Language) -> Iterator[Example]:
        if self._path is None:
            raise ArgmineError("no corpus is named: set --paths.train and --paths.dev")
        for number, graph in enumerate(read_corpus(Path(self._path)), 1):
            if not graph.topic:
                raise ArgmineError(f"{self._path}: document {graph.id or number} has no topic")
            predicted = nlp.tokenizer(graph.text)
            set_topic(predicted, graph.topic)
            set_passages(predicted, (Passage(p.start, p.end) for p in graph.passages))
            yield Example(predicted, annotated_doc(nlp, graph))


@registry.readers("spacy-argmine.PairCorpus.v1")
def make_pair_corpus(path: Path | None) -> Callable[[Language], Iterator[Example]]:
    """`path` is any corpus of pairs that `argmine convert` reads without `--from`."""
    return _PairCorpus(path)

"""A corpus reader that runs frozen pipes once, where `annotating_components` would every epoch."""

from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Corpus, Example
from spacy.util import registry

from .._errors import ArgmineError
from .cached_reader import CachedCorpus


class _AnnotatedCorpus(CachedCorpus):
    def __init__(self, path: Path | None, pipes: list[str]) -> None:
        super().__init__(path)
        self._pipes = pipes

    def _examples(self, nlp: Language, path: Path) -> Iterator[Example]:
        if missing := [name for name in self._pipes if name not in nlp.component_names]:
            raise ArgmineError(f"the pipeline has no pipe {missing[0]!r} to annotate with")
        examples = list(Corpus(path)(nlp))
        docs = [example.predicted for example in examples]
        for name in self._pipes:
            pipe = nlp.get_pipe(name)
            docs = list(pipe.pipe(docs) if hasattr(pipe, "pipe") else map(pipe, docs))
        return map(Example, docs, (example.reference for example in examples))


@registry.readers("spacy-argmine.AnnotatedCorpus.v1")
def make_annotated_corpus(
    path: Path | None, pipes: list[str]
) -> Callable[[Language], Iterator[Example]]:
    """DocBins whose Docs to be predicted have been through `pipes`, which must be trained."""
    return _AnnotatedCorpus(path, pipes)

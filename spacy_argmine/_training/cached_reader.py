"""What the corpus readers share."""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from .._errors import ArgmineError


def require_path(path: Path | None) -> Path:
    if path is None:
        raise ArgmineError("no corpus is named: set paths.train and paths.dev")
    return Path(path)


class CachedCorpus:
    """Reads once: spaCy asks for the dev corpus at every evaluation, and annotates copies."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._read: tuple[Language, list[Example]] | None = None

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if self._read is None or self._read[0] is not nlp:
            self._read = nlp, list(self._examples(nlp, require_path(self._path)))
        return iter(self._read[1])

    def _examples(self, nlp: Language, path: Path) -> Iterator[Example]:
        raise NotImplementedError

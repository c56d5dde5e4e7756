"""The texts that a caller means."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from .._corpus import StrPath
from .._errors import ArgmineError, attempt, located, usable
from .._io.texts import Text, check_limits, texts_at

#: A string is a text, a pair is an id and a text, and a `Path` is a file or a folder.
TextLike = str | Text | tuple[str, str] | os.PathLike[str]


def read_texts(
    paths: StrPath | Iterable[StrPath], *, skipped: list[ArgmineError] | None = None
) -> Iterator[Text]:
    """Read the texts in files and folders, one at a time.

    Args:
        paths: One or several. "-" is standard input.
        skipped: A list for the errors of texts that cannot be used, which are then left out with
            a notice. By default the first is raised.

    Example:
        for text in spacy_argmine.read_texts("examples/articles"):
            print(text.id, len(text.text))
    """
    each = [paths] if isinstance(paths, str | os.PathLike) else paths
    return usable((item for path in each for item in texts_at(os.fspath(path))), skipped)


def given_texts(texts: TextLike | Iterable[TextLike]) -> Iterator[Text | ArgmineError]:
    items: Any = [texts] if isinstance(texts, str | Text | os.PathLike) else texts
    for number, item in enumerate(items):
        if isinstance(item, os.PathLike):
            yield from texts_at(os.fspath(item))
        else:
            yield attempt(_given, number, item)


def _given(number: int, item: Any) -> Text:
    """A `Text` is taken at its word, and never looked for among the files."""
    if isinstance(item, str) and len(item.split()) == 1 and os.path.exists(item):  # noqa: PTH110
        raise ArgmineError(f"{item!r} would be read as a text: for a file, pass Path({item!r})")
    name, text, *rest = (number, item) if isinstance(item, str) else item
    if not isinstance(text, str):
        raise TypeError(f"a text is a string, not {type(text).__name__}")
    with located(f"text {name}"):
        check_limits(text)
    return Text(str(name), text, *rest)

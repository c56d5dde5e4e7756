"""The texts that a caller means."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from .._corpus import StrPath
from .._errors import ArgmineError, attempt, located, usable
from .._io.guard import outputs_among
from .._io.texts import ReadOptions, Text, check_limits, texts_at

#: A string is a text, a pair is an id and a text, and a `Path` is a file or a folder.
TextLike = str | Text | tuple[str, str] | os.PathLike[str]


def read_texts(
    paths: StrPath | Iterable[StrPath],
    *,
    skipped: list[ArgmineError] | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    lines: bool = False,
    encoding: str | None = None,
) -> Iterator[Text]:
    """Read the texts in files and folders, one at a time.

    A text file or a document (.docx, .pdf, .html, .odt, .rtf) is one text, and a table (.csv, .tsv,
    .xlsx, .json, .jsonl, .parquet) has one in each row.

    Args:
        paths: One or several. "-" is standard input.
        skipped: A list for the errors of texts that cannot be used, which are then left out with
            a notice. By default the first is raised.
        text_column: The column of a table that holds the texts, if that is not plain.
        id_column: The column that holds their ids.
        lines: Whether each line of a file is a text of its own.
        encoding: That of the files, such as "cp1250". By default it is guessed.

    Example:
        for text in spacy_argmine.read_texts("examples/articles"):
            print(text.id, len(text.text))
    """
    each = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    options = ReadOptions(text_column, id_column, lines, encoding)
    return usable(
        texts_at([os.fspath(path) for path in each], options, exclude=outputs_among(each)), skipped
    )


def given_texts(texts: TextLike | Iterable[TextLike]) -> Iterator[Text | ArgmineError]:
    items: Any = [texts] if isinstance(texts, str | Text | os.PathLike) else texts
    for number, item in enumerate(items):
        if isinstance(item, os.PathLike):
            yield from texts_at(os.fspath(item), exclude=outputs_among([item]))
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

"""What `points` reads: comments as statements with their authors, and a list of key points."""

import logging
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from .._errors import ArgmineError, usable
from .._graph.points import Quotation
from .._graph.vocabulary import polarity
from .._io.texts import ReadOptions, Text, texts_at
from .._text.statements import find_statements
from .._views.about import page_number

logger = logging.getLogger("spacy_argmine")

_AUTHOR = re.compile(
    r"(?:author|user|respondent|participant|commenter|submitter)(?:[\W_]*(?:id|name))?", re.I
)
KeyPoints = os.PathLike[str] | Iterable[str | Text]


class Said(NamedTuple):
    #: The number of its comment.
    comment: int
    quotation: Quotation


class Key(NamedTuple):
    text: str
    #: 1 or 0, if the user says which side it is on.
    pro: float | None


def quote(source: Text, start: int, end: int, score: float, author: str | None = None) -> Quotation:
    return Quotation(
        source=source.id,
        path=source.path,
        start=start,
        end=end,
        text=source.text[start:end],
        score=score,
        author=author,
        page=page_number(source.metadata, start),
    )


def read_statements(comments: Iterable[Text], author_column: str | None) -> list[Said]:
    said, blank, has_column = [], 0, False
    for number, comment in enumerate(comments):
        key = _author_key(comment.metadata, author_column)
        has_column |= key is not None
        value = None if key is None else comment.metadata[key]
        author = None if value is None else str(value).strip() or None
        extents = find_statements(comment.text)
        said += [Said(number, quote(comment, *extent, 0.0, author)) for extent in extents]
        blank += not extents
    if said and author_column is not None and not has_column:
        raise ArgmineError(
            f"`author_column` is {author_column!r}, but no comment has such a column beside those "
            "of its text and its id"
        )
    if blank:
        logger.warning(f"{blank:,} comment(s) hold no words, and are not counted")
    return said


def _author_key(metadata: Mapping[str, Any], wanted: str | None) -> str | None:
    if wanted is None:
        return next((key for key in metadata if _AUTHOR.fullmatch(key.strip())), None)
    return next((key for key in metadata if key.strip().lower() == wanted.strip().lower()), None)


def read_key_points(given: KeyPoints) -> list[Key]:
    """A file has one in each line or row. A table may say their sides, in a column `stance`."""
    if isinstance(given, str):
        raise ArgmineError("`key_points` is a list of them, or the Path of a file")
    where, items = "`key_points`", given
    if isinstance(items, os.PathLike):
        where = os.fspath(items)
        items = usable(texts_at(where, ReadOptions(lines=True)))
    keys: dict[str, Key] = {}
    for item in items:
        own = Text("", item) if isinstance(item, str) else item
        if (text := own.text.strip()) in keys:
            logger.warning(f"the key point {text[:60]!r} is given twice, and counted once")
        elif text:
            keys[text] = Key(text, _side(own))
    if not keys:
        raise ArgmineError(f"{where}: holds no key points")
    return list(keys.values())


def _side(key: Text) -> float | None:
    cells = (value for name, value in key.metadata.items() if name.strip().lower() == "stance")
    if (cell := next(cells, None)) is None or not (stance := str(cell).strip()):
        return None
    if not (sign := {"1": 1, "-1": -1}.get(stance) or polarity(stance)):
        raise ArgmineError(f"{key.path}: the stance {stance[:40]!r} is not for, against, 1 or -1")
    return float(sign > 0)

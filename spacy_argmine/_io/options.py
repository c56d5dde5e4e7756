"""What a user can say about how files are read."""

from dataclasses import dataclass

from .text import check_encoding


@dataclass(frozen=True)
class ReadOptions:
    #: Columns of a table, by name or by number from 1. By default they are looked for.
    text_column: str | None = None
    id_column: str | None = None
    #: Whether each line of a text file, or paragraph of a document, is a text of its own.
    lines: bool = False
    #: For files without a byte-order mark. By default it is guessed.
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.encoding is not None:
            check_encoding(self.encoding)


DEFAULTS = ReadOptions()

"""`argmine convert`"""

from pathlib import Path
from typing import Annotated

import typer

from .._formats.table import WRITABLE
from .._views.table import VIEWS
from .common import (
    CorpusLang,
    FromFormat,
    Roles,
    SkipErrors,
    TypeSystem,
    parse_roles,
    report_written,
)


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A corpus: file, folder or zip.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="A file, folder or zip.")],
    from_format: FromFormat = None,
    to_format: Annotated[
        str | None,
        typer.Option("--to", help=f"{', '.join([*WRITABLE, *VIEWS])}. Default: by OUT's name."),
    ] = None,
    labels: Annotated[
        list[str] | None,
        typer.Option("--label", help="Keep only pairs with this label. Repeatable."),
    ] = None,
    paragraphs: Annotated[
        bool, typer.Option("--paragraphs", help="Write each paragraph as a document.")
    ] = False,
    roles: Roles = None,
    lang: CorpusLang = None,
    type_system: TypeSystem = None,
    skip_errors: SkipErrors = False,
) -> None:
    """Convert a corpus to another format.

    With a published corpus as --from and a folder as OUT, write a file for each of its splits.
    """
    from .._tasks.corpora import convert

    written = convert(
        source,
        target,
        from_format=from_format,
        to_format=to_format,
        labels=labels,
        paragraphs=paragraphs,
        roles=parse_roles(roles),
        lang=lang,
        type_system=type_system,
        skip_errors=skip_errors,
    )
    report_written(written)

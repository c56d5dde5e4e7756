"""`argmine convert`"""

from pathlib import Path
from typing import Annotated

import typer

from .._formats import essays
from .._formats.corpus import READERS, SUFFIXES, WRITERS, output_format, read_corpus, write_corpus
from .common import Lang, notify, progress


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A corpus: file, folder or zip.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="A .spacy or .jsonl file.")],
    from_format: Annotated[
        str | None, typer.Option("--from", help=f"{', '.join(READERS)}. Default: detected.")
    ] = None,
    to_format: Annotated[
        str | None, typer.Option("--to", help=f"{', '.join(WRITERS)}. Default: by OUT's name.")
    ] = None,
    lang: Lang = "en",
) -> None:
    """Convert a corpus to another format.

    With --from essays and a folder as OUT, write its train, dev and test files there.
    """
    split = from_format == "essays" and (target.is_dir() or not target.suffix)
    to_format = output_format(target, to_format or ("docbin" if split else None))
    graphs = list(progress(read_corpus(source, from_format), "Reading"))
    parts = {target: graphs}
    if split:
        parts = {
            target / f"{name}{SUFFIXES[to_format]}": [
                g for g in graphs if essays.split_of(g) == name
            ]
            for name in essays.SPLITS
        }
    for path, part in parts.items():
        write_corpus(progress(part, "Writing", len(part)), path, to_format, lang)
        units, relations = sum(map(len, part)), sum(len(graph.relations) for graph in part)
        notify(f"{path}: {len(part)} document(s), {units} units, {relations} relations")

"""`argmine convert`"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from .._errors import ArgmineError
from .._formats.corpus import (
    SPLITTERS,
    WRITERS,
    language_of,
    output_format,
    part_path,
    read_corpus,
)
from .._formats.paragraphs import split_paragraphs
from .._graph.graph import ArgumentGraph
from .._graph.pairs import restrict
from .common import CorpusLang, FromFormat, SkipErrors, TypeSystem, check_output, notify, progress
from .output import VIEWS, named_format, write_graphs


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A corpus: file, folder or zip.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="A file, folder or zip.")],
    from_format: FromFormat = None,
    to_format: Annotated[
        str | None,
        typer.Option("--to", help=f"{', '.join([*WRITERS, *VIEWS])}. Default: by OUT's name."),
    ] = None,
    labels: Annotated[
        list[str] | None,
        typer.Option("--label", help="Keep only pairs with this label. Repeatable."),
    ] = None,
    paragraphs: Annotated[
        bool, typer.Option("--paragraphs", help="Write each paragraph as a document.")
    ] = False,
    lang: CorpusLang = None,
    type_system: TypeSystem = None,
    skip_errors: SkipErrors = False,
) -> None:
    """Convert a corpus to another format.

    With a published corpus as --from and a folder as OUT, write a file for each of its splits.
    """
    split_of = SPLITTERS.get(from_format or "") if target.is_dir() or not target.suffix else None
    to_format = to_format or named_format(target) or ("docbin" if split_of else None)
    if to_format not in VIEWS:
        to_format = output_format(target, to_format)
    check_output(target, [str(source)])
    skipped: list[ArgmineError] | None = [] if skip_errors else None
    graphs = list(progress(read_corpus(source, from_format, skipped), "Reading"))
    if skipped and not graphs:
        raise ArgmineError(f"{source}: has no document that can be read")
    lang = lang or language_of(source, from_format)
    if labels:
        known = {label for graph in graphs for p in graph.passages for label in p.scores}
        if unknown := set(labels) - known:
            raise ArgmineError(f"{source}: has no label {min(unknown)!r}, only {sorted(known)}")
        graphs = [kept for graph in graphs if (kept := restrict(graph, labels)).passages]
    parts = {target: graphs}
    if split_of is not None:
        names = sorted(set(map(split_of, graphs)), key=lambda name: (name != "train", name))
        parts = {
            part_path(target, name, to_format): [g for g in graphs if split_of(g) == name]
            for name in names
        }
    for path, part in parts.items():
        write_part(
            split_paragraphs(part) if paragraphs else part, path, to_format, lang, type_system
        )


def write_part(
    graphs: list[ArgumentGraph], path: Path, format: str, lang: str, like: Path | None = None
) -> None:
    """Write a corpus and report its counts."""
    write_graphs(progress(graphs, "Writing", len(graphs)), path, format, lang, like)
    units, relations = sum(map(len, graphs)), sum(len(graph.relations) for graph in graphs)
    passages = [passage for graph in graphs for passage in graph.passages]
    counts = [f"{len(graphs)} document(s)"]
    if units or not passages:
        counts.append(f"{units} units, {relations} relations")
    if passages:
        known = Counter(label for passage in passages for label in passage.scores)
        positive = Counter(k for p in passages for k, score in p.scores.items() if score >= 0.5)
        counts.append(f"{len({graph.topic for graph in graphs})} topic(s), {len(passages)} pairs")
        counts += [f"{label} {positive[label]} of {known[label]}" for label in sorted(known)]
    notify(f"{path}: {', '.join(counts)}")

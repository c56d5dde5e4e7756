"""`argmine split`"""

import re
from collections.abc import Hashable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .._errors import ArgmineError
from .._formats.corpus import output_format, part_path, read_corpus
from .._formats.essays import SPLITS
from .._graph.pairs import graph_of, pairs_of
from .._training import splits
from .common import Lang, progress
from .convert import write_part


class By(StrEnum):
    topic = "topic"
    pair = "pair"


def split(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A corpus of pairs.")],
    folder: Annotated[Path, typer.Argument(metavar="OUT", help="The folder to write to.")],
    by: Annotated[By, typer.Option(help="By pair, every topic is in every part.")] = By.topic,
    shares: Annotated[str, typer.Option(help="Of train, dev and test.")] = "60:10:30",
    seed: int = 0,
    to_format: Annotated[str, typer.Option("--to", help="docbin or jsonl.")] = "docbin",
    lang: Lang = "en",
) -> None:
    """Split a corpus of pairs at random into the files train, dev and test."""
    if not re.fullmatch(r"[1-9]\d{0,8}(:\d{1,9}){1,2}", shares):
        raise ArgmineError(f"--shares {shares}: expected whole numbers such as 60:10:30 or 90:10")
    to_format = output_format(folder, to_format)
    graphs = list(progress(read_corpus(source), "Reading"))
    if not all(graph.topic for graph in graphs):
        raise ArgmineError(f"{source}: has documents without a topic")
    groups: Sequence[Hashable] = [splits.topic_key(str(graph.topic)) for graph in graphs]
    if by is By.pair:
        pairs = [(graph.id, pair) for graph in graphs for pair in pairs_of([graph])]
        graphs = [graph_of(pair, id) for id, pair in pairs]
        # A repeated pair goes to one part, or the test would reward remembering it.
        groups = [(graph.topic, graph.text) for graph in graphs]
    wanted = dict(zip(SPLITS, map(int, shares.split(":")), strict=False))
    for name, part in splits.split(graphs, groups, wanted, seed).items():
        write_part(part, part_path(folder, name, to_format), to_format, lang)

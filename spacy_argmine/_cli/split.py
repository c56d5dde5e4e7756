"""`argmine split`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .common import Lang, report_written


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
    from .._tasks.corpora import split

    report_written(
        split(source, folder, by=by.value, shares=shares, seed=seed, to_format=to_format, lang=lang)
    )

"""Export a general model's run, with its scores on the test essays if they are at hand."""

from pathlib import Path
from typing import Annotated

import srsly
import typer

import spacy_argmine
from spacy_argmine import ArgumentGraph, tools


def split(path: Path | None, corpus: str, name: str) -> list[ArgumentGraph] | None:
    if path is None or not path.exists():
        print(f"{corpus}: not there, so the export goes without it")
        return None
    return spacy_argmine.read_corpus(path, corpus, split=name)


def main(
    run: Path,
    meta: Path,
    dev: Path,
    output: Path,
    essays: Annotated[Path | None, typer.Option(help="To report scores on its test set.")] = None,
    persuade: Annotated[
        Path | None, typer.Option(help="To choose the checklist's limits on its dev set.")
    ] = None,
    average_with: Annotated[
        list[Path] | None, typer.Option(help="Another run from the same weights.")
    ] = None,
) -> None:
    tools.export(
        tools.load_run(run, *(average_with or ())),
        output,
        meta=srsly.read_json(meta),
        dev=dev,
        essays=split(persuade, "persuade", "dev"),
        test=split(essays, "essays", "test"),
        rule="genres",
    )


if __name__ == "__main__":
    tools.run_script(main)

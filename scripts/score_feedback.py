"""Measure each feedback finding against the same finding computed from the gold graphs."""

from pathlib import Path

import typer

import spacy_argmine
from spacy_argmine import tools


def main(model: str, corpus: Path, output: Path) -> None:
    """`corpus` is the folder that holds dev.spacy and test.spacy."""
    nlp, scores = spacy_argmine.load(model), {}
    for split in ("dev", "test"):
        found = spacy_argmine.evaluate(nlp, corpus / f"{split}.spacy", feedback=True)
        scores[split] = found["feedback"]
    tools.write_json(scores, output)


if __name__ == "__main__":
    typer.run(main)

"""Measure each feedback finding against the same finding computed from the gold graphs."""

from pathlib import Path

import typer

import spacy_argmine
from spacy_argmine._cli.common import write_json
from spacy_argmine._corpus import read_corpus
from spacy_argmine._inference import predict_and_compare
from spacy_argmine._metrics.feedback import score_feedback


def main(model: str, corpus: Path, output: Path) -> None:
    """`corpus` is the folder that holds dev.spacy and test.spacy."""
    nlp, scores = spacy_argmine.load(model), {}
    for split in ("dev", "test"):
        golds = list(read_corpus(corpus / f"{split}.spacy"))
        scores[split] = score_feedback(predict_and_compare(nlp, golds))
    write_json(scores, output)


if __name__ == "__main__":
    typer.run(main)

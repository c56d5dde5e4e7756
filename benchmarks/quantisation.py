"""Score a training run in float32, and the int8 pipeline that was exported from it."""

from pathlib import Path

import typer

import spacy_argmine
from spacy_argmine import tools

_FLOAT32 = {"components.argument_encoder.model.int8_products": False}


def main(run: Path, corpus: Path, output: Path) -> None:
    golds, results = spacy_argmine.read_corpus(corpus), {}
    exact = tools.load_run(run, config=_FLOAT32)
    for name, nlp in (("float32", exact), ("int8", spacy_argmine.load(run / "model-export"))):
        scores = spacy_argmine.evaluate(nlp, golds)
        results[name] = {key: scores[key] for key in ("rule", "documents", "c_f1_100", "r_f1_100")}
    tools.write_json(results, output)


if __name__ == "__main__":
    typer.run(main)

"""Score a training run in float32, and the int8 pipeline that was exported from it."""

from pathlib import Path

import typer

import spacy_argmine
from spacy_argmine._cli.common import write_json
from spacy_argmine._corpus import read_corpus
from spacy_argmine._inference import predict_and_compare
from spacy_argmine._metrics.graphs import score_graphs
from spacy_argmine._training.checkpoints import load_run

_FLOAT32 = {"components.argument_encoder.model.int8_products": False}


def main(run: Path, corpus: Path, output: Path) -> None:
    golds, results = list(read_corpus(corpus)), {}
    exact, exported = load_run(run, config=_FLOAT32), spacy_argmine.load(run / "model-export")
    for name, nlp in (("float32", exact), ("int8", exported)):
        scores = score_graphs(list(predict_and_compare(nlp, golds)))
        results[name] = {key: scores[key] for key in ("rule", "documents", "c_f1_100", "r_f1_100")}
    write_json(results, output)


if __name__ == "__main__":
    typer.run(main)

"""Score a model on the same texts laid out in the ways people paste them."""

from pathlib import Path

import typer

import spacy_argmine
from spacy_argmine._cli.common import write_json
from spacy_argmine._corpus import read_corpus
from spacy_argmine._graph.editing import apply_edits
from spacy_argmine._inference import predict_and_compare
from spacy_argmine._metrics.graphs import score_graphs
from spacy_argmine._training import perturbations


def main(corpus: Path, model: str = "essays", output: Path | None = None) -> None:
    nlp = spacy_argmine.load(model)
    golds = list(read_corpus(corpus))
    results = {}
    for name, edit in perturbations.BENCHMARK_LAYOUTS.items():
        variants = [apply_edits(gold, edit(gold)) for gold in golds]
        scores = score_graphs(list(predict_and_compare(nlp, variants)))
        results[name] = {key: scores[key] for key in ("rule", "documents", "c_f1_100", "r_f1_100")}
        print(f"{name:12} C-F1 {100 * scores['c_f1_100']:.2f}  R-F1 {100 * scores['r_f1_100']:.2f}")
    if output is not None:
        write_json(results, output)


if __name__ == "__main__":
    typer.run(main)

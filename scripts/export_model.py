"""Store a run as int8, calibrated, with metadata and the stored weights' test scores."""

from pathlib import Path
from typing import Any

import srsly
import typer

import spacy_argmine
from spacy_argmine._corpus import read_corpus
from spacy_argmine._inference import predict_and_compare
from spacy_argmine._metrics.graphs import score_graphs
from spacy_argmine._tasks.experiments import calibrate
from spacy_argmine._training.checkpoints import load_run
from spacy_argmine._training.export import compact, megabytes, staged


def main(run: Path, meta: Path, corpus: Path, output: Path) -> None:
    """`run` is a pipeline or what `spacy train` wrote. `corpus` holds dev.spacy and test.spacy.

    A description beside `meta` that is named after the run takes its place.
    """
    own = meta.with_name(f"{run.name}.meta.json")
    details: Any = srsly.read_json(own if own.is_file() else meta)
    nlp = compact(load_run(run), details)
    calibrate(nlp, list(read_corpus(corpus / "dev.spacy")))
    with staged(output) as folder:
        # Saved before it reads any test text, whose words would enter its string store.
        nlp.to_disk(folder)
        stored = spacy_argmine.load(folder)
        scores = score_graphs(
            list(predict_and_compare(stored, list(read_corpus(corpus / "test.spacy"))))
        )
        performance = {key: round(value, 4) for key, value in scores.items() if "f1_" in key}
        srsly.write_json(folder / "meta.json", {**nlp.meta, "performance": performance})
    print(f"{output}: {megabytes(output):.1f} MB")


if __name__ == "__main__":
    typer.run(main)

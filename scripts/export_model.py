"""Store a checkpoint as int8, with metadata and the test scores of the stored weights."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

import srsly
import typer

import spacy_argmine
from spacy_argmine._formats.corpus import read_corpus
from spacy_argmine._inference import predict_and_compare
from spacy_argmine._metrics.graphs import score_graphs
from spacy_argmine._training.export import compact


def main(checkpoint: Path, meta: Path, test_corpus: Path, output: Path) -> None:
    if output.exists() and not (output / "config.cfg").is_file():
        raise typer.BadParameter(f"{output} exists and is no pipeline, so it is not replaced")
    details: Any = srsly.read_json(meta)
    nlp = compact(spacy_argmine.load(checkpoint), details)
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        staged = Path(scratch, "new")
        # Saved before it reads any test text, whose words would enter its string store.
        nlp.to_disk(staged)
        stored = spacy_argmine.load(staged)
        scores = score_graphs(list(predict_and_compare(stored, list(read_corpus(test_corpus)))))
        performance = {key: round(value, 4) for key, value in scores.items() if "f1_" in key}
        srsly.write_json(staged / "meta.json", {**nlp.meta, "performance": performance})
        if output.exists():
            shutil.move(output, Path(scratch, "old"))
        staged.rename(output)
    size = sum(file.stat().st_size for file in output.rglob("*") if file.is_file())
    print(f"{output}: {size / 1e6:.1f} MB")


if __name__ == "__main__":
    typer.run(main)

"""Store a run as int8, calibrated, with metadata and the stored weights' test scores."""

from pathlib import Path
from typing import Any

import srsly
import typer

from spacy_argmine import tools


def main(run: Path, meta: Path, corpus: Path, output: Path) -> None:
    """`run` is a pipeline or what training wrote. `corpus` holds dev.spacy and test.spacy.

    A description beside `meta` that is named after the run takes its place.
    """
    own = meta.with_name(f"{run.name}.meta.json")
    details: Any = srsly.read_json(own if own.is_file() else meta)
    scores = tools.export(
        run, output, meta=details, dev=corpus / "dev.spacy", test=corpus / "test.spacy"
    )
    print(f"{output}: C-F1 {100 * scores['c_f1_100']:.1f}, R-F1 {100 * scores['r_f1_100']:.1f}")


if __name__ == "__main__":
    typer.run(main)

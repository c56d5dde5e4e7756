"""Export the school model's run, tuned on dev, with its scores on test."""

from pathlib import Path

import srsly

from spacy_argmine import tools


def main(run: Path, meta: Path, dev: Path, test: Path, output: Path) -> None:
    scores = tools.export(run, output, meta=srsly.read_json(meta), dev=dev, test=test)
    print(f"{output}: macro F1 {scores['macro_f1']:.3f}")


if __name__ == "__main__":
    tools.run_script(main)

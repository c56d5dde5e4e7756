"""Average the claim checkpoints, add the stance checkpoint, and store them as int8."""

from pathlib import Path
from typing import Any

import srsly
import typer

from spacy_argmine import tools


def performance(metrics: Path) -> dict[str, float]:
    found: Any = {
        n: srsly.read_json(metrics / f"debate-{n}.json")
        for n in ("articles", "sentences", "stance")
    }
    scores = {
        f"{label}_macro_{name}": found["articles"]["pair_per_label"][label]["macro"][name]
        for label in ("claim", "expert", "study")
        for name in ("avgp", "auc")
    }
    scores["evidence_accuracy"] = found["sentences"]["pair_accuracy"]
    scores["pro_accuracy"] = found["stance"]["pair_accuracy"]
    return {key: round(value, 4) for key, value in scores.items()}


def main(
    claims: list[Path], stance: Path, meta: Path, output: Path, metrics: Path | None = None
) -> None:
    """With --metrics, the folder that `debate-evaluate` wrote to, the metadata has the scores."""
    details: Any = srsly.read_json(meta)
    if metrics is not None:
        details["performance"] = performance(metrics)
    nlp = tools.load_run(*claims)
    nlp.add_pipe("argument_stance", source=tools.load_run(stance))
    tools.export(nlp, output, meta=details)


if __name__ == "__main__":
    typer.run(main)

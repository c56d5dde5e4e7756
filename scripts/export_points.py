"""Store the embedder at six bits, and share its word embeddings if it is to be bundled."""

from pathlib import Path
from typing import Any

import srsly

from spacy_argmine import tools

LEVELS = 31


def performance(metrics: Path) -> dict[str, float]:
    found: Any = {
        name: srsly.read_json(metrics / f"points-{name}.json")
        for name in ("matching", "scores", "evidence")
    }
    test = found["matching"]["test"]
    return {
        **{name: test["given"][name] for name in ("map_strict", "map_relaxed")},
        "pairwise_f1": test["own_stance"]["pairwise_f1"],
        "pro_accuracy": test["own_stance"]["stance_accuracy"],
        "quality_pearson": found["scores"]["quality"]["pearson"],
        "evidence_precision": found["evidence"]["test"]["all"]["brief"],
    }


def main(
    run: Path, meta: Path, output: Path, metrics: Path | None = None, share: bool = False
) -> None:
    """With --metrics, the folder that `points-evaluate` wrote to, the metadata has the scores."""
    details: Any = srsly.read_json(meta)
    if metrics is not None:
        details["performance"] = performance(metrics)
    tools.export(run, output, meta=details, levels=LEVELS)
    if share:
        tools.share_weights(output)


if __name__ == "__main__":
    tools.run_script(main)

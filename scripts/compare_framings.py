"""Train and score the framings of Eger et al. (2017). A run that has a metrics file is skipped."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer

import spacy_argmine
from spacy_argmine import ArgumentGraph, tools

CORPORA = {"paragraph": Path("corpus/paragraphs"), "essay": Path("corpus/essays")}
VECTORS, CHECKPOINTS, METRICS = "corpus/vectors", Path("training/eger"), Path("metrics/eger")
DEV_SCORES = ("c_f1_100", "r_f1_100", "c_f1_50", "r_f1_50")
OTHER_SCORES = ("f1_100", "f1_50", "token_accuracy", "bio_macro_f1", "r_by_distance")


def mine(model: str | Path, level: str, gpu_id: int) -> list[ArgumentGraph]:
    golds = spacy_argmine.read_corpus(CORPORA[level] / "test.spacy")
    return list(
        spacy_argmine.mine([(str(g.id), g.text) for g in golds], model=model, gpu_id=gpu_id)
    )


def train_run(
    config: Path, run: Mapping[str, Any], level: str, seed: int, folder: Path, gpu_id: int
) -> Any:
    """The scores on dev of the checkpoint that is kept."""
    paths = {f"paths.{name}": str(CORPORA[level] / f"{name}.spacy") for name in ("train", "dev")}
    settings: dict[str, Any] = {**paths, "paths.vectors": VECTORS, "system.seed": seed}
    if "auxiliary" in run:
        settings["components.argument_tagger.model.auxiliary"] = run["auxiliary"]
    if "steps" in run:
        for key in ("training.max_steps", "training.optimizer.learn_rate.total_steps"):
            settings[key] = run["steps"]
    best = tools.train_config(config, folder, settings=settings, gpu_id=gpu_id)
    meta: Any = srsly.read_json(best / "meta.json")
    return {key: meta["performance"][key] for key in DEV_SCORES}


def score(systems: Sequence[Sequence[ArgumentGraph]], level: str) -> dict[str, Any]:
    """Of several systems: the mean, the deviation, each one's scores, and their vote's."""
    golds = spacy_argmine.read_corpus(CORPORA[level] / "test.spacy")
    scores = spacy_argmine.score(golds, *systems)
    if len(systems) == 1:
        return summary(scores)
    voted = spacy_argmine.score(golds, spacy_argmine.vote(systems))
    return {**scores, "runs": list(map(summary, scores["runs"])), "vote": summary(voted)}


def summary(scores: Mapping[str, Any]) -> dict[str, Any]:
    return {key: scores[key] for key in ("rule", "documents", *DEV_SCORES, *OTHER_SCORES)}


def main(
    runs: Path,
    only: Annotated[list[str] | None, typer.Option(help="Such as blcc-essay. Repeatable.")] = None,
    gpu_id: Annotated[int, typer.Option("--gpu-id", "-g", help="Or -1 for the CPU.")] = -1,
) -> None:
    listed: Any = srsly.read_yaml(runs)
    plan = {f"{name}-{level}": (r, level) for name, r in listed.items() for level in r["levels"]}
    if unknown := set(only or ()) - set(plan):
        raise typer.BadParameter(f"{min(unknown)}: choose from {', '.join(plan)}")
    for name in only or plan:
        (run, level), output = plan[name], METRICS / f"{name}.json"
        if output.exists():
            continue
        systems, dev = [], []
        if "model" in run:  # it reads whole essays, at both levels
            found = mine(run["model"], "essay", gpu_id)
            systems.append(found if level == "essay" else tools.split_paragraphs(found))
        for seed in range(0 if systems else run.get("seeds", 1)):
            config, folder = runs.parent / f"{run['config']}.cfg", CHECKPOINTS / f"{name}-{seed}"
            dev.append(train_run(config, run, level, seed, folder, gpu_id))
            systems.append(mine(folder / "model-best", level, gpu_id))
            spacy_argmine.write_corpus(systems[-1], folder / "test.jsonl")
        tools.write_json({**score(systems, level), "dev": dev}, output)


if __name__ == "__main__":
    typer.run(main)

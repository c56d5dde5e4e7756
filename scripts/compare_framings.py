"""Train and score the framings of Eger et al. (2017). A run that has a metrics file is skipped."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer
from spacy.cli.train import train

import spacy_argmine
from spacy_argmine import ArgumentGraph
from spacy_argmine._cli.common import GpuId, write_json
from spacy_argmine._corpus import read_corpus, write_corpus
from spacy_argmine._decoding.voting import vote
from spacy_argmine._formats.conll.token_tables import tokenize
from spacy_argmine._graph.paragraphs import split_paragraphs
from spacy_argmine._inference import mine_texts
from spacy_argmine._io.texts import Text
from spacy_argmine._loading import use_gpu
from spacy_argmine._metrics.graphs import score_graphs
from spacy_argmine._metrics.statistics import SUMMARY, over_runs
from spacy_argmine._metrics.tokens import Comparison
from spacy_argmine._models.base import SCORE_WEIGHTS

CORPORA = {"paragraph": Path("corpus/paragraphs"), "essay": Path("corpus/essays")}
VECTORS, CHECKPOINTS, METRICS = "corpus/vectors", Path("training/eger"), Path("metrics/eger")


def mine(model: str | Path, level: str) -> list[ArgumentGraph]:
    sources = (Text(str(g.id), g.text) for g in read_corpus(CORPORA[level] / "test.spacy"))
    return list(mine_texts(spacy_argmine.load(model), sources))


def train_run(
    config: Path, run: Mapping[str, Any], level: str, seed: int, folder: Path, gpu_id: int
) -> Any:
    """The scores on dev of the checkpoint that is kept."""
    settings = {f"paths.{part}": str(CORPORA[level] / f"{part}.spacy") for part in ("train", "dev")}
    overrides: dict[str, Any] = {**settings, "paths.vectors": VECTORS, "system.seed": seed}
    if "auxiliary" in run:
        overrides["components.argument_tagger.model.auxiliary"] = run["auxiliary"]
    train(config, folder, use_gpu=gpu_id, overrides=overrides)
    meta: Any = srsly.read_json(folder / "model-best/meta.json")
    return {key: meta["performance"][key] for key in SCORE_WEIGHTS}


def score(systems: Sequence[Sequence[ArgumentGraph]], level: str) -> dict[str, Any]:
    """Of several systems: the mean, the deviation, each one's scores, and their vote's."""
    golds = list(tokenize(read_corpus(CORPORA[level] / "test.spacy"), "en"))

    def summary(found: Sequence[ArgumentGraph]) -> dict[str, Any]:
        pairs = zip(golds, found, strict=True)
        scores = score_graphs([Comparison(gold, own, words) for (gold, words), own in pairs])
        return {key: scores[key] for key in ("rule", "documents", *SUMMARY, "r_by_distance")}

    if len(systems) == 1:
        return summary(systems[0])
    voted = [vote(graphs, words) for (_, words), *graphs in zip(golds, *systems, strict=True)]
    return {**over_runs(list(map(summary, systems))), "vote": summary(voted)}


def main(
    runs: Path,
    only: Annotated[list[str] | None, typer.Option(help="Such as blcc-essay. Repeatable.")] = None,
    gpu_id: GpuId = -1,
) -> None:
    use_gpu(gpu_id)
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
            found = mine(run["model"], "essay")
            systems.append(found if level == "essay" else split_paragraphs(found))
        for seed in range(0 if systems else run.get("seeds", 1)):
            config, folder = runs.parent / f"{run['config']}.cfg", CHECKPOINTS / f"{name}-{seed}"
            dev.append(train_run(config, run, level, seed, folder, gpu_id))
            systems.append(mine(folder / "model-best", level))
            write_corpus(systems[-1], folder / "test.jsonl", "jsonl", "en")
        write_json({**score(systems, level), "dev": dev}, output)


if __name__ == "__main__":
    typer.run(main)

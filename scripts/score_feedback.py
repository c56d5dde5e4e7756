"""Score a model's feedback against the same feedback on annotated essays."""

from collections import Counter
from pathlib import Path
from typing import Any

import spacy_argmine
from spacy_argmine import ArgumentGraph, tools


def untitled(essay: ArgumentGraph) -> str:
    """Its title often repeats the task."""
    return tools.perturb(essay, "no_title").text


def on_task(found: list[ArgumentGraph], prompts: list[str]) -> dict[str, int]:
    lines = (
        check.status
        for essay, prompt in zip(found, prompts, strict=True)
        for check in spacy_argmine.feedback(essay, prompt=prompt).checklist
        if check.code == "task"
    )
    counts = Counter(lines)
    return {status: counts[status] for status in ("found", "missing", "unsure")}


def main(model: str, corpus: Path, output: Path, essays: Path | None = None) -> None:
    """`corpus` is the folder that holds dev.jsonl and test.jsonl.

    `essays` is the essay corpus. Each of its essays gets its own task, and then another's.
    """
    nlp = spacy_argmine.load(model)
    scores: dict[str, Any] = {}
    for split in ("dev", "test"):
        found = spacy_argmine.evaluate(nlp, corpus / f"{split}.jsonl", feedback=True)
        scores[split] = {"findings": found.pop("feedback"), "checklist": found.pop("checklist")}
        if set(nlp.pipe_labels["argument_tagger"]) == set(found.get("per_label", ())):
            scores[split]["spans"] = found
        if essays is not None:
            golds = spacy_argmine.read_corpus(essays, "essays", split=split)
            graphs = list(spacy_argmine.mine(map(untitled, golds), model=nlp))
            own = [str(gold.metadata["topic"]) for gold in golds]
            tasks = {"own": own, "another": own[len(own) // 2 :] + own[: len(own) // 2]}
            scores[split]["task"] = {name: on_task(graphs, each) for name, each in tasks.items()}
    tools.write_json(scores, output)


if __name__ == "__main__":
    tools.run_script(main)

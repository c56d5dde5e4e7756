"""Join the converted IBM sets into training data that holds no task's test topics."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import srsly
import typer

from spacy_argmine import ArgumentGraph, read_corpus, write_corpus
from spacy_argmine.tools import keep_labels


def matches(graph: ArgumentGraph, phrases: Iterable[str]) -> bool:
    return any(phrase in str(graph.topic).lower() for phrase in phrases)


def write(graphs: list[ArgumentGraph], dev_phrases: list[str], folder: Path, suffix: str) -> None:
    for name, is_dev in (("train", False), ("dev", True)):
        own = [graph for graph in graphs if matches(graph, dev_phrases) == is_dev]
        write_corpus(own, folder / f"{name}{suffix}")


def main(topics: Path, corpus: Path) -> None:
    phrases: Any = srsly.read_yaml(topics)
    articles = [
        keep_labels(graph, ["claim"]) if matches(graph, phrases["evidence_test"]) else graph
        for graph in read_corpus(corpus / "ibm-ce-2015/train.spacy")
    ]
    sentences = read_corpus(corpus / "ibm-evidence/train.spacy")
    kept = [graph for graph in sentences if not matches(graph, phrases["articles_test"])]
    write(articles + kept, phrases["dev"], corpus / "debate", ".spacy")

    claims = read_corpus(corpus / "ibm-stance/train.spacy")
    kept = [g for g in read_corpus(corpus / "argkp") if not matches(g, phrases["stance_test"])]
    write(claims + kept, phrases["stance_dev"], corpus / "stance", ".spacy")

    # For the paper's model, as a baseline: the same motions, a label at a time.
    test = read_corpus(corpus / "ibm-ce-2015/test.spacy")
    for label in ("expert", "study"):
        known, held_out = (
            [r for g in own if (r := keep_labels(g, [label])).passages] for own in (articles, test)
        )
        write(known, phrases["dev"], corpus / f"held-out-{label}", ".jsonl")
        write_corpus(held_out, corpus / f"held-out-{label}/test.jsonl")


if __name__ == "__main__":
    typer.run(main)

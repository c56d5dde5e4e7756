"""Calibrate an exported debate pipeline's claims, and give it the scores that it borrows.

Its weights are not written again, so their files stay as they are.
"""

import random
from pathlib import Path
from typing import Any

from spacy.language import Language

import spacy_argmine
from spacy_argmine import ArgumentGraph, Passage, tools

LABELS = ["neutral", "quality"]
BORROWING = {
    "model": {
        "@architectures": "spacy-argmine.BorrowedScores.v1",
        "name": "points",
        "labels": LABELS,
    },
    "unit_labels": ["claim", "evidence"],
    "exclusive": False,
    "restate_topic": True,
}
NAME = "argument_qualities"
#: What each of two scores is fitted to. Evidence states no opinion, so the embedder alone often
#: takes it for neutral. And a sentence that takes no side is seldom a claim.
STACKED = {"neutral": ("neutral", "claim", "evidence"), "claim": ("claim", "neutral")}
EACH_KIND = 250
Labelled = tuple[str | None, str, bool]


def sampled(articles: list[ArgumentGraph], negatives: int) -> list[ArgumentGraph]:
    """With only the scores of the claims, and of so many other sentences."""
    others = [
        (n, p.start)
        for n, g in enumerate(articles)
        for p in g.passages
        if p.scores.get("claim") == 0
    ]
    drawn = set(random.Random(0).sample(others, min(negatives, len(others))))
    return [
        ArgumentGraph(
            graph.text,
            topic=graph.topic,
            passages=[
                p if p.scores.get("claim") or (n, p.start) in drawn else Passage(p.start, p.end)
                for p in graph.passages
            ],
        )
        for n, graph in enumerate(articles)
    ]


def neutrality(articles: list[ArgumentGraph], statements: list[ArgumentGraph]) -> list[Labelled]:
    """Claims, evidence and arguments; and other sentences, sideless ones and off-topic ones."""
    rng = random.Random(0)
    sentences = [
        (graph.topic, graph.text[p.start : p.end], not any(p.scores.values()))
        for graph in articles
        for p in graph.passages
    ]
    short = [
        (graph.topic, graph.text, bool(graph.passages[0].scores["neutral"]))
        for graph in statements
        if graph.metadata["corpus"] != "ce" and "neutral" in graph.passages[0].scores
    ]
    kinds = [
        [row for row in rows if row[2] == is_neutral]
        for rows in (sentences, short)
        for is_neutral in (False, True)
    ]
    topics = [graph.topic for graph in articles]
    kinds.append([(rng.choice(topics), text, True) for _, text, _ in kinds[2]])
    return [row for rows in kinds for row in rng.sample(rows, min(EACH_KIND, len(rows)))]


def scored(nlp: Language, rows: list[Labelled], names: tuple[str, ...]) -> list[dict[str, float]]:
    found = spacy_argmine.classify(({"topic": t, "text": x} for t, x, _ in rows), model=nlp)
    return [{name: record["scores"][name] for name in names} for record in found]


def main(pipeline: Path, dev: Path, statements: Path, negatives: int = 800) -> None:
    """DEV holds articles, and STATEMENTS arguments, on topics that no pipe was trained on."""
    nlp = spacy_argmine.load(pipeline)
    if NAME in nlp.pipe_names:
        nlp.remove_pipe(NAME)
    trained = list(nlp.pipe_names)
    claims: Any = nlp.get_pipe("argument_pair_classifier")
    articles = [graph for graph in spacy_argmine.read_corpus(dev) if len(graph.passages) > 1]
    claims.calibrate(sampled(articles, negatives), "claim")
    borrower: Any = nlp.add_pipe(
        "argument_pair_classifier", NAME, before="argument_stance", config=BORROWING
    )
    borrower.initialize_pairs([], LABELS)
    labelled = {
        "neutral": neutrality(articles, spacy_argmine.read_corpus(statements)),
        "claim": [
            (graph.topic, graph.text[p.start : p.end], bool(p.scores["claim"]))
            for graph in articles
            for p in graph.passages
        ],
    }
    with nlp.select_pipes(disable="argument_stance"):  # all are scored before any is revised
        scores = {label: scored(nlp, rows, STACKED[label]) for label, rows in labelled.items()}
    for label, rows in labelled.items():
        borrower.stack(label, scores[label], [row[2] for row in rows])
    nlp.to_disk(pipeline, exclude=[*trained, "vocab", "tokenizer"])
    tools.write_json(nlp.meta, pipeline / "meta.json")  # spaCy would write 0.8382000000000001
    claims.to_disk(pipeline / claims.name, exclude=["model", "vocab"])
    print(claims.cfg["calibration"], borrower.cfg["stacking"])


if __name__ == "__main__":
    tools.run_script(main)

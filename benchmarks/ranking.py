"""Rank 100,000 sentences with and without a shortlist, and by BM25 alone.

The collection is the articles of CE-2015's held-out motions, filled up with its other articles.
Scoring it in full is slow, so each run adds `--topics` more motions, in the corpus's order, to the
output. The model is loaded beforehand; the times include splitting sentences and finding stance.
"""

import json
import os
import re
import time
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import typer
from spacy.language import Language

import spacy_argmine
from spacy_argmine import ArgumentGraph, Passage, tools

SENTENCES, TOP = 100_000, 20
#: Sentences of another motion's articles in which a topic should find nothing.
UNRELATED_SENTENCES = 500
CITATION_MARK = re.compile(r" ?\[REF\b\]?")


Motions = dict[str, list[ArgumentGraph]]


def sentences_of(text: str) -> list[str]:
    sentences = (text[start:end] for start, end in tools.find_sentences(text))
    return [sentence for sentence in sentences if any(map(str.isalpha, sentence))]


def passages_of(articles: Sequence[ArgumentGraph]) -> list[str]:
    return [graph.text[p.start : p.end] for graph in articles for p in graph.passages]


def collect(corpus: Path, first: Sequence[ArgumentGraph]) -> list[tuple[str, str]]:
    articles = (data.decode("utf-8") for _, data in tools.read_files(corpus, "clean_*"))
    others = (CITATION_MARK.sub("", text) for text in articles)
    texts: list[tuple[str, str]] = []
    count = 0
    for text in dict.fromkeys([*(graph.text for graph in first), *others]):
        if count < SENTENCES:
            texts.append((str(len(texts)), text))
            count += len(sentences_of(text))
    return texts


def compare(nlp: Language, topic: str, texts: list[tuple[str, str]]) -> dict[str, Any]:
    seconds, found = {}, {}
    for name, settings in (("shortlist", {}), ("full", {"shortlist": 0})):
        start = time.perf_counter()
        found[name] = spacy_argmine.rank(topic, texts, model=nlp, top=TOP, **settings)  # type: ignore[arg-type]
        seconds[name] = round(time.perf_counter() - start, 1)
    start = time.perf_counter()
    sentences = [sentence for _, text in texts for sentence in sentences_of(text)]
    by_bm25 = {sentences[i] for i in np.argsort(np.negative(tools.bm25(topic, sentences)))[:TOP]}
    seconds["bm25"] = round(time.perf_counter() - start, 1)
    kept = {}
    for kind in ("claim", "evidence"):
        full, short = ({f.text for f in found[n] if f.kind == kind} for n in ("full", "shortlist"))
        kept[kind] = {
            "full": len(full),
            "shortlist": len(full & short),
            "bm25": len(full & by_bm25),
        }
    return {"sentences": len(sentences), "seconds": seconds, "of_the_full_top": kept}


def bm25_alone(motions: Motions) -> dict[str, Any]:
    golds, found = [], []
    for topic, articles in motions.items():
        # From 0 to 1, as a passage's scores are, and in the same order.
        scores = (score / (1 + score) for score in tools.bm25(topic, passages_of(articles)))
        for gold in articles:
            own = [
                Passage(p.start, p.end, dict.fromkeys(p.scores, next(scores)))
                for p in gold.passages
            ]
            golds.append(gold)
            found.append(ArgumentGraph(gold.text, id=gold.id, topic=topic, passages=own))
    labels = spacy_argmine.score(golds, found)["pair_per_label"]
    return {k: {m: round(v["macro"][m], 4) for m in ("avgp", "auc")} for k, v in labels.items()}


def unrelated(nlp: Language, motions: Motions) -> list[int]:
    """How many findings each motion has in the articles of the next one."""
    topics = list(motions)
    texts = [passages_of(motions[topic])[:UNRELATED_SENTENCES] for topic in topics]
    pairs = zip(topics, [*texts[1:], texts[0]], strict=True)
    return [len(spacy_argmine.rank(topic, " ".join(text), model=nlp)) for topic, text in pairs]


def main(corpus: Path, output: Path, topics: int = 1, model: str = "debate") -> None:
    held_out = spacy_argmine.read_corpus(corpus, "ibm-ce-2015", split="test")
    motions = {t: list(own) for t, own in groupby(held_out, lambda graph: str(graph.topic))}
    nlp = spacy_argmine.load(model)
    results = json.loads(output.read_text()) if output.exists() else {"motions": []}
    if "bm25_alone" not in results:
        results |= {"cpus": os.cpu_count(), "bm25_alone": bm25_alone(motions)}
        results["findings_in_unrelated_articles"] = unrelated(nlp, motions)
        tools.write_json(results, output)
    texts = collect(corpus, held_out)
    next(spacy_argmine.classify([{"topic": "Warm", "text": "Up."}], model=nlp))
    for topic in list(motions)[len(results["motions"]) :][:topics]:
        results["motions"].append(compare(nlp, topic, texts))
        tools.write_json(results, output)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    typer.run(main)

"""Rank 100,000 sentences with and without a shortlist, and by BM25 alone.

The collection is the articles of CE-2015's held-out motions, filled up with its other articles.
Scoring it in full is slow, so each run adds `--topics` more motions, in the corpus's order, to the
output. The model is loaded beforehand; the times include splitting sentences and finding stance.
"""

import json
import os
import time
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import typer
from spacy.language import Language

import spacy_argmine
from spacy_argmine import ArgumentGraph
from spacy_argmine._cli.common import write_json
from spacy_argmine._datasets.downloads import Download
from spacy_argmine._datasets.ibm_articles import read_ce_2015
from spacy_argmine._datasets.pair_corpora import IBM, strip_references
from spacy_argmine._graph.pairs import Pair, pairs_of
from spacy_argmine._io.texts import Text
from spacy_argmine._metrics.pairs import score_pairs
from spacy_argmine._tasks.shortlist import bm25, sentences_of

SENTENCES, TOP = 100_000, 20
#: Sentences of another motion's articles in which a topic should find nothing.
UNRELATED_SENTENCES = 500


def collect(corpus: Path, first: Sequence[ArgumentGraph]) -> list[tuple[str, str]]:
    entries = [e for e in Download(corpus, IBM).entries if e.path.name.startswith("clean_")]
    others = (strip_references(entry.read().decode("utf-8")) for entry in entries)
    texts: list[tuple[str, str]] = []
    count = 0
    for text in dict.fromkeys([*(graph.text for graph in first), *others]):
        if count < SENTENCES:
            texts.append((str(len(texts)), text))
            count += sum(1 for _ in sentences_of([Text("", text)]))
    return texts


def compare(nlp: Language, topic: str, texts: list[tuple[str, str]]) -> dict[str, Any]:
    seconds, found = {}, {}
    for name, settings in (("shortlist", {}), ("full", {"shortlist": 0})):
        start = time.perf_counter()
        found[name] = spacy_argmine.rank(topic, texts, model=nlp, top=TOP, **settings)  # type: ignore[arg-type]
        seconds[name] = round(time.perf_counter() - start, 1)
    start = time.perf_counter()
    sentences = [sentence.text for sentence in sentences_of(Text(*text) for text in texts)]
    by_bm25 = {sentences[i] for i in (-bm25(topic, sentences)).argsort()[:TOP]}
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


def bm25_alone(motions: dict[str, list[Pair]]) -> dict[str, Any]:
    golds, predictions = [], []
    for topic, pairs in motions.items():
        golds += pairs
        scores = bm25(topic, [pair.text for pair in pairs]).tolist()
        predictions += [dict.fromkeys(p.scores, s) for p, s in zip(pairs, scores, strict=True)]
    labels = score_pairs(golds, predictions)["pair_per_label"]
    return {k: {m: round(v["macro"][m], 4) for m in ("avgp", "auc")} for k, v in labels.items()}


def unrelated(nlp: Language, motions: dict[str, list[Pair]]) -> list[int]:
    """How many findings each motion has in the articles of the next one."""
    topics = list(motions)
    texts = [[pair.text for pair in motions[t][:UNRELATED_SENTENCES]] for t in topics]
    pairs = zip(topics, [*texts[1:], texts[0]], strict=True)
    return [len(spacy_argmine.rank(topic, " ".join(text), model=nlp)) for topic, text in pairs]


def main(corpus: Path, output: Path, topics: int = 1, model: str = "debate") -> None:
    held_out = [graph for graph in read_ce_2015(corpus) if str(graph.id).startswith("test/")]
    motions = {t: list(pairs) for t, pairs in groupby(pairs_of(held_out), lambda pair: pair.topic)}
    nlp = spacy_argmine.load(model)
    results = json.loads(output.read_text()) if output.exists() else {"motions": []}
    if "bm25_alone" not in results:
        results |= {"cpus": os.cpu_count(), "bm25_alone": bm25_alone(motions)}
        results["findings_in_unrelated_articles"] = unrelated(nlp, motions)
        write_json(results, output)
    texts = collect(corpus, held_out)
    next(spacy_argmine.classify([{"topic": "Warm", "text": "Up."}], model=nlp))
    for topic in list(motions)[len(results["motions"]) :][:topics]:
        results["motions"].append(compare(nlp, topic, texts))
        write_json(results, output)
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    typer.run(main)

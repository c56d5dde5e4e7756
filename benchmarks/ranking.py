"""What `rank`'s shortlist, its off-topic test and its claim scores do, on dev and held-out motions.

CORPUS is the download of CE-2015. Settings are chosen on "dev"; "test" is its held-out motions. The
shortlist involves no model, so its dev is all the training motions. The rest need motions that the
model was not trained on, which `configs/debate.topics.yml` names.
"""

import os
import random
import re
import time
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.util import minibatch

import spacy_argmine
from spacy_argmine import ArgumentGraph, Passage, tools

SENTENCES, TOP = 100_000, 20
SIZES = (1000, 1500, 2000, 2500, 4000, 8000)
KINDS = ("claim", "evidence")
#: Each motion is tried on the first sentences of this many articles of other motions.
UNRELATED_ARTICLES, UNRELATED_SENTENCES = {"dev": 40, "test": 10}, 100
#: Sentences that are no claims, beside all that are.
NEGATIVES = 800
#: The off-topic test reads the claim score before these revise it.
LATER_PIPES = ["argument_qualities", "argument_stance"]
CITATION_MARK = re.compile(r" ?\[REF\b\]?")
TOPICS: Any = srsly.read_yaml(Path(__file__).parent.parent / "configs/debate.topics.yml")

Motions = dict[str, list[ArgumentGraph]]


def sentences_of(text: str) -> list[str]:
    sentences = (text[start:end] for start, end in tools.find_sentences(text))
    return [sentence for sentence in sentences if any(map(str.isalpha, sentence))]


def passages_of(articles: Iterable[ArgumentGraph], *kinds: str) -> list[str]:
    """Those that are of any of these kinds, or else all."""
    return [
        graph.text[p.start : p.end]
        for graph in articles
        for p in graph.passages
        if not kinds or any(map(p.scores.get, kinds))
    ]


def collect(corpus: Path, motions: Motions) -> dict[str, list[str]]:
    """The motions' articles, filled up with the corpus's others, each with its sentences."""
    articles = (data.decode("utf-8") for _, data in tools.read_files(corpus, "clean_*"))
    own = (graph.text for graphs in motions.values() for graph in graphs)
    texts, count = {}, 0
    for text in dict.fromkeys([*own, *(CITATION_MARK.sub("", text) for text in articles)]):
        if count < SENTENCES:
            texts[text] = sentences_of(text)
            count += len(texts[text])
    return texts


def recall(motions: Motions, texts: Sequence[list[str]], feedback: bool) -> dict[str, Any]:
    """For each size, the share of a motion's gold sentences that are on its shortlist."""
    sentences = [sentence for text in texts for sentence in text]
    shares: dict[str, list[list[float]]] = {kind: [] for kind in KINDS}
    each = tools.shortlist_scores(motions, texts, feedback=feedback)
    for articles, scores in zip(motions.values(), each, strict=True):
        rows = np.argsort(np.negative(scores), kind="stable")[: 2 * SIZES[-1]]
        best = list(dict.fromkeys(sentences[row] for row in rows if scores[row] > 0))
        for kind in KINDS:
            if gold := set(passages_of(articles, kind)):
                shares[kind].append([len(gold.intersection(best[:n])) / len(gold) for n in SIZES])
    return {
        k: dict(zip(map(str, SIZES), np.mean(v, 0).round(4).tolist(), strict=True))
        for k, v in shares.items()
    }


def classified(nlp: Language, topic: str, texts: Iterable[str]) -> list[dict[str, float]]:
    records = ({"topic": topic, "text": text} for text in texts)
    return [record["scores"] for record in spacy_argmine.classify(records, model=nlp)]


def passes(nlp: Language, topic: str, sentences: list[str], rule: str) -> bool:
    """Whether `rank` would find anything in one text. Only what can decide that is scored."""
    own, *stems = tools.shared_stems(topic, [topic, *sentences])
    least = {"any_finding": 0, "one_stem": 1, "two_stems": min(own, 1 + (own > 3))}[rule]
    rows = sorted((n for n, count in enumerate(stems) if count >= least), key=lambda n: -stems[n])
    batches = (classified(nlp, topic, (sentences[n] for n in own)) for own in minibatch(rows, 8))
    return any(stems) and any(s[kind] >= 0.5 for b in batches for s in b for kind in KINDS)


def off_topic(nlp: Language, motions: Motions, everything: Motions, split: str, rule: str) -> Any:
    """Each article is given alone, which is when the test can lose most."""
    lost, gold, found = 0, 0, []
    for topic, articles in motions.items():
        for article in articles:
            gold += (count := len(passages_of([article], *KINDS)))
            sentences = passages_of([article])
            if count and len(sentences) >= 10 and not passes(nlp, topic, sentences, rule):
                lost += count
        own = {article.text for article in articles}
        others = [a for each in everything.values() for a in each if a.text not in own]
        others = [article for article in others if len(article.passages) >= 10]
        for article in random.Random(topic).sample(others, UNRELATED_ARTICLES[split]):
            found.append(passes(nlp, topic, passages_of([article])[:UNRELATED_SENTENCES], rule))
    return {
        "gold_sentences": gold,
        "lost": round(lost / gold, 4),
        "unrelated_articles": len(found),
        "with_findings": round(fmean(found), 4),
    }


def claim_scores(model: str, motions: Motions) -> dict[str, Any]:
    """The shares of claims and of other sentences that reach 0.5: by the classifier as it was
    trained, and as the pipeline calibrates and revises it."""
    rows = [
        (bool(p.scores["claim"]), topic, graph.text[p.start : p.end])
        for topic, articles in motions.items()
        for graph in articles
        for p in graph.passages
    ]
    others = random.Random(0).sample([row for row in rows if not row[0]], NEGATIVES)
    rows = [*(row for row in rows if row[0]), *others]
    records = [{"topic": topic, "text": text} for _, topic, text in rows]
    gold = np.array([row[0] for row in rows])
    trained = spacy_argmine.load(model, exclude=LATER_PIPES)
    pipe: Any = trained.get_pipe("argument_pair_classifier")
    pipe.cfg.pop("calibration", None)
    pipelines = {"before": trained, "after": spacy_argmine.load(model, exclude=["argument_stance"])}
    results: dict[str, Any] = {"claims": int(gold.sum())}
    for name, nlp in pipelines.items():
        found = spacy_argmine.classify(records, model=nlp)
        reaches = np.array([record["scores"]["claim"] >= 0.5 for record in found])
        results[name] = {
            kind: round(float(reaches[own].mean()), 4)
            for kind, own in (("claims", gold), ("others", ~gold))
        }
    return results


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


def timed(model: str, topic: str, texts: Iterable[str], against: int) -> dict[str, Any]:
    """From strings to findings with their stance, with the model loaded."""
    nlp, numbered = spacy_argmine.load(model), [(str(n), text) for n, text in enumerate(texts)]
    classified(nlp, "Warm", ["Up."])
    seconds, found = {}, {}
    for name, settings in (("default", {}), ("against", {"shortlist": against})):
        start = time.process_time()
        found[name] = spacy_argmine.rank(topic, numbered, model=nlp, top=TOP, **settings)  # type: ignore[arg-type]
        seconds[name] = round(time.process_time() - start, 1)
    tops = {
        kind: [{f.text for f in own if f.kind == kind} for own in found.values()] for kind in KINDS
    }
    kept = {kind: [len(short & long), len(long)] for kind, (short, long) in tops.items()}
    threads = os.environ.get("OMP_NUM_THREADS")
    return {"against": against, "threads": threads, "cpu_seconds": seconds, "of_its_top": kept}


def main(
    corpus: Path, output: Path, parts: list[str], model: str = "debate", against: int = 8000
) -> None:
    """PARTS are dev, test, claims and time; each replaces its own in OUTPUT.

    "time" ranks for the first held-out motion, by default and with a shortlist of AGAINST.
    """
    graphs = spacy_argmine.read_corpus(corpus, "ibm-ce-2015")
    everything = {topic: list(own) for topic, own in groupby(graphs, lambda g: str(g.topic))}
    train, held_out = (
        {t: own for t, own in everything.items() if str(own[0].id).startswith(split)}
        for split in ("train", "test")
    )
    dev = {t: own for t, own in train.items() if any(p in t.lower() for p in TOPICS["dev"])}
    nlp = spacy_argmine.load(model, exclude=LATER_PIPES)
    results: Any = srsly.read_json(output) if output.exists() else {}
    for part in parts:
        texts = collect(corpus, train if part == "dev" else held_out)
        if part == "claims":
            results[part] = claim_scores(model, held_out)
        elif part == "time":
            results[part] = timed(model, next(iter(held_out)), texts, against)
        else:
            listed, scored = {"dev": (train, dev), "test": (held_out, held_out)}[part]
            rules = ("any_finding", "one_stem", "two_stems") if part == "dev" else ("two_stems",)
            results[part] = {
                "plain": recall(listed, list(texts.values()), feedback=False),
                "feedback": recall(listed, list(texts.values()), feedback=True),
                "off_topic": {r: off_topic(nlp, scored, everything, part, r) for r in rules},
            }
        if part == "test":
            results["bm25_alone"] = bm25_alone(held_out)
        tools.write_json(results, output)


if __name__ == "__main__":
    tools.run_script(main)

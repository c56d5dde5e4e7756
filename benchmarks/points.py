"""The figures of `docs/points.md`. CORPUS is the folder that `points-convert` wrote to."""

import os
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import spacy
import srsly
import typer

import spacy_argmine
from spacy_argmine import ArgumentGraph, KeyPoint, Quotation, read_corpus, tools

app = typer.Typer(add_completion=False)
SETTINGS: Any = srsly.read_yaml(Path(__file__).parent.parent / "configs/points.data.yml")
UNTRAINED = {
    "@architectures": "spacy-argmine.Embedder.v1",
    "name": "sentence-transformers/all-MiniLM-L6-v2",
    "revision": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "int8_products": True,
}
Graphs = list[ArgumentGraph]


def grouped(graphs: Iterable[ArgumentGraph], key: Callable[[ArgumentGraph], Any]) -> list[Graphs]:
    groups = defaultdict(list)
    for graph in graphs:
        groups[key(graph)].append(graph)
    return list(groups.values())


def on_topics(graphs: Graphs, name: str) -> Graphs:
    return [g for g in graphs if any(phrase in str(g.topic).lower() for phrase in SETTINGS[name])]


def parted(graphs: Graphs) -> tuple[Graphs, Graphs]:
    """The key points, and the other statements."""
    keys = [graph for graph in graphs if graph.metadata.get("is_key_point")]
    return keys, [graph for graph in graphs if not graph.metadata.get("is_key_point")]


def rounded(scores: dict[str, float], *prefixes: str) -> dict[str, float]:
    return {name: round(value, 4) for name, value in scores.items() if name.startswith(prefixes)}


def untrained_embedder() -> Any:
    embedder: Any = spacy.blank("en").add_pipe("argument_embedder", config={"model": UNTRAINED})
    embedder.initialize_pairs([])
    return embedder


def score_split(golds: Graphs, nlp: Any, judge: Any) -> dict[str, Any]:
    def run(graphs: Graphs, **settings: Any) -> list[KeyPoint]:
        comments = [(str(graph.id), graph.text) for graph in parted(graphs)[1]]
        return spacy_argmine.points(comments, model=nlp, **settings)

    def one_group(graphs: Graphs) -> KeyPoint:
        members = (Quotation(source=str(g.id), start=0, end=0, text="", score=0) for g in graphs)
        return KeyPoint(text="", stance=None, count=0, authors=None, members=tuple(members))

    topics = grouped(golds, lambda graph: graph.topic)
    sides = grouped(golds, lambda graph: (graph.topic, graph.passages[0].scores["pro"]))
    given = [p for own in sides for p in run(own, key_points=[k.text for k in parted(own)[0]])]
    found = {"no_topic": [point for own in topics for point in run(own)]}
    for name, model in (("own_stance", nlp), ("debate_stance", judge)):
        if model is not None:
            found[name] = [p for o in topics for p in run(o, topic=o[0].topic, stance_model=model)]
    found["one_group_a_side"] = [one_group(own) for own in sides]
    results = {"given": rounded(tools.score_points(golds, given), "map")}
    for name, points in found.items():
        results[name] = rounded(tools.score_points(golds, points), "pairwise", "stance")
        results[name]["points_a_topic"] = round(
            sum(p.text is not None for p in points) / len(topics), 1
        )
    return results


@app.command()
def matching(corpus: Path, output: Path, model: str = "points") -> None:
    """mAP and pairwise F1 on ArgKP. "more_dev" is the topics that ArgQ keeps out of training."""
    nlp = spacy_argmine.load(model)
    judge = spacy_argmine.load("debate", exclude=["argument_pair_classifier"])
    train, dev, test = (
        read_corpus(corpus / f"argkp-points/{s}.jsonl") for s in ("train", "dev", "test")
    )
    results = {
        "dev": score_split(dev, nlp, None),
        "test": score_split(test, nlp, judge),
        "more_dev": score_split(on_topics(train, "test"), nlp, None),
    }
    tools.write_json(results, output)


def classified(pairs: Iterable[tuple[Any, str]], nlp: Any, label: str) -> list[float]:
    records = ({"topic": topic, "text": text} for topic, text in pairs)
    return [record["scores"][label] for record in spacy_argmine.classify(records, model=nlp)]


def share(hits: Iterable[bool]) -> dict[str, float]:
    hits = list(hits)
    return {"texts": len(hits), "share": round(fmean(hits), 4)}


def article_sentences(articles: Graphs, wanted: Callable[[Any], bool]) -> list[tuple[Any, str]]:
    return [
        (g.topic, g.text[p.start : p.end]) for g in articles for p in g.passages if wanted(p.scores)
    ]


def sided_evidence(corpus: Path) -> list[tuple[Any, str, bool]]:
    """A piece is on the side of the claims that it backs, as Claim Stance's test set gives them."""
    pros = {
        (g.topic, letters(g.text)): g.passages[0].scores["pro"]
        for g in read_corpus(corpus / "ibm-stance/test.jsonl")
    }
    claims, pieces = parted(read_corpus(corpus / "ibm-ce-2015-links/train.jsonl"))
    sides = {c.metadata["points"][0]: pros.get((c.topic, letters(c.text))) for c in claims}
    each = ((g, {sides.get(name) for name in g.metadata["points"]} - {None}) for g in pieces)
    return [(g.topic, g.text, own == {1}) for g, own in each if len(own) == 1]


def letters(text: str) -> str:
    return re.sub("[^a-z0-9]", "", text.lower())


@app.command()
def scores(corpus: Path, output: Path, model: str = "points", sample: int = 300) -> None:
    """Quality, the share of texts that are called neutral, and stance on evidence."""
    nlp, rng = spacy_argmine.load(model), random.Random(0)
    argq = read_corpus(corpus / "ibm-argq/test.jsonl")
    arguments = [(graph.topic, graph.text) for graph in argq]
    golds = [graph.passages[0].scores["quality"] for graph in argq]
    pearson = np.corrcoef(golds, classified(arguments, nlp, "quality"))[0, 1]
    rows = Path(__file__).with_name("sideless.tsv").read_text(encoding="utf-8").splitlines()[1:]
    written = [row.split("\t") for row in rows]
    topics = sorted({str(topic) for topic, _ in arguments})
    articles = read_corpus(corpus / "ibm-ce-2015/test.jsonl")
    kinds = {
        "off_topic": [
            (rng.choice([t for t in topics if t != own]), text) for own, text in arguments
        ],
        "sideless": [(topic, text) for topic, text, neutral, _ in written if neutral == "1"],
        "unmarked_sentences": article_sentences(articles, lambda s: not any(s.values())),
        "arguments": arguments,
        "claim_sentences": article_sentences(articles, lambda s: bool(s["claim"])),
        "evidence_sentences": article_sentences(articles, lambda s: bool(s.get("evidence"))),
        "negated_findings": [(topic, text) for topic, text, _, pro in written if pro],
    }
    pipelines = {"debate": spacy_argmine.load("debate", exclude=["argument_stance"]), "points": nlp}
    neutral: dict[str, Any] = defaultdict(dict)
    for kind, texts in kinds.items():
        drawn = rng.sample(texts, min(sample, len(texts)))
        for name, pipeline in pipelines.items():
            neutral[kind][name] = share(s >= 0.5 for s in classified(drawn, pipeline, "neutral"))
    sided = {
        "evidence": rng.sample(sided_evidence(corpus), sample // 3),
        "negated_findings": [(topic, text, pro == "1") for topic, text, _, pro in written if pro],
    }
    judge = spacy_argmine.load("debate", exclude=["argument_pair_classifier", "argument_qualities"])
    stance: dict[str, Any] = defaultdict(dict)
    for kind, own in sided.items():
        for name, pipeline in (("debate", judge), ("points", nlp)):
            pros = classified((row[:2] for row in own), pipeline, "pro")
            stance[kind][name] = share(
                (pro >= 0.5) == row[2] for pro, row in zip(pros, own, strict=True)
            )
    quality = {"texts": len(argq), "pearson": round(float(pearson), 4)}
    tools.write_json({"quality": quality, "neutral": neutral, "stance": stance}, output)


def quotation(graph: ArgumentGraph, source: str | None = None) -> Quotation:
    start, source = graph.metadata["start"], source or graph.metadata["article"]
    return Quotation(source=source, start=start, end=start, text=graph.text, score=1)


def first_pieces(graphs: Graphs, nlp: Any, untrained: Any) -> dict[str, Any]:
    hits: dict[str, Any] = defaultdict(lambda: defaultdict(list))
    for claims, pieces in map(parted, grouped(graphs, lambda graph: graph.topic)):
        texts = [piece.text for piece in pieces]
        placed, quoted = list(map(quotation, claims)), list(map(quotation, pieces))
        unplaced = [quotation(claim, "elsewhere") for claim in claims]
        methods = {
            "brief": tools.support_scores(placed, quoted, model=nlp),
            "brief_without_places": tools.support_scores(unplaced, quoted, model=nlp),
            "bm25": [tools.bm25(claim.text, texts) for claim in claims],
            "untrained": untrained.embed(c.text for c in claims) @ untrained.embed(texts).T,
        }
        backs = np.array(
            [[c.metadata["points"][0] in p.metadata["points"] for p in pieces] for c in claims]
        )
        holds = np.array(
            [[letters(c.text) in text for text in map(letters, texts)] for c in claims]
        )
        for rule, allowed in (("all", np.ones_like(holds)), ("other_words", ~holds)):
            for name, found in methods.items():
                first = np.where(allowed, found, -np.inf).argmax(axis=1)
                hits[rule][name] += backs[np.arange(len(claims)), first][
                    (backs & allowed).any(axis=1)
                ].tolist()
    return {
        rule: {"claims": len(own["bm25"]), **{name: round(fmean(h), 4) for name, h in own.items()}}
        for rule, own in hits.items()
    }


@app.command()
def evidence(corpus: Path, output: Path, model: str = "points") -> None:
    """How often the first of a motion's pieces of evidence backs the claim, on CE-2015."""
    nlp, untrained = spacy_argmine.load(model), untrained_embedder()
    train, test = (read_corpus(corpus / f"ibm-ce-2015-links/{s}.jsonl") for s in ("train", "test"))
    splits = {"dev": on_topics(train, "dev"), "test": test}
    tools.write_json({s: first_pieces(own, nlp, untrained) for s, own in splits.items()}, output)


@app.command()
def briefs(corpus: Path, motions: int = 3) -> None:
    """Print the briefs of the first held-out motions of CE-2015, to count repeats by reading."""
    nlp, articles = spacy_argmine.load("debate"), read_corpus(corpus / "ibm-ce-2015/test.jsonl")
    for own in grouped(articles, lambda graph: graph.topic)[:motions]:
        print(own[0].topic)
        found = spacy_argmine.brief(
            str(own[0].topic), [(str(g.id), g.text) for g in own], model=nlp
        )
        for number, point in enumerate(found, 1):
            print(f"{number:>2}. {point.stance} ({len(point.evidence)}): {point.claim.text}")


def measure(texts: Sequence[str], *options: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        comments, found = Path(folder, "comments.jsonl"), Path(folder, "points.jsonl")
        srsly.write_jsonl(comments, ({"text": text} for text in texts))
        command = ["-m", "spacy_argmine", "points", str(comments), "-o", str(found), *options]
        _, status, usage = os.wait4(subprocess.Popen([sys.executable, *command]).pid, 0)
    if status:
        raise typer.Exit(1)
    return {
        "comments": len(texts),
        "topic": bool(options),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_megabytes": round(usage.ru_maxrss * 1024 / 1e6),
    }


@app.command()
def scaling(corpus: Path, output: Path) -> None:
    """The whole command, start-up included, on ArgQ's arguments. It needs Linux."""
    texts = [graph.text for graph in read_corpus(corpus / "ibm-argq/train.jsonl")]
    random.Random(0).shuffle(texts)
    runs = [measure(texts[:1000]), measure(texts[:4000])]
    runs.append(measure(texts[:10_000], "--topic", "We should ban fast food"))
    tools.write_json({"threads": os.environ.get("OMP_NUM_THREADS"), "runs": runs}, output)


if __name__ == "__main__":
    app()

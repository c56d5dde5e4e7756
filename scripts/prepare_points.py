"""Join the converted sets of statements into training data that holds no test topic."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import srsly

from spacy_argmine import ArgumentGraph, Passage, read_corpus, tools, write_corpus

PROPOSAL = re.compile(r"We should (?:stop the development of|fight for|\w+) (.+)")
#: In words. Longer texts are slow to learn from, and shorter ones are headings.
SHORTEST, LONGEST = 6, 45
Graphs = list[ArgumentGraph]


def matches(graph: ArgumentGraph, phrases: Iterable[str]) -> bool:
    return any(re.search(rf"\b{phrase}", str(graph.topic).lower()) for phrase in phrases)


def statement(topic: Any, text: str, scores: Mapping[str, float], **about: Any) -> ArgumentGraph:
    passages = [Passage(0, len(text), scores)]
    return ArgumentGraph(text, topic=topic, passages=passages, metadata=about)


def arguing(graph: ArgumentGraph, corpus: str, **scores: float) -> ArgumentGraph:
    """Not neutral, unless most of its judges would not use it: then that is unknown."""
    scores |= graph.passages[0].scores
    if scores.get("quality", 1) >= 0.5:
        scores["neutral"] = 0.0
    return statement(graph.topic, graph.text, scores, **graph.metadata, corpus=corpus)


def key_of(graph: ArgumentGraph) -> tuple[Any, str]:
    return graph.topic, re.sub(r"\W+", "", graph.text.lower())


def fits(text: str) -> bool:
    return SHORTEST <= len(text.split()) <= LONGEST


class Drawing:
    def __init__(self, settings: Mapping[str, Any], is_dev: bool) -> None:
        self.settings, self.is_dev, self.rng = settings, is_dev, random.Random(0)

    def own(self, graphs: Graphs) -> Graphs:
        """Those whose topic belongs to this split."""
        verdicts: dict[Any, bool] = {}
        for graph in graphs:
            if graph.topic not in verdicts:
                is_test, is_dev = (matches(graph, self.settings[k]) for k in ("test", "dev"))
                verdicts[graph.topic] = not is_test and is_dev == self.is_dev
        return [graph for graph in graphs if verdicts[graph.topic]]

    def draw(self, items: Sequence[Any], name: str) -> list[Any]:
        count = self.settings["dev_each" if self.is_dev else name]
        return self.rng.sample(items, min(count, len(items)))

    def arguments(self, argkp: Graphs, argq: Graphs) -> Iterator[ArgumentGraph]:
        """ArgKP's arguments are also in ArgQ, which gives their quality."""
        rated = {key_of(graph): graph for graph in self.own(argq)}
        for graph in self.own(argkp):
            twin = rated.pop(key_of(graph), None)
            yield arguing(graph, "argkp", **({} if twin is None else twin.passages[0].scores))
        yield from (arguing(graph, "argq") for graph in self.draw(list(rated.values()), "argq"))

    def perspectives(self, graphs: Graphs) -> Iterator[ArgumentGraph]:
        topics = defaultdict(list)
        for graph in self.own(graphs):
            topics[graph.topic].append(graph)
        allowed = [own for own in topics.values() if not matches(own[0], self.settings["held_out"])]
        for own in [] if self.is_dev else self.draw(allowed, "perspectrum_topics"):
            yield from (arguing(graph, "perspectrum") for graph in own)

    def evidence(self, graphs: Graphs) -> Iterator[ArgumentGraph]:
        """With the claims that it backs. Dev has none, so that its mAP is ArgKP's."""
        own = self.own(graphs)
        claims = [graph for graph in own if graph.metadata.get("is_key_point")]
        pieces = [g for g in own if fits(g.text) and not g.metadata.get("is_key_point")]
        if not self.is_dev:
            yield from (arguing(g, "ce") for g in (*claims, *self.draw(pieces, "evidence")))

    def sentences(self, articles: Graphs) -> Iterator[ArgumentGraph]:
        """A sentence that is neither claim nor evidence counts as neutral."""
        found: dict[bool, list[tuple[Any, str]]] = {True: [], False: []}
        for graph in self.own(articles):
            for passage in graph.passages:
                text, scores = graph.text[passage.start : passage.end], passage.scores
                if fits(text) and (scores["claim"] or not any(scores.values())):
                    found[not scores["claim"]].append((graph.topic, text))
        for is_neutral, name in ((False, "claim_sentences"), (True, "plain_sentences")):
            for topic, text in self.draw(found[is_neutral], name):
                yield statement(topic, text, {"neutral": float(is_neutral)}, corpus="ce")

    def sideless(self, topics: Sequence[str], plain: Graphs) -> Iterator[ArgumentGraph]:
        """Frames around each topic's subject, and sentences of texts that do not argue."""
        for topic in topics:
            if proposal := PROPOSAL.fullmatch(topic):
                count = self.settings["sideless_per_topic"]
                for frame in self.rng.sample(self.settings["sideless"], count):
                    yield statement(topic, frame.format(proposal[1]), {"neutral": 1}, corpus="argq")
        texts = [g.text[a:b] for g in plain for a, b in tools.find_sentences(g.text)]
        for text in self.draw([t for t in texts if fits(t) and "\n" not in t], "other_sentences"):
            yield statement(self.rng.choice(topics), text, {"neutral": 1}, corpus="argq")


def main(settings: Path, corpus: Path, output: Path) -> None:
    def read(name: str, *splits: str) -> Graphs:
        return [g for split in splits for g in read_corpus(corpus / name / f"{split}.jsonl")]

    argkp, argq = (read(name, "train", "dev") for name in ("argkp-points", "ibm-argq"))
    perspectrum = read("perspectrum", "train", "dev", "test")
    links, articles = (read(name, "train") for name in ("ibm-ce-2015-links", "ibm-ce-2015"))
    for split in ("train", "dev"):
        drawing = Drawing(srsly.read_yaml(settings), split == "dev")
        topics = sorted({str(graph.topic) for graph in drawing.own(argq)})
        written = read("open-arguments", split)
        plain = [graph for graph in written if str(graph.id).startswith(("plain", "neutral"))]
        graphs = [
            *drawing.arguments(argkp, argq),
            *drawing.perspectives(perspectrum),
            *drawing.evidence(links),
            *drawing.sentences(articles),
            *drawing.sideless(topics, plain),
        ]
        write_corpus(graphs, output / f"{split}.jsonl")
        print(f"{split}: {len(graphs)} statements on {len({g.topic for g in graphs})} topics")


if __name__ == "__main__":
    tools.run_script(main)

"""Add real texts that a larger model has labelled to the general models' training data."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import spacy_argmine
from spacy_argmine import read_corpus, write_corpus
from spacy_argmine.tools import run_script

#: How many to draw of each kind of text.
PASSAGES_WITH_CLAIMS, OTHER_PASSAGES, ARGUMENTS, CASES = 700, 500, 600, 500
#: In words.
SHORTEST_PASSAGE, LONGEST_PASSAGE = 40, 260
#: A text is left out if the teacher's `argues` lies between these.
UNSURE = (0.2, 0.7)


def comments(cdcp: Path, rng: random.Random) -> Iterator[str]:
    return (graph.text for graph in read_corpus(cdcp, "cdcp", split="train"))


def passages(ce2015: Path, rng: random.Random) -> Iterator[str]:
    """Paragraphs of Wikipedia, of which those that hold one of IBM's claims mostly argue."""
    found: dict[bool, set[str]] = {True: set(), False: set()}
    for graph in read_corpus(ce2015, "ibm-ce-2015", split="train"):
        claims = [passage.start for passage in graph.passages if passage.scores["claim"]]
        for line in re.finditer(r".+", graph.text):
            if SHORTEST_PASSAGE <= len(line[0].split()) <= LONGEST_PASSAGE:
                found[any(line.start() <= start < line.end() for start in claims)].add(line[0])
    yield from rng.sample(sorted(found[True]), PASSAGES_WITH_CLAIMS)
    yield from rng.sample(sorted(found[False] - found[True]), OTHER_PASSAGES)


def arguments(argq: Path, rng: random.Random) -> Iterator[str]:
    """Single arguments, and cases that string together a few of one side on one motion."""
    sides = defaultdict(list)
    for graph in read_corpus(argq, "ibm-argq", split="train"):
        sides[graph.topic, graph.passages[0].scores.get("pro")].append(graph.text.strip())
    groups = [texts for (_, pro), texts in sides.items() if pro is not None]
    for texts in rng.choices(groups, k=ARGUMENTS):
        yield rng.choice(texts)
    for texts in rng.choices(groups, k=CASES):
        yield " ".join(f"{text.rstrip('.')}." for text in rng.sample(texts, rng.randint(2, 5)))


def statements(polis: Path, rng: random.Random) -> Iterator[str]:
    return (graph.text for graph in read_corpus(polis, "polis"))


def main(teacher: str, corpus: Path, cdcp: Path, ce2015: Path, argq: Path, polis: Path) -> None:
    train, dev = (read_corpus(corpus / f"{name}.spacy") for name in ("train", "dev"))
    labelled = {graph.text.strip() for graph in (*train, *dev)}
    nlp = spacy_argmine.load(teacher, config={"components.argument_detector.threshold": UNSURE[0]})
    for path, read in (
        (cdcp, comments),
        (ce2015, passages),
        (argq, arguments),
        (polis, statements),
    ):
        if not path.exists():
            print(f"{path}: not there, so training goes without it")
            continue
        texts = sorted({text.strip() for text in read(path, random.Random(0))} - labelled)
        named = ((f"taught-{read.__name__}-{number}", text) for number, text in enumerate(texts))
        found = spacy_argmine.mine(named, model=nlp)
        sure = [graph for graph in found if not UNSURE[0] <= (graph.argues or 0) < UNSURE[1]]
        words = sum(len(graph.text.split()) for graph in sure)
        print(f"{path}: kept {len(sure):,} of {len(texts):,} texts, {words:,} words")
        train += sure
    write_corpus(train, corpus / "taught.spacy", "docbin", "en")


if __name__ == "__main__":
    run_script(main)

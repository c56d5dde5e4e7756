"""Small annotated texts, written for these tests."""

import io
import re
import zipfile
from pathlib import Path

import pytest
import spacy
from spacy.training import Example
from thinc.api import fix_random_seed

import spacy_argmine
from spacy_argmine import ArgumentGraph, Relation, Unit
from spacy_argmine._doc.docs import annotated_doc
from spacy_argmine._errors import EncoderUnavailable

ROOT = Path(__file__).parent.parent
DATA = Path(__file__).parent / "data"
ESSAY = (ROOT / "examples" / "essay.txt").read_text(encoding="utf-8")
_LABELS = {"M": "MajorClaim", "C": "Claim", "P": "Premise"}


def graph(markup, id=None, labels=_LABELS):
    """`[M ..]` is a thesis, `[C+ ..]` a claim for it, and `[P-2 ..]` attacks unit 2."""
    text, units, links = "", [], []
    for plain, kind, sign, target, content in re.findall(
        r"([^[]*)(?:\[(\w)([+-]?)(\d*) ([^]]*)\])?", markup
    ):
        text += plain
        if kind:
            stance = None if target else {"+": "For", "-": "Against", "": None}[sign]
            units.append(Unit(len(text), len(text) + len(content), labels[kind], stance))
            text += content
            if target:
                links.append((units[-1], int(target), "supports" if sign == "+" else "attacks"))
    relations = [Relation(source, units[target], label) for source, target, label in links]
    return ArgumentGraph(text, units, relations, id=id)


TRAMS = graph(
    "Night trams\n\nI think [M trams should run all night].\n"
    "[C+ Workers need them], since [P+1 nurses finish late]. But [P-1 some nurses drive].\n"
    "Admittedly, [C- the service is costly]. So [M let the trams roll].",
    id="trams",
)
CORPUS = [
    TRAMS,
    graph("Because [P+1 bees feed on clover], [C+ lawns should grow wild].", id="bees"),
    graph(
        "[C- Libraries waste money]. Yet [P-0 they lend tools too], and [P+1 drills are dear].",
        id="libraries",
    ),
    graph("Good morning, and thank you for coming.", id="greeting"),
]

_RICH = [
    Unit(2, 17, "Policy", "For", 0.75, attributes={"Hedged": True}),
    Unit(19, 45, "Fact", fragments=((19, 29), (30, 33), (39, 45))),
    Unit(24, 29, "Term", attributes={"Source": "survey"}),
    Unit(47, 63, "Value"),
]
#: All that a tree of plain spans lacks.
RICH = ArgumentGraph(
    "🐝 Mow less\r\noften: wild lawns are said to hum. Silence is worse.",
    _RICH,
    [
        Relation(_RICH[1], _RICH[0], "reason", 0.5, attributes={"Weak": True}),
        Relation(_RICH[1], _RICH[3], "evidence"),
        Relation(_RICH[2], _RICH[3], "evidence"),
        Relation(_RICH[3], _RICH[0], "reason"),
    ],
    id="deep/rich",
)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def shape(graph):
    """A graph without its scores."""
    units = [(u.start, u.end, u.label, u.stance) for u in graph.units]
    return units, [(r.source.id, r.target.id, r.label) for r in graph.relations]


def examples(nlp, graphs=CORPUS):
    return [Example(nlp.make_doc(g.text), annotated_doc(nlp, g)) for g in graphs]


def train(nlp, graphs=CORPUS, steps=60, rate=0.003):
    fix_random_seed(0)
    batch = examples(nlp, graphs)
    optimizer = spacy.registry.optimizers.get("spacy-argmine.AdamW.v1")(rate, encoder_factor=1.0)
    nlp.initialize(lambda: batch, sgd=optimizer)
    for _ in range(steps):
        nlp.update(batch, sgd=optimizer)
    return nlp


def assert_essay_scheme(graph):
    """Every premise has one target and reaches a claim; only claims have a stance."""
    targets = {r.source.id: r.target for r in graph.relations}
    assert len(targets) == len(graph.relations)
    for unit in graph.units:
        assert graph.text[unit.start : unit.end] == unit.text == unit.text.strip()
        assert (unit.stance in ("For", "Against")) == (unit.label == "Claim")
        assert (unit.id in targets) == (unit.label == "Premise")
        assert 0 <= unit.score <= 1
        if unit.label == "Premise":
            seen = set()
            while unit.id in targets:
                assert unit.id not in seen
                seen.add(unit.id)
                unit = targets[unit.id]
            assert unit.label == "Claim"


def random_forest(rng):
    """Units of one to three words, some side by side, whose premises form no cycle."""
    count = rng.randint(0, 6)
    order = rng.sample(range(count), count)
    parts = ["o"] * rng.randint(not count, 1)
    for number in range(count):
        earlier = order[: order.index(number)]
        kinds = ["M", "C+", "C-", *(f"P{rng.choice('+-')}{target}" for target in earlier)]
        parts += [f"[{rng.choice(kinds)} {' '.join('w' * rng.randint(1, 3))}]"]
        parts += ["o"] * rng.randint(0, 2)
    return graph(" ".join(parts))


def load_or_skip(name):
    """A bundled model, unless its encoder cannot be fetched."""
    nlp = spacy_argmine.load(name)
    try:
        nlp("A text.")
    except EncoderUnavailable as error:
        pytest.skip(str(error))
    return nlp

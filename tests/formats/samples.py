"""Graphs with all that makes a format stumble, and files for the readers."""

import json
import re

from spacy_argmine import ArgumentGraph, Relation, Unit, read_corpus

FEES = "Fees should go, as they deter the poor."
#: The `shape` of its two units and their link.
LINKED = [(0, 14, "Claim", None), (19, 38, "Premise", None)], [(1, 0, "supports")]
METADATA = {
    "title": '=A "B" {c}} <d>, é',
    "Grade": 7,
    "pages": [0, 12],
    "text": "taken",
    "argues": "no",
    "blank": "",
    "nested": {"id": None},
}
_WORDS = [
    "fees",
    "go",
    "Größe",
    "论点",
    "🐝",
    "a_b",
    "[1]",
    "x|y",
    "\\n",
    "->",
    "*",
    "#",
    "<b>",
    "&amp;",
]
_WORDS += ["=1", "'=2", '"', "a,b;c", "O", "end."]
_GAPS = [" ", " ", " ", "  ", "\n", "\n\n", "\r\n", "\t"]


def random_graph(rng, id, *, overlaps=True):
    text = rng.choice(_WORDS) + "".join(
        rng.choice(_GAPS) + rng.choice(_WORDS) for _ in range(rng.randint(0, 15))
    )
    words = [match.span() for match in re.finditer(r"\S+", text)]
    units = []
    firsts = sorted(rng.sample(range(len(words)), rng.randint(0, min(5, len(words)))))
    for first, following in zip(firsts, [*firsts[1:], len(words)], strict=False):
        last = rng.randrange(first, len(words) if overlaps else following)
        label = rng.choice(["MajorClaim", "Claim", "Prämisse", "a_b|c"])
        stance, score = rng.choice([None, "For", "Against"]), rng.choice([1.0, 0.25])
        attributes = rng.choice([{}, {"Hedged": True}, {"Source": "a, b"}])
        units.append(
            Unit(words[first][0], words[last][1], label, stance, score, attributes=attributes)
        )
    relations = [
        Relation(a, b, rng.choice(["supports", "attacks", "x y"]), rng.choice([1.0, 0.5]))
        for a in units
        for b in units
        if a is not b and rng.random() < 0.3
    ]
    about = {"argues": rng.choice([None, 0.0, 0.875]), "metadata": rng.choice([{}, METADATA])}
    return ArgumentGraph(text, units, relations, id=id, **about)


def read(folder, name, content, format=None):
    """A list is saved as JSON lines, or in a .json file as an array."""
    if isinstance(content, list) and name.endswith("l"):
        content = "\n".join(map(json.dumps, content))
    elif not isinstance(content, str | bytes):
        content = json.dumps(content, indent=1)
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_corpus(folder / name, format)

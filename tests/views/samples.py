"""Graphs as a detector and a document reader leave them."""

from spacy_argmine import ArgumentGraph

from ..helpers import TRAMS

PAPER = TRAMS._replace(
    argues=0.93,
    metadata={
        "title": "Trams by night",
        "author": "Ann Lee",
        "date": "2024-05-01",
        "url": "https://example.org/trams",
        "pages": [0, TRAMS.text.index("Workers"), TRAMS.text.index("Admittedly")],
    },
)
RECIPE = ArgumentGraph(
    "Chop two onions and fry them gently in butter, then add the stock and simmer for an hour.",
    id="soup",
    argues=0.04,
)

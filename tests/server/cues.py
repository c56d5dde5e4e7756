"""A pipeline that marks units by cue words, so that tests know its answers, and can stall it."""

import re
import threading

import spacy
from spacy.language import Language

from spacy_argmine import ArgumentGraph, Relation, Unit
from spacy_argmine._graph.scheme import Scheme

from ..helpers import TRAMS

SCORE = 0.8
_UNIT = re.compile(r"(I think|Surely|Admittedly,|because|but) ([^.,\r\n]+)")
_ROLES = {
    "I think": ("MajorClaim", None, None),
    "Surely": ("Claim", "For", None),
    "Admittedly,": ("Claim", "Against", None),
    "because": ("Premise", None, "supports"),
    "but": ("Premise", None, "attacks"),
}
#: A text with STALL sets the first, and waits for the second. One with CRASH raises.
stalled, released = threading.Event(), threading.Event()


@Language.factory("cues", assigns=["doc._.arguments"])
class Cues:
    def __init__(self, nlp, name):
        self.cfg = {"scheme": Scheme.observe([TRAMS]).to_dict()}

    def __call__(self, doc):
        if "CRASH" in doc.text:
            raise RuntimeError("the model broke")
        if "STALL" in doc.text:
            stalled.set()
            assert released.wait(60)
        units, links = [], []
        for match in _UNIT.finditer(doc.text):
            label, stance, link = _ROLES[match[1]]
            units.append(Unit(*match.span(2), label, stance, SCORE))
            if link and (claims := [unit for unit in units if unit.label == "Claim"]):
                links.append(Relation(units[-1], claims[-1], link, SCORE))
        doc._.arguments = ArgumentGraph(doc.text, units, links, argues=0.9 if units else 0.1)
        return doc


def save(folder):
    nlp = spacy.blank("en")
    nlp.add_pipe("cues")
    nlp.meta["license"] = "MIT"
    nlp.to_disk(folder)
    return folder

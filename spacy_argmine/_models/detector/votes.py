"""What the detector leaves for the linker, until the cleaner drops it."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from ..._decoding.structure import Floats


class ThesisVotes(NamedTuple):
    label: str
    #: For each word of the layout, the log-odds that its sentence states the thesis.
    odds: Floats


VOTES: "WeakKeyDictionary[Doc, ThesisVotes]" = WeakKeyDictionary()

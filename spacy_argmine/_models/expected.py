"""What pipes leave for the checker, until the cleaner drops it.

A map shows only the likeliest reading. What a model expects of each kind of unit, summed over all
readings, also tells a text that surely has none from one that may have one.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc


class Expected(NamedTuple):
    #: The number of units.
    units: float
    #: The greatest probability that any one word has of lying in one.
    peak: float


#: From a tagger, by label.
LABEL_COUNTS: "WeakKeyDictionary[Doc, dict[str, Expected]]" = WeakKeyDictionary()
#: From a linker that knows each unit's side, by role.
ROLE_COUNTS: "WeakKeyDictionary[Doc, dict[str, float]]" = WeakKeyDictionary()

"""What pipes leave for the checker, until the cleaner drops it.

A map shows only the likeliest reading. How many units of a kind a model expects, summed over all
readings, also tells a text that surely has none from one that may have one.
"""

from weakref import WeakKeyDictionary

from spacy.tokens import Doc

#: From a tagger, by label.
LABEL_COUNTS: "WeakKeyDictionary[Doc, dict[str, float]]" = WeakKeyDictionary()
#: From a linker that knows each unit's side, by role.
ROLE_COUNTS: "WeakKeyDictionary[Doc, dict[str, float]]" = WeakKeyDictionary()

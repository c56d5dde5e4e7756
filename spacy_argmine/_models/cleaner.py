"""`argument_cleaner`: drops the encoder's output once the pipes have used it."""

from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from .._doc.layout import forget_layout
from .detector.votes import VOTES
from .expected import LABEL_COUNTS, ROLE_COUNTS

#: Where spacy-transformers keeps `doc._.trf_data`.
_TRF_DATA: Any = ("._.", "trf_data", None, None)


@Language.component("argument_cleaner")
def clean(doc: Doc) -> Doc:
    """Unlike `doc_cleaner`, this leaves an empty tensor: `None` would break `doc.vector`."""
    doc.tensor = np.zeros((0,), dtype="float32")
    doc.user_data.pop(_TRF_DATA, None)
    forget_layout(doc)
    for left in (VOTES, LABEL_COUNTS, ROLE_COUNTS):
        left.pop(doc, None)
    return doc

"""`doc._.argument_feedback`, which is worked out from the graph each time it is read."""

from spacy.tokens import Doc

from .._feedback.feedback import Feedback, feedback_on
from .storage import require_graph


def _feedback(doc: Doc) -> Feedback:
    return feedback_on(require_graph(doc), doc=doc)


def install_extensions() -> None:
    Doc.set_extension("argument_feedback", getter=_feedback, force=True)

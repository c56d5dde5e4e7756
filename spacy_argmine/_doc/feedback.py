"""`doc._.argument_feedback`, which is worked out from the graph each time it is read."""

from collections.abc import Collection

from spacy.tokens import Doc

from .._graph.feedback import Feedback, feedback_on
from .._graph.graph import ArgumentGraph
from .storage import require_graph


def feedback(essay: Doc | ArgumentGraph, codes: Collection[str] | None = None) -> Feedback:
    """The findings with these `codes`, or else those that are on by default, in text order."""
    return feedback_on(require_graph(essay), codes, essay if isinstance(essay, Doc) else None)


def install_extensions() -> None:
    Doc.set_extension("argument_feedback", getter=feedback, force=True)

"""`doc._.argument_feedback`, which is worked out from the graph each time it is read."""

from collections.abc import Collection

from spacy.tokens import Doc

from .._graph.feedback import Feedback, feedback_on
from .._graph.graph import ArgumentGraph
from .storage import require_graph


def feedback(essay: Doc | ArgumentGraph, codes: Collection[str] | None = None) -> Feedback:
    """Say what an essay's structure lacks, in text order. That is no basis for a grade.

    Args:
        essay: A Doc that a pipeline has analysed, or a graph.
        codes: The findings to look for. By default, those that are usually right.

    Example:
        graph = spacy_argmine.mine("Fees should go, as they deter the poor.")
        print([remark.message for remark in spacy_argmine.feedback(graph).findings])
    """
    return feedback_on(require_graph(essay), codes, essay if isinstance(essay, Doc) else None)


def install_extensions() -> None:
    Doc.set_extension("argument_feedback", getter=feedback, force=True)

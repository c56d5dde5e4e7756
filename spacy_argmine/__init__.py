"""Find the arguments in text with spaCy.

The names in `__all__` are the public API. Modules that begin with an underscore are private.
"""

from . import _registry  # noqa: F401
from ._annotations.feedback import feedback
from ._errors import ArgmineError
from ._formats.exports import to_networkx
from ._graph.feedback import Feedback, Remark
from ._graph.findings import Finding
from ._graph.graph import ArgumentGraph
from ._graph.units import Passage, Relation, Unit
from ._loading import load
from ._topics.classifying import classify
from ._topics.ranking import rank
from ._views.report import render

__version__ = "0.1.0"
__all__ = [
    "ArgmineError",
    "ArgumentGraph",
    "Feedback",
    "Finding",
    "Passage",
    "Relation",
    "Remark",
    "Unit",
    "classify",
    "feedback",
    "load",
    "rank",
    "render",
    "to_networkx",
]

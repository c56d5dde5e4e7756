"""Whether a position addresses the task that was set, by the words that they share."""

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.vocabulary import FOUND, MISSING, UNSURE
from .._text.similarity import content_stems

#: They tell a pupil what to do, and not what about.
_INSTRUCTIONS = content_stems(
    "write essay letter explain argue argument support position specific details examples discuss "
    "view views extent convince persuade claim evidence article passage text source response "
    "answer use using include sure take state stating address addressing paragraph read reading "
    "ideas counterclaims introduction body others prefer following statement better best based"
)
#: Tasks on any subject hold these, so each counts for less.
_COMMON = content_stems(
    "school student teacher principal children young life time work help important need want new "
    "allow advantages disadvantages benefit day require"
)
_COMMON_WEIGHT = 0.3
#: The weight of the task's words in a position that addresses it, and their share in the essay.
_SHARED, _COVERED = 1.0, 0.3
#: A position without them is off the task if its essay has under this share of them.
_OFF_TASK = 0.3
#: In a long task, this weight of words counts as all of them.
_ENOUGH = 8.0


def check_prompt(prompt: str) -> None:
    if not content_stems(prompt) - _INSTRUCTIONS:
        raise ArgmineError("`prompt` must say what the task is about")


def on_task(graph: ArgumentGraph, prompt: str) -> str:
    """An essay that is on the subject, with a position in other words, is "unsure"."""
    subject = content_stems(prompt) - _INSTRUCTIONS

    def weight(stems: frozenset[str]) -> float:
        return sum(_COMMON_WEIGHT if stem in _COMMON else 1.0 for stem in stems & subject)

    whole = min(weight(subject), _ENOUGH)
    shared = max((weight(content_stems(thesis.text)) for thesis in graph.theses), default=0.0)
    covered = weight(content_stems(graph.text)) / whole
    if shared >= min(_SHARED, whole):
        return FOUND if covered >= _COVERED else UNSURE
    return MISSING if covered < _OFF_TASK else UNSURE

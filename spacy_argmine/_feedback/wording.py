"""All that feedback says to a writer, in words that a twelve-year-old reads."""

from collections.abc import Mapping
from types import MappingProxyType

from .._errors import ArgmineError

#: In a next step, `{quote}` stands for the writer's own words.
_SENTENCES = {
    "caveat": "This looks at how your writing is built, not at how good it is. A computer wrote "
    "it, and can be wrong. It is no basis for a grade.",
    "argues-nothing": "This text does not seem to argue for anything.",
    "found": "Found",
    "missing": "Missing",
    "unsure": "Not sure",
    "heading.strengths": "What works",
    "heading.next": "Your next step",
    "heading.checklist": "Checklist",
    "heading.revision": "Since your last draft",
    "heading.class": "What the class lacks most often",
    "position.title": "Your position",
    "position.found": "You say what you think.",
    "position.missing": "No sentence says what you think.",
    "position.unsure": "It is hard to tell which sentence says what you think.",
    "position.strength": "Your reader can tell where you stand.",
    "position.next": "Write one clear sentence near the start that says what you think.",
    "task.title": "The task",
    "task.found": "Your position is about the task.",
    "task.missing": "Your position does not seem to be about the task.",
    "task.unsure": "Check that your position answers the task.",
    "task.strength": "You stick to the task.",
    "task.next": "Read the task again. Then write one sentence that answers it, using its key "
    "words.",
    "reasons.title": "Your reasons",
    "reasons.found": "You say why you think so.",
    "reasons.missing": "You do not say why you think so.",
    "reasons.unsure": "It is hard to tell what your reasons are.",
    "reasons.strength": "You give reasons, and not only an opinion.",
    "reasons.next": "Give two or three reasons for your view. Start a new paragraph for each one.",
    "support.title": "Support for each reason",
    "support.found": "You back up your reasons.",
    "support.missing": "A reason has nothing to back it up.",
    "support.unsure": "Check that each reason has a fact, an example or an explanation.",
    "support.strength": "You back up your reasons with details.",
    "support.next": "Add a fact or an example that shows why this is true: {quote}",
    "counter-argument.title": "The other side",
    "counter-argument.found": "You mention what someone who disagrees might say.",
    "counter-argument.missing": "You do not mention what someone who disagrees might say.",
    "counter-argument.unsure": "Check that you clearly say what someone who disagrees might think.",
    "counter-argument.strength": "You look at the other side too, which makes you sound fair.",
    "counter-argument.next": "Picture someone who disagrees with {quote} Write down their best "
    "reason, starting with “Some people say…”. Then answer it.",
    "answer.title": "Your answer to the other side",
    "answer.found": "You answer the other side.",
    "answer.missing": "You do not answer the other side yet.",
    "answer.unsure": "Check that you explain why the other side is wrong, or matters less.",
    "answer.strength": "You answer people who disagree, so they do not get the last word.",
    "answer.next": "You mention this view: {quote} Now explain why you still think you are right.",
    "conclusion.title": "Your ending",
    "conclusion.found": "Your ending comes back to what you think.",
    "conclusion.missing": "You stop without coming back to what you think.",
    "conclusion.unsure": "Check that your ending comes back to what you think.",
    "conclusion.strength": "Your ending reminds the reader of your main point.",
    "conclusion.next": "Add a last paragraph that says this again in new words: {quote}",
    "complete.next": "All the parts are there. Now make this reason even stronger with one more "
    "detail: {quote}",
    "revision.mended": "Now there",
    "revision.slipped": "No longer there",
    "revision.added": "You added",
    "revision.reworded": "You reworded",
    "revision.lost": "You took out",
    "revision.same": "The parts of your argument are the same as before.",
}
WORDING: Mapping[str, str] = MappingProxyType(_SENTENCES)
#: A longer quotation is cut short where it is shown.
_QUOTED = 160


def worded(changes: Mapping[str, str] | None) -> dict[str, str]:
    for key, text in (changes or {}).items():
        if key not in WORDING:
            raise ArgmineError(f"the wording has no entry {key!r}: see spacy_argmine.WORDING")
        if not isinstance(text, str):
            raise ArgmineError(f"the wording's entry {key!r} must be text")
    return {**WORDING, **(changes or {})}


def quoted(text: str) -> str:
    """On one line, between quotation marks, and cut at a word if it is long."""
    line = " ".join(text.split())
    if len(line) > _QUOTED:
        line = (line[:_QUOTED].rpartition(" ")[0] or line[:_QUOTED]) + "…"
    return f"“{line}”"

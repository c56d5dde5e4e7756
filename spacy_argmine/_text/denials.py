"""English frames that deny what they frame: "I doubt that ...", "... is a myth"."""

import re

_CUE = re.compile(
    r"n['’]t\b|\b(?:not|no|never|nobody|none|neither|nor|nothing|cannot|hardly|scarcely|barely"
    r"|(?:do|does|did|ca|wo|is|are|was|would|could|should|ai)nt|little (?:evidence|reason|sign)"
    r"|few (?:would|believe)|far from|disagree\w*|doubt(?:s|ed|ful)?|dubious|den(?:y|ies|ied)"
    r"|disputed?|(?:reject|refus|refut|oppos|object|disbeliev|disprov|debunk)\w*|against|myth\w*"
    r"|fals\w+|fallac\w+|untrue|wrong\w*|mistake\w*|incorrect|misconception|misleading|misguided"
    r"|nonsense|rubbish|absurd|ridiculous|laughable|silly|foolish|na[iï]ve|lies?|illusion|delusion"
    r"|fantasy|fiction|unlikely|implausible|unconvinced|s[ck]eptical|questionable|exaggeration"
    r"|baseless|unfounded|bogus|hard to (?:believe|see|accept)|forget the)\b",
    re.IGNORECASE,
)
#: Frames in which a cue affirms, or denies nothing that follows.
_HARMLESS = re.compile(
    r"\b(?:(?:no|little|without(?: a| any)?|beyond(?: a| any)?) (?:doubt|question)|no denying"
    r"|(?:nobody|no one|few|none)(?: \w+){0,2} (?:den(?:y|ies)|doubts?|disputes?)"
    r"|\w*(?:not|n['’]t)(?: be)? (?:deny|denied|doubt|dispute|forget|ignore|agree more)"
    r"|no (?:wonder|secret|surprise|matter)|not (?:only|just|least|to mention|surprising\w*))\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[,;—–]|\b(?:because|since|but|so|although|though)\b", re.IGNORECASE)
#: What leads from a frame into its statement, whatever commas lie in the frame.
_LEAD_IN = re.compile(r"(?:\b(?:that|to|with|of|whether)|:)\W*$", re.IGNORECASE)
_OPENER = re.compile(
    r"\W*(?:(?:and|but|so|yet|however|frankly|honestly|personally|well|still|therefore)\b\W*)*",
    re.I,
)
_VERDICT = re.compile(r"\W*(?:is|are|was|seems?|sounds|has been|isn['’]?t|does|strikes)\b", re.I)
_COMPLEMENT = re.compile(r"\W*(?:(?:\w+ ){0,4}(?:that|whether)|with|to)?\s*", re.IGNORECASE)


def denies(text: str) -> bool:
    return _CUE.search(_HARMLESS.sub(" ", text)) is not None


def frame_start(before: str) -> int | None:
    """Where a denying frame begins, in the part of a sentence that precedes a statement."""
    starts = [0, *(match.end() for match in _CLAUSE_END.finditer(before))]
    for start in reversed(starts if _LEAD_IN.search(before) else starts[-1:]):
        if denies(before[start:]):
            return start + opener_length(before[start:])
    return None


def opener_length(clause: str) -> int:
    match = _OPENER.match(clause)
    return match.end() if match else 0


def verdict_end(after: str) -> int | None:
    """Where a denying verdict ends, in the part of a sentence that follows a statement."""
    if not (verdict := _VERDICT.match(after)):
        return None
    end = _CLAUSE_END.search(after, verdict.end())
    clause = after[: end.start() if end else None]
    return len(re.sub(r"\W+$", "", clause)) if denies(clause) else None


def is_frame_of_next(statement: str, gap: str) -> bool:
    """Whether a short statement such as "I disagree" only frames what follows this gap."""
    is_joined = _COMPLEMENT.fullmatch(gap) and not _CLAUSE_END.search(gap)
    return bool(is_joined) and len(statement.split()) <= 8 and denies(statement)

"""The labels whose meaning walkers, views and scorers know. Models never use them."""

from collections.abc import Mapping

THESIS = "MajorClaim"
CLAIM = "Claim"
PREMISE = "Premise"
SUPPORTS = "supports"
ATTACKS = "attacks"
FOR, AGAINST = "For", "Against"
EVIDENCE = "evidence"
EVIDENCE_TYPES = ("expert", "study")
#: What a line of the checklist can say.
STATUSES = FOUND, MISSING, UNSURE = "found", "missing", "unsure"
#: Scores that describe a text, and that make no unit of it.
NEUTRAL, QUALITY = "neutral", "quality"

_POLARITY = {
    **dict.fromkeys(("supports", "support", "for", "pro"), 1),
    **dict.fromkeys(("attacks", "attack", "against", "con"), -1),
    # Those of CDCP, AbstRCT and the microtexts.
    **dict.fromkeys(("reason", "evidence", "sup", "exa", "add"), 1),
    **dict.fromkeys(("partial-attack", "reb", "und", "rebut", "undercut"), -1),
}


def polarity(label: str | None) -> int:
    """1 for a relation label or stance that backs its target, -1 if it opposes it, else 0."""
    return _POLARITY.get((label or "").lower(), 0)


def stance_of(pro: float) -> str:
    """The stance towards a topic, from the probability of being for it."""
    return FOR if pro >= 0.5 else AGAINST


def side_of(scores: Mapping[str, float], stance_label: str | None) -> str | None:
    """The stance that these scores give, unless there is none or they call the text neutral."""
    pro = scores.get(stance_label or "")
    return None if pro is None or scores.get(NEUTRAL, 0) >= 0.5 else stance_of(pro)

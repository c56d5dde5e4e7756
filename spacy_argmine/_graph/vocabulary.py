"""The labels whose meaning walkers, views and scorers know. Models never use them."""

THESIS = "MajorClaim"
CLAIM = "Claim"
PREMISE = "Premise"
SUPPORTS = "supports"
ATTACKS = "attacks"

_POLARITY = {
    **dict.fromkeys(("supports", "support", "for", "pro"), 1),
    **dict.fromkeys(("attacks", "attack", "against", "con"), -1),
}


def polarity(label: str | None) -> int:
    """1 for a relation label or stance that backs its target, -1 if it opposes it, else 0."""
    return _POLARITY.get((label or "").lower(), 0)

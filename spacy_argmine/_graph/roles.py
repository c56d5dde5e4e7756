"""The part that a unit plays in an argument, whatever its scheme calls it."""

from collections.abc import Mapping

from .._errors import ArgmineError
from . import vocabulary

ROLES = THESIS, CLAIM, PREMISE, COUNTERCLAIM, REBUTTAL, LEAD, CONCLUSION, OTHER = (
    "thesis",
    "claim",
    "premise",
    "counterclaim",
    "rebuttal",
    "lead",
    "conclusion",
    "other",
)
#: Those that neither support nor attack anything.
FRAMING = (LEAD, CONCLUSION, OTHER)
#: The attribute of a unit that gives it a role. Every format that holds attributes carries it.
ATTRIBUTE = "argument_role"
#: The labels of the essay scheme, and of PERSUADE.
BY_LABEL = {
    vocabulary.THESIS: THESIS,
    vocabulary.CLAIM: CLAIM,
    vocabulary.PREMISE: PREMISE,
    "Lead": LEAD,
    "Position": THESIS,
    "Counterclaim": COUNTERCLAIM,
    "Rebuttal": REBUTTAL,
    "Evidence": PREMISE,
    "Concluding Statement": CONCLUSION,
}


def check_roles(roles: Mapping[str, str]) -> None:
    for label, role in roles.items():
        if role not in ROLES:
            raise ArgmineError(
                f"{label} cannot have the role {role!r}: choose from {', '.join(ROLES)}"
            )

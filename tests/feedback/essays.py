from dataclasses import replace

from ..helpers import graph

SCHOOL = {
    "L": "Lead",
    "M": "Position",
    "C": "Claim",
    "X": "Counterclaim",
    "R": "Rebuttal",
    "E": "Evidence",
    "Z": "Concluding Statement",
}
OPENING = "[L Nights are long in our little town]. [M We need night trams].\n\n"
REASON = "[C Workers need a way home]. [E Nurses finish their shifts at two].\n\n"
OTHER_SIDE = "[X Some say the service is costly], [R but fares would pay for it].\n\n"
ENDING = "[Z So let the trams roll on all through the night]."


def school(*parts, id=None):
    return graph("".join(parts), id, SCHOOL)


def predicted(essay, score=0.9, **checks):
    units = [replace(unit, score=score) for unit in essay.units]
    relations = [
        replace(r, source=units[r.source.id], target=units[r.target.id]) for r in essay.relations
    ]
    checks = {line.replace("_", "-"): status for line, status in checks.items()}
    return essay._replace(units=units, relations=relations, checks=checks)


WHOLE = school(OPENING, REASON, OTHER_SIDE, ENDING, id="whole")
ONE_SIDED = school(OPENING, REASON, ENDING, id="one-sided")

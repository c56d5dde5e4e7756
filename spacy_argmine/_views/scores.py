"""Scores as a table."""

from collections.abc import Mapping
from typing import Any

from .terminal import printable

_RULES = {"eger": "Eger's rule", "stored": "stored relations"}


def render_scores(scores: Mapping[str, Any]) -> str:
    rows = [["", "P", "R", "F1", "F1 50%", "gold"]]
    for task, title in (("c", "Units (C-F1)"), ("r", "Relations (R-F1)")):
        total = {name: scores[f"{task}_{name}_100"] for name in ("p", "r", "f1", "tp", "fn")}
        rows.append(_row(title, total, scores[f"{task}_f1_50"]))
        for label, exact in scores[f"{task}_per_label_100"].items():
            partial = scores[f"{task}_per_label_50"][label]["f1"]
            rows.append(_row(f"  {printable(label)}", exact, partial))
    rows.append(["Global F1", "", "", _percent(scores["f1_100"]), _percent(scores["f1_50"]), ""])
    width = max(len(row[0]) for row in rows)
    lines = [(row[0].ljust(width) + "".join(c.rjust(8) for c in row[1:])).rstrip() for row in rows]
    heading = (
        f"{scores['documents']} document(s), {_RULES[scores['rule']]}; exact match but for 50%"
    )
    return "\n".join([heading, *lines]) + "\n"


def _row(title: str, exact: Mapping[str, Any], partial: float) -> list[str]:
    figures = [exact["p"], exact["r"], exact["f1"], partial]
    return [title, *map(_percent, figures), str(exact["tp"] + exact["fn"])]


def _percent(value: float) -> str:
    return f"{100 * value:.2f}"

"""Scores as a table."""

from collections.abc import Mapping
from typing import Any

from .terminal import printable

_RULES = {
    "eger": "Eger's rule",
    "stored": "stored relations",
    "morio": "Morio's rule",
    "bao": "Bao's rule",
}
_TITLES = {
    "c_f1_100": "C-F1",
    "c_f1_50": "C-F1 50%",
    "r_f1_100": "R-F1",
    "r_f1_50": "R-F1 50%",
    "f1_100": "Global F1",
    "f1_50": "Global F1 50%",
    "token_accuracy": "Token accuracy",
    "bio_macro_f1": "BIO macro-F1",
}


def render_scores(scores: Mapping[str, Any]) -> str:
    if "pairs" in scores:
        return _pairs(scores)
    tables = {"genres": _genres, "feedback-prize": _spans}.get(scores["rule"], _graphs)(scores)
    if "checklist" in scores:
        tables += f"\n{_checklist(scores['checklist'])}"
    if (error := scores.get("argues_ece")) is None:
        return tables
    return f"{tables}\nWhether a text argues: expected calibration error {share(error)}\n"


def _graphs(scores: Mapping[str, Any]) -> str:
    heading = f"{scores['documents']} document(s), {_RULES[scores['rule']]}"
    if "gold_spans" in scores:
        heading += ", gold spans"
    heading += "; exact match but for 50%\n"
    if "runs" in scores:
        return heading + _runs(scores)
    tables = [heading + _labels(scores)]
    if intervals := scores.get("intervals"):
        rows = [[_TITLES[key], *map(_percent, ends)] for key, ends in intervals.items()]
        tables.append(table([["95% interval", "from", "to"], *rows], 8))
    if tests := scores.get("wilcoxon"):
        rows = [
            [_TITLES[key], str(test["better"]), str(test["worse"]), f"{test['p']:.2g}"]
            for key, test in tests.items()
        ]
        tables.append(table([["Wilcoxon, by document", "better", "worse", "p"], *rows], 9))
    return "\n".join(tables)


def _spans(scores: Mapping[str, Any]) -> str:
    rows = [["", "P", "R", "F1", "gold"]]
    for label, own in scores["per_label"].items():
        figures = (share(own[key]) for key in ("p", "r", "f1"))
        rows.append([printable(label), *figures, str(own["gold"])])
    rows.append(["Macro F1", "", "", share(scores["macro_f1"])])
    return f"{scores['documents']} document(s), the Feedback Prize's rule\n{table(rows, 8)}"


def _checklist(lines: Mapping[str, Any]) -> str:
    rows = [["Checklist", "found", "right", "missing", "right", "unsure", "commoner"]]
    for line, own in lines.items():
        verdicts = ((str(own[s]), share(own[f"{s}_precision"])) for s in ("found", "missing"))
        rows.append([line, *sum(verdicts, ()), str(own["unsure"]), share(own["commoner"])])
    return table(rows, 9)


def _genres(scores: Mapping[str, Any]) -> str:
    rows = [["", "P", "R", "F1"]]
    for task in ("thesis", "opposing", "links"):
        if f"{task}_f1" in scores:
            rows.append(
                [task.title(), *(_percent(scores[f"{task}_{k}"]) for k in ("p", "r", "f1"))]
            )
    rows.append(["Texts with a unit", "", "", _percent(scores["with_units"])])
    rows.append(["Text inside units", "", "", _percent(scores["covered"])])
    return f"{scores['documents']} document(s), by roles\n{table(rows, 8)}"


def _runs(scores: Mapping[str, Any]) -> str:
    rows = [
        [title, _percent(scores[key]), _percent(scores["deviation"][key])]
        for key, title in _TITLES.items()
    ]
    return table([[f"{len(scores['runs'])} runs", "mean", "s.d."], *rows], 8)


def _labels(scores: Mapping[str, Any]) -> str:
    rows = [["", "P", "R", "F1", "F1 50%", "gold"]]
    for task, title in (("c", "Units (C-F1)"), ("r", "Relations (R-F1)")):
        total = {name: scores[f"{task}_{name}_100"] for name in ("p", "r", "f1", "tp", "fn")}
        rows.append(_row(title, total, scores[f"{task}_f1_50"]))
        for label, exact in scores[f"{task}_per_label_100"].items():
            partial = scores[f"{task}_per_label_50"][label]["f1"]
            rows.append(_row(f"  {printable(label)}", exact, partial))
    rows.append(["Global F1", "", "", _percent(scores["f1_100"]), _percent(scores["f1_50"]), ""])
    for key in ("token_accuracy", "bio_macro_f1"):
        rows.append([_TITLES[key], "", "", _percent(scores[key])])
    return table(rows, 8)


def _row(title: str, exact: Mapping[str, Any], partial: float) -> list[str]:
    figures = [exact["p"], exact["r"], exact["f1"], partial]
    return [title, *map(_percent, figures), str(exact["tp"] + exact["fn"])]


def _percent(value: float) -> str:
    return f"{100 * value:.2f}"


def _pairs(scores: Mapping[str, Any]) -> str:
    rows = [["", "pairs", "positive", "acc.", "AVGP", "AUC", "MAP", "mAUC", "MRR", "mP@10"]]
    for name, label in scores["pair_per_label"].items():
        pooled, macro = label["pooled"], label["macro"]
        figures = [pooled.get(key) for key in ("accuracy", "avgp", "auc")]
        figures += [label["map"], macro.get("auc"), label["mrr"], macro.get("p@10")]
        counts = str(label["pairs"]), str(label["positives"])
        rows.append([printable(name), *counts, *map(share, figures)])
    heading = f"{scores['pairs']} pair(s), accuracy {share(scores['pair_accuracy'])}"
    return f"{heading}; the last four columns are means over topics\n{table(rows, 9)}"


def render_sweep(runs: Mapping[str, Any]) -> str:
    keys = ("pair_avgp", "pair_auc", "pair_macro_avgp", "pair_accuracy")
    rows = [["", "dev", "AVGP", "AUC", "MAP", "acc."]]
    for name, run in sorted(runs.items(), key=lambda item: -item[1]["dev"]["score"]):
        figures = [run["dev"]["score"], *map(run["test"].get, keys)]
        rows.append([printable(name), *map(share, figures)])
    return f"Best on dev first; the other columns are on test\n{table(rows, 8)}"


def share(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def table(rows: list[list[str]], cell_width: int) -> str:
    width = max(len(row[0]) for row in rows)
    lines = (row[0].ljust(width) + "".join(c.rjust(cell_width) for c in row[1:]) for row in rows)
    return "".join(f"{line.rstrip()}\n" for line in lines)

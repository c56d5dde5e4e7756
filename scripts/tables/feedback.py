"""How right the school model's spans are, and the feedback of each model."""

from . import Rows, read

_MODELS = ("school", "general")


def school() -> Rows:
    splits = {split: read("school-feedback")[split]["spans"] for split in ("test", "dev")}
    yield ["F1", "Macro", *splits["test"]["per_label"]]
    for split, scores in splits.items():
        each = (label["f1"] for label in scores["per_label"].values())
        yield [f"{scores['documents']} {split}", scores["macro_f1"], *each]


def checklist() -> Rows:
    verdicts = ["Found (right)", "Missing (right)", "Unsure", "Lacks caught"]
    yield ["Model", "Line", *verdicts, "Right when sure", "The commoner answer", "Quotation right"]
    for model in _MODELS:
        for line, own in read(f"{model}-feedback")["test"]["checklist"].items():
            given = (
                f"{own[s]} ({_share(own[f'{s}_precision'])})" if own[s] else 0
                for s in ("found", "missing")
            )
            shares = (_share(own[key]) for key in ("missing_recall", "right", "commoner", "quoted"))
            yield [f"`{model}`", f"`{line}`", *given, own["unsure"], *shares]


def task() -> Rows:
    yield ["The essay gets", "Found", "Missing", "Unsure"]
    counts = read("general-feedback")["test"]["task"]
    for title, key in (("Its own task", "own"), ("Another essay's", "another")):
        yield [title, *counts[key].values()]


def findings() -> Rows:
    yield ["Model", "Finding", "Dev precision", "Test precision", "Test recall"]
    for model in _MODELS:
        dev, test = (read(f"{model}-feedback")[split]["findings"] for split in ("dev", "test"))
        for code, own in test.items():
            shares = [(dev[code], "predicted"), (own, "predicted"), (own, "gold")]
            yield [f"`{model}`", f"`{code}`", *(_fraction(c["right"], c[key]) for c, key in shares)]


def _share(value: float | None) -> str:
    return "" if value is None else f"{value:.0%}"


def _fraction(part: int, whole: int) -> str:
    return f"{part / whole:.2f} ({part} of {whole})" if whole else "none"

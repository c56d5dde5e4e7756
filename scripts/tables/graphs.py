"""The figures of the models that find graphs."""

from collections.abc import Iterator
from typing import Any

from . import F1S, Rows, percent, read

_ESSAY_MODELS = ("essays", "essays-large")
_CORPORA = {
    "comments-test": "CDCP: the `comments` model",
    "abstrct-test": "AbstRCT neoplasm",
    "microtexts-folds": "German microtexts, five folds",
}
_GENERAL = {"general": "general", "general-large": "general-large", "essays": "essays-genres"}
_GENRES = {
    "thesis": ("school", "short", "web", "press", "essays-dev", "essays-test"),
    "opposing": ("school", "short", "essays-dev", "essays-test"),
    "links": ("short", "press", "essays-dev", "essays-test"),
}


def genres() -> Rows:
    models = [read(name) for name in _GENERAL.values()]
    yield ["F1", "Texts", *(f"`{name}`" for name in _GENERAL)]
    for task, names in _GENRES.items():
        for name in names:
            yield [task.title(), f"`{name}`", *(percent(m[name][f"{task}_f1"]) for m in models)]
    for title, key in (("Texts with a unit, %", "with_units"), ("Text in units, %", "covered")):
        yield [title, "`plain`", *(percent(model["plain"][key]) for model in models)]


def arguing() -> Rows:
    names = ("school", "short", "web", "press", "plain")
    yield ["Texts with a unit, %", *(f"`{name}`" for name in names), "AUC", "Brier score"]
    for model in ("general", "general-large"):
        scores = read(model)
        shares = (percent(scores[name]["with_units"]) for name in names)
        yield [f"`{model}`", *shares, *scores["argues"].values()]


def pasted() -> Rows:
    yield ["Thesis, links F1 on test", "As published", "No title", "One block"]
    for model, name in _GENERAL.items():
        each = (read(name)[f"essays-test{own}"] for own in ("", "-no_title", "-one_block"))
        yield [
            f"`{model}`",
            *(f"{percent(s['thesis_f1'])}, {percent(s['links_f1'])}" for s in each),
        ]


def _each_model(*kinds: str) -> Iterator[tuple[str, str, Any]]:
    for model in _ESSAY_MODELS:
        yield from ((f"`{model}`", kind, read(f"{model}-{kind}")) for kind in kinds)


def essays() -> Rows:
    yield ["Model", "Essays", "C-F1 100%", "C-F1 50%", "R-F1 100%", "R-F1 50%", "Global F1 100%"]
    for model, split, scores in _each_model("test", "dev"):
        yield [model, f"{scores['documents']} {split}", *(percent(scores[k]) for k in F1S[:5])]


def labels() -> Rows:
    models = {m: s["c_per_label_100"] | s["r_per_label_100"] for m, _, s in _each_model("test")}
    first = next(iter(models.values()))
    yield ["F1 100% on test", *first]
    for model, each in models.items():
        yield [model, *(percent(each[label]["f1"]) for label in first)]
    yield ["Gold", *(label["tp"] + label["fn"] for label in first.values())]


def layouts() -> Rows:
    models = {name: read(f"{name}-layouts") for name in ("general", *_ESSAY_MODELS)}
    titles = (f"`{name}`" for name in models)
    yield ["C-F1, R-F1 (units, links kept)", *titles]
    for layout in models["general"]:
        yield [f"`{layout}`", *(_kept(scores.get(layout)) for scores in models.values())]


def _kept(scores: Any) -> str:
    if scores is None:
        return ""
    own = f"{percent(scores['c_f1_100'])}, {percent(scores['r_f1_100'])}"
    if "units_kept" not in scores:
        return own
    return f"{own} ({scores['units_kept']:.0%}, {scores['links_kept']:.0%})"


def quantisation() -> Rows:
    yield ["On test", "C-F1 in float32", "C-F1 in int8", "R-F1 in float32", "R-F1 in int8"]
    for model, _, scores in _each_model("quantisation"):
        keys = ("c_f1_100", "r_f1_100")
        yield [model, *(percent(scores[n][key]) for key in keys for n in ("float32", "int8"))]


def corpora() -> Rows:
    yield ["Corpus", "Test documents", "C-F1 100%", "C-F1 50%", "R-F1 100%", "R-F1 50%"]
    for name, title in _CORPORA.items():
        scores = read(name)
        yield [title, scores["documents"], *(_with_deviation(scores, key) for key in F1S[:4])]


def _with_deviation(scores: Any, key: str) -> str:
    deviation = f" ± {percent(scores['deviation'][key])}" if "deviation" in scores else ""
    return percent(scores[key]) + deviation


def calibration() -> Rows:
    yield ["Expected calibration error", "", "Units", "Relations"]
    for model, split, scores in _each_model("test", "dev"):
        yield [model, split, scores["units_ece"], scores["relations_ece"]]

"""Our figures beside those of Eger et al. (2017) and of Laha and Raykar (2016)."""

from statistics import fmean
from typing import Any

import srsly

from . import F1S, ROOT, Rows, percent, read


def _beside_paper(task: str, name: str, test: Any = None) -> list[Any]:
    paper: Any = srsly.read_yaml(ROOT / "metrics" / "laha-paper.yml")
    test = test or read(f"laha-{task}")["runs"][name]["test"]
    theirs = [f" ({value:.3f})" for value in paper[task].get(name, ())] or ["", ""]
    return [f"{test[key]:.3f}{x}" for key, x in zip(("pair_avgp", "pair_auc"), theirs, strict=True)]


def architectures() -> Rows:
    yield ["Ours (paper)", "Claim AVGP", "Claim AUC", "WikiQA AVGP", "WikiQA AUC", "MAP", "MRR"]
    for name, run in read("laha-wikiqa")["runs"].items():
        answers = [run["test"]["pair_macro_avgp"], run["test"]["mrr"]]
        yield [name, *_beside_paper("claim", name), *_beside_paper("wikiqa", name), *answers]


def _converged(task: str) -> list[dict[str, Any]]:
    """The runs on each split."""
    files = sorted((ROOT / "metrics" / "laha-converged").glob(f"{task}-*.json"))
    return [read(f"laha-converged/{file.stem}")["runs"] for file in files]


def converged() -> Rows:
    yield ["Ours (paper)", "Architecture", "Vectors", "Best epoch", "Dev AVGP", "AVGP", "AUC"]
    for task in ("claim", "study", "expert"):
        for name, run in _converged(task)[0].items():
            architecture, [fold] = name.split()[0], run["folds"].values()
            vectors = "tuned" if run["settings"]["trainable_words"] else "fixed"
            chosen = fold["epoch"], run["dev"]["pair_avgp"]
            scores = _beside_paper(task, architecture, run["test"])
            yield [task.title(), architecture, vectors, *chosen, *scores]


def splits() -> Rows:
    yield ["Concat-CNN-CNN (paper)", "AVGP on each split", "Mean AVGP", "Mean AUC"]
    for task in ("claim", "study"):
        tests = [next(iter(runs.values()))["test"] for runs in _converged(task)]
        each = ", ".join(f"{test['pair_avgp']:.3f}" for test in tests)
        means = {key: fmean(test[key] for test in tests) for key in ("pair_avgp", "pair_auc")}
        yield [task.title(), each, *_beside_paper(task, "concat-cnn-cnn", means)]


def tasks() -> Rows:
    yield ["Ours (paper)", "Architecture", "AVGP", "AUC"]
    titles = {"expert": "Expert", "study": "Study", "motions": "Claim, one motion left out"}
    for task, title in titles.items():
        for name in read(f"laha-{task}")["runs"]:
            yield [title, name, *_beside_paper(task, name)]


def snli() -> Rows:
    yield ["SNLI", "Dev accuracy", "Test accuracy"]
    for name, run in read("laha-snli")["runs"].items():
        yield [name, run["dev"]["pair_accuracy"], run["test"]["pair_accuracy"]]


_FRAMINGS = {
    "parser": "Graph-based parser",
    "transition-parser": "Transition-based parser",
    "bl": "STag-BL",
    "blcc": "STag-BLCC, mean of three",
    "blcc-vote": "STag-BLCC, their vote",
    "blcc-long": "STag-BLCC, 5,400 updates",
    "lstm-er": "LSTM-ER",
    "ilp": "ILP",
    "transformer": "`essays`",
}
_F1_TITLES = ["C-F1 100%", "C-F1 50%", "R-F1 100%", "R-F1 50%", "F1 100%", "F1 50%"]
_EGER: Any = srsly.read_yaml(ROOT / "metrics" / "eger-paper.yml")


def _framing(name: str, level: str) -> Any:
    """None for a run that has not been made."""
    run = f"eger/{name.removesuffix('-vote')}-{level}"
    if not (ROOT / "metrics" / f"{run}.json").exists():
        return None
    return read(run)["vote"] if name.endswith("-vote") else read(run)


def _beside(ours: float, theirs: float | None) -> str:
    return percent(ours) + ("" if theirs is None else f" ({theirs:.1f})")


def _framing_rows(titles: dict[str, str], level: str) -> Rows:
    for name, title in titles.items():
        if scores := _framing(name, level):
            ours = map(scores.get, ("token_accuracy", *F1S))
            yield [title, *map(_beside, ours, _EGER[level].get(name, [None] * 7))]


def paragraph_level() -> Rows:
    yield ["Paragraphs", "Accuracy", *_F1_TITLES]
    yield from _framing_rows(_FRAMINGS, "paragraph")


def essay_level() -> Rows:
    yield ["Essays", "Accuracy", *_F1_TITLES]
    yield from _framing_rows({k: v for k, v in _FRAMINGS.items() if k != "bl"}, "essay")


def multi_task() -> Rows:
    yield ["STag-BL, essays", "Accuracy", *_F1_TITLES]
    names = (name for name in _EGER["essay"] if name.split("-")[0] == "bl")
    titles = {
        n: " : ".join(["Y-3", *(f"{t[0].upper()}-{t[1]}" for t in n.split("-")[1:])]) for n in names
    }
    yield from _framing_rows(titles, "essay")


def stability() -> Rows:
    yield ["STag-BLCC, C-F1 100%", "Ours, three seeds", "The paper"]
    for level, (mean, deviation) in _EGER["stability"].items():
        if ours := _framing("blcc", level):
            figures = percent(ours["c_f1_100"]), percent(ours["deviation"]["c_f1_100"])
            yield [level, " ± ".join(figures), f"{mean:.1f} ± {deviation:.1f}"]


def segmentation() -> Rows:
    names = ("blcc-vote", "lstm-er", "ilp", "transformer")
    yield ["BIO macro-F1", *map(_FRAMINGS.get, names)]
    for level, theirs in _EGER["bio"].items():
        runs = ((_framing(name, level), theirs.get(name)) for name in names)
        yield [level, *(_beside(ours["bio_macro_f1"], x) if ours else "" for ours, x in runs)]

"""Fill the tables of docs/results.md from the files in metrics/."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import srsly
from spacy_argmine._graph.feedback import DEFAULT_CODES

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs" / "results.md"
_BLOCK = re.compile(r"(<!-- table: (\w+) -->\n)(?:\|.*\n)*")
Rows = Iterator[list[Any]]
_ESSAY_MODELS = ("essays", "essays-large")
_CORPORA = {
    "comments-test": "CDCP: the `comments` model",
    "abstrct-test": "AbstRCT neoplasm",
    "microtexts-folds": "German microtexts, five folds",
}
_SYSTEMS = {"encoder": "The bare encoder", "stock": "spaCy's stock components"}


def read(name: str) -> Any:
    return srsly.read_json(ROOT / "metrics" / f"{name}.json")


def percent(value: float) -> str:
    return f"{100 * value:.1f}"


def _each_model(*kinds: str) -> Iterator[tuple[str, str, Any]]:
    for model in _ESSAY_MODELS:
        yield from ((f"`{model}`", kind, read(f"{model}-{kind}")) for kind in kinds)


def essays() -> Rows:
    yield ["Model", "Essays", "C-F1 100%", "C-F1 50%", "R-F1 100%", "R-F1 50%", "Global F1 100%"]
    for model, split, scores in _each_model("test", "dev"):
        yield [model, f"{scores['documents']} {split}", *(percent(scores[k]) for k in _F1S[:5])]


def labels() -> Rows:
    models = {m: s["c_per_label_100"] | s["r_per_label_100"] for m, _, s in _each_model("test")}
    first = next(iter(models.values()))
    yield ["F1 100% on test", *first]
    for model, each in models.items():
        yield [model, *(percent(each[label]["f1"]) for label in first)]
    yield ["Gold", *(label["tp"] + label["fn"] for label in first.values())]


def layouts() -> Rows:
    yield ["On test", "", "As published", "CRLF and BOM", "Wrapped at 72", "No title", "One block"]
    order = ("original", "crlf_bom", "wrapped_72", "no_title", "one_block")
    for model, _, scores in _each_model("layouts"):
        for title, key in (("C-F1 100%", "c_f1_100"), ("R-F1 100%", "r_f1_100")):
            yield [model, title, *(percent(scores[name][key]) for name in order)]


def quantisation() -> Rows:
    yield ["On test", "C-F1 in float32", "C-F1 in int8", "R-F1 in float32", "R-F1 in int8"]
    for model, _, scores in _each_model("quantisation"):
        keys = ("c_f1_100", "r_f1_100")
        yield [model, *(percent(scores[n][key]) for key in keys for n in ("float32", "int8"))]


def speed() -> Rows:
    results = read("essays-speed")
    systems = results["systems"]
    seconds = {name: min(each["seconds_by_batch_size"].values()) for name, each in systems.items()}
    yield ["System", "Seconds", "Words a second", "Time against the bare encoder", "C-F1 100%"]
    for name, each in systems.items():
        yield [
            _SYSTEMS.get(name, f"`{name}`"),
            f"{seconds[name]:.1f}",
            f"{results['words'] / seconds[name]:,.0f}",
            f"{seconds[name] / seconds['encoder']:.2f}",
            percent(each["c_f1_100"]) if "c_f1_100" in each else "",
        ]


def scaling() -> Rows:
    results = read("essays-scaling")
    runs = [("`--help`", results["help"]), ("One sentence", results["first_result"])]
    runs += [(f"{run['documents']:,} essays", run) for run in results["essays"]]
    runs += [("One long text", run) for run in results["one_text"]]
    runs += [(f"{run['documents']:,} sentences", run) for run in results["sentences"]]
    yield ["Input", "Words", "Seconds", "Peak MB"]
    for title, run in runs:
        yield [title, f"{run.get('words', 0):,}", f"{run['seconds']:.1f}", run["peak_megabytes"]]


def corpora() -> Rows:
    yield ["Corpus", "Test documents", "C-F1 100%", "C-F1 50%", "R-F1 100%", "R-F1 50%"]
    for name, title in _CORPORA.items():
        scores = read(name)
        yield [title, scores["documents"], *(_with_deviation(scores, key) for key in _F1S[:4])]


def _with_deviation(scores: Any, key: str) -> str:
    deviation = f" ± {percent(scores['deviation'][key])}" if "deviation" in scores else ""
    return percent(scores[key]) + deviation


def debate() -> Rows:
    found, bm25 = read("debate-articles")["pair_per_label"], read("debate-ranking")["bm25_alone"]
    yield [
        "Macro",
        "Motions",
        "AVGP",
        "AUC",
        "P@10",
        "BM25 AVGP",
        "BM25 AUC",
        "CNN AVGP",
        "CNN AUC",
    ]
    for name, label in found.items():
        paper_model = ["", ""]
        if name in ("expert", "study"):
            test = read(f"laha-held-out-{name}")["runs"]["concat-cnn-cnn"]["test"]
            paper_model = [test["pair_macro_avgp"], test["pair_macro_auc"]]
        ours = [label["macro"][key] for key in ("avgp", "auc", "p@10")]
        yield [name, label["topics_with_positives"], *ours, *bm25[name].values(), *paper_model]


def accuracies() -> Rows:
    yield ["Pooled", "Topics", "Pairs", "Accuracy", "AUC"]
    for title, name in (("Evidence Sentences", "sentences"), ("Claim Stance", "stance")):
        [label] = read(f"debate-{name}")["pair_per_label"].values()
        yield [
            title,
            label["topics"],
            label["pairs"],
            *map(label["pooled"].get, ("accuracy", "auc")),
        ]


def ranking() -> Rows:
    yield ["Motion", "Method", "Seconds", "Of the full top claims", "Of the full top evidence"]
    methods = {"full": "Score all", "shortlist": "Shortlist", "bm25": "BM25 alone"}
    for number, motion in enumerate(read("debate-ranking")["motions"], 1):
        for key, title in methods.items():
            kept = [f"{kind[key]} of {kind['full']}" for kind in motion["of_the_full_top"].values()]
            yield [number, title, f"{motion['seconds'][key]:.0f}", *kept]


def unrelated() -> Rows:
    counts = read("debate-ranking")["findings_in_unrelated_articles"]
    yield ["Motions", "With no finding", "Findings in all"]
    yield [len(counts), counts.count(0), sum(counts)]


def _beside_paper(task: str, name: str) -> list[Any]:
    paper: Any = srsly.read_yaml(ROOT / "metrics" / "laha-paper.yml")
    test = read(f"laha-{task}")["runs"][name]["test"]
    theirs = [f" ({value:.3f})" for value in paper[task].get(name, ())] or ["", ""]
    return [f"{test[key]:.3f}{x}" for key, x in zip(("pair_avgp", "pair_auc"), theirs, strict=True)]


def architectures() -> Rows:
    yield ["Ours (paper)", "Claim AVGP", "Claim AUC", "WikiQA AVGP", "WikiQA AUC", "MAP", "MRR"]
    for name, run in read("laha-wikiqa")["runs"].items():
        answers = [run["test"]["pair_macro_avgp"], run["test"]["mrr"]]
        yield [name, *_beside_paper("claim", name), *_beside_paper("wikiqa", name), *answers]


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
    "lstm-er": "LSTM-ER",
    "ilp": "ILP",
    "transformer": "`essays`",
}
_F1S = ("c_f1_100", "c_f1_50", "r_f1_100", "r_f1_50", "f1_100", "f1_50")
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
            ours = map(scores.get, ("token_accuracy", *_F1S))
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


def calibration() -> Rows:
    yield ["Expected calibration error", "", "Units", "Relations"]
    for model, split, scores in _each_model("test", "dev"):
        yield [model, split, scores["units_ece"], scores["relations_ece"]]


def feedback() -> Rows:
    yield ["Model", "Finding", "Default", "Dev precision", "Test precision", "Test recall"]
    for model, _, scores in _each_model("feedback"):
        for code, test in scores["test"].items():
            shares = [(scores["dev"][code], "predicted"), (test, "predicted"), (test, "gold")]
            cells = (_fraction(counts["right"], counts[key]) for counts, key in shares)
            yield [model, f"`{code}`", "on" if code in DEFAULT_CODES else "off", *cells]


def _fraction(part: int, whole: int) -> str:
    return f"{part / whole:.2f} ({part} of {whole})" if whole else "none"


_ALL = [
    essays,
    calibration,
    feedback,
    labels,
    layouts,
    quantisation,
    speed,
    scaling,
    debate,
    accuracies,
    ranking,
    unrelated,
]
_ALL += [corpora, paragraph_level, essay_level, multi_task, stability, segmentation]
_ALL += [architectures, tasks, snli]
TABLES: dict[str, Callable[[], Rows]] = {table.__name__: table for table in _ALL}


def render(page: str) -> str:
    def fill(match: re.Match[str]) -> str:
        header, *rows = TABLES[match[2]]()
        cells = ([f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in rows)
        lines = (header, ["---"] * len(header), *cells)
        return match[1] + "".join(f"| {' | '.join(line)} |\n" for line in lines)

    return _BLOCK.sub(fill, page)


if __name__ == "__main__":
    PAGE.write_text(render(PAGE.read_text(encoding="utf-8")), encoding="utf-8")

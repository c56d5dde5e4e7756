"""The figures of the models that read a topic."""

from . import Rows, read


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

"""The figures of the models that read a topic."""

from . import Rows, percent, read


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


def shortlists() -> Rows:
    found = read("debate-ranking")
    yield ["% on the shortlist", "Motions", *found["dev"]["feedback"]["claim"]]
    for split in ("dev", "test"):
        for title, method in (("", "feedback"), (", by the topic's words alone", "plain")):
            for kind, shares in found[split][method].items():
                yield [f"{kind}{title}", split, *map(percent, shares.values())]


def ranking() -> Rows:
    found = read("debate-ranking")["time"]
    yield ["Shortlist", "CPU seconds", "Of the longer one's top claims", "Of its top evidence"]
    kept = (f"{short} of {long}" for short, long in found["of_its_top"].values())
    yield ["The default", f"{found['cpu_seconds']['default']:.0f}", *kept]
    yield [f"{found['against']:,}", f"{found['cpu_seconds']['against']:.0f}", "", ""]


def unrelated() -> Rows:
    yield ["Rule", "Motions", "% of gold lost", "Unrelated articles", "% of those with findings"]
    for split in ("dev", "test"):
        for rule, found in read("debate-ranking")[split]["off_topic"].items():
            lost, wrong = percent(found["lost"]), percent(found["with_findings"])
            yield [rule.replace("_", " "), split, lost, found["unrelated_articles"], wrong]


def claim_calibration() -> Rows:
    found = read("debate-ranking")["claims"]
    yield ["% that reach 0.5", "Claims", "Other sentences"]
    for name in ("before", "after"):
        yield [f"{name.capitalize()} calibration", *map(percent, found[name].values())]

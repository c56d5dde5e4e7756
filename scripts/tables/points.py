"""The figures of key points and briefs."""

from . import Rows, percent, read

_SPLITS = {"dev": "Dev, 4 topics", "more_dev": "More dev, 5 topics", "test": "Test, 3 topics"}
_TEXTS = {
    "off_topic": "ArgQ's arguments under another topic",
    "sideless": "Model-written sentences that take no side",
    "unmarked_sentences": "CE-2015's other sentences",
    "arguments": "ArgQ's arguments (should not be)",
    "claim_sentences": "CE-2015's claims (should not be)",
    "evidence_sentences": "CE-2015's evidence (should not be)",
    "negated_findings": "Model-written negated findings (should not be)",
}


def matching() -> Rows:
    yield [
        "ArgKP-2021",
        "Strict mAP",
        "Relaxed mAP",
        "Pairwise F1",
        "With sides by `points`",
        "By `debate`",
        "One group a side",
    ]
    for split, title in _SPLITS.items():
        found = read("points-matching")[split]
        yield [
            title,
            *found["given"].values(),
            found["no_topic"]["pairwise_f1"],
            found["own_stance"]["pairwise_f1"],
            found.get("debate_stance", {}).get("pairwise_f1", ""),
            found["one_group_a_side"]["pairwise_f1"],
        ]


def first_evidence() -> Rows:
    yield ["Motions", "Evidence", "Claims", "`brief`", "Without places", "BM25", "Untrained"]
    for split, rules in read("points-evidence").items():
        for title, found in zip(("All", "In other words"), rules.values(), strict=True):
            yield [split, title, *found.values()]


def neutral() -> Rows:
    yield ["% called neutral", "Texts", "`debate`", "`points`"]
    for kind, found in read("points-scores")["neutral"].items():
        shares = (percent(model["share"]) for model in found.values())
        yield [_TEXTS[kind], found["debate"]["texts"], *shares]


def qualities() -> Rows:
    scores = read("points-scores")
    yield ["", "Texts", "`debate`", "`points`"]
    texts, pearson = scores["quality"].values()
    yield ["Quality: Pearson's r with WA on ArgQ's test topics", texts, pearson, pearson]
    titles = "CE-2015's evidence", "model-written negated findings"
    for title, found in zip(titles, scores["stance"].values(), strict=True):
        shares = (model["share"] for model in found.values())
        yield [f"Stance: accuracy on {title}", found["debate"]["texts"], *shares]


def points_time() -> Rows:
    yield ["Comments", "With a topic", "CPU seconds", "Peak MB"]
    for run in read("points-scaling")["runs"]:
        topic = "yes" if run["topic"] else "no"
        yield [f"{run['comments']:,}", topic, f"{run['cpu_seconds']:.0f}", run["peak_megabytes"]]

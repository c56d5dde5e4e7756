"""What a corpus holds, and how far two agree."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from .._graph.graph import ArgumentGraph
from .scores import share, table
from .terminal import printable

_GROUPS = {
    "units": "Units",
    "stances": "Stances",
    "relations": "Relations",
    "pairs": "Pairs",
    "positives": "Positive pairs",
}
_DECODERS = {"tagger": "tags alone", "tree": "tree or ilp", "graph": "graph"}
#: Longer links share a column.
_MAX_DISTANCE = 5


def render_counts(graphs: Sequence[ArgumentGraph]) -> str:
    units, relations = sum(map(len, graphs)), sum(len(graph.relations) for graph in graphs)
    passages = [passage for graph in graphs for passage in graph.passages]
    counts = [f"{len(graphs)} document(s)"]
    if units or not passages:
        counts.append(f"{units} units, {relations} relations")
    if passages:
        known = Counter(label for passage in passages for label in passage.scores)
        positive = Counter(k for p in passages for k, score in p.scores.items() if score >= 0.5)
        counts.append(f"{len({graph.topic for graph in graphs})} topic(s), {len(passages)} pairs")
        counts += [f"{label} {positive[label]} of {known[label]}" for label in sorted(known)]
    return ", ".join(counts)


def render_check(report: Mapping[str, Any]) -> str:
    splits = report["splits"]
    sections = [table(list(_count_rows(splits)), max(map(len, ["documents", *splits])) + 2)]
    if report["distances"]:
        sections.append(_distances(report["distances"]))
        rows = [[f"  {_DECODERS[k]}", f"{v:.1%}"] for k, v in report["representable"].items()]
        sections.append(f"Links that each decoder can represent\n{table(rows, 8)}")
    copies = {
        "; ".join(f"{name}: {', '.join(ids)}" for name, ids in found.items()): len(found) > 1
        for found in report["repeated_texts"]
    }
    sections += [
        _listed("Texts shared between splits", [line for line, across in copies.items() if across]),
        _listed(
            "Texts repeated in a split", [line for line, across in copies.items() if not across]
        ),
        _listed("Repaired or left out", report["notices"]),
        _listed("Errors: these documents cannot be used", report["errors"]),
    ]
    return "\n".join(filter(None, sections))


def _count_rows(splits: Mapping[str, Any]) -> Iterator[list[str]]:
    yield ["", *map(printable, splits), "share"]
    titles = {"documents": "Documents", "without_units": "  without units", "words": "Words"}
    for key, title in titles.items():
        yield [title, *(str(split[key]) for split in splits.values())]
    for key, title in _GROUPS.items():
        groups = [Counter(split[key]) for split in splits.values()]
        if joined := sum(groups, Counter()):
            yield [title, *(str(group.total()) for group in groups)]
        for label, count in joined.most_common():
            counts = (str(group[label]) for group in groups)
            yield [f"  {printable(label)}", *counts, f"{count / joined.total():.1%}"]


def _distances(counts: Mapping[str, int]) -> str:
    near: Counter[int] = Counter()
    for distance, count in counts.items():
        near[max(min(int(distance), _MAX_DISTANCE), -_MAX_DISTANCE)] += count
    marks = {-_MAX_DISTANCE: "<=", _MAX_DISTANCE: ">="}
    heads = [f"{marks.get(distance, '')}{distance:+}" for distance in near]
    return table([["Units to the target", *heads], ["Links", *map(str, near.values())]], 6)


def _listed(title: str, lines: Iterable[str]) -> str:
    body = "".join(f"  {printable(line)}\n" for line in lines)
    return body and f"{title}\n{body}"


def render_agreement(report: Mapping[str, Any]) -> str:
    spans, relations = report["spans"], report["relations"]
    rows: list[list[Any]] = [
        ["Spans, exact (F1; kappa by word)", spans["f1_100"], spans["kappa"]],
        ["Spans, over half shared (F1)", spans["f1_50"], None],
        *(
            [f"{k.title()} of those", report[k]["agreement"], report[k]["kappa"]]
            for k in ("labels", "stances")
        ),
        ["Relations (F1; kappa by pair)", relations["f1"], relations["kappa"]],
    ]
    heading = [f"{report['documents']} document(s)", "agreement", "kappa"]
    sections = [table([heading, *([title, *map(share, values)] for title, *values in rows)], 11)]
    sections += [_listed(f"Only in {k.upper()}", ids) for k, ids in report["unpaired"].items()]
    sections += [
        _listed(
            printable(f"{item['document']}, {item['start']}-{item['end']}: {item['kind']}"),
            (f"{side.upper()}: {item[side] or 'none'}" for side in "ab"),
        )
        for item in report["disagreements"]
    ]
    return "\n".join(filter(None, sections))

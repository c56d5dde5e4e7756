"""Fill the tables of docs/results.md from the files in metrics/."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import srsly

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs" / "results.md"
_BLOCK = re.compile(r"(<!-- table: (\w+) -->\n)(?:\|.*\n)*")
Rows = Iterator[list[Any]]


def read(name: str) -> Any:
    return srsly.read_json(ROOT / "metrics" / f"{name}.json")


def percent(value: float) -> str:
    return f"{100 * value:.1f}"


def essays() -> Rows:
    yield ["Essays", "C-F1 100%", "C-F1 50%", "R-F1 100%", "R-F1 50%", "Global F1 100%"]
    for split in ("test", "dev"):
        scores = read(f"essays-{split}")
        keys = ("c_f1_100", "c_f1_50", "r_f1_100", "r_f1_50", "f1_100")
        yield [f"{scores['documents']} {split}", *(percent(scores[key]) for key in keys)]


def labels() -> Rows:
    scores = read("essays-test")
    each = {**scores["c_per_label_100"], **scores["r_per_label_100"]}
    yield ["On test", *each]
    yield ["F1 100%", *(percent(label["f1"]) for label in each.values())]
    yield ["Gold", *(label["tp"] + label["fn"] for label in each.values())]


def layouts() -> Rows:
    scores = read("essays-layouts")
    yield ["On test", "As published", "CRLF and BOM", "Wrapped at 72", "No title", "One block"]
    order = ("original", "crlf_bom", "wrapped_72", "no_title", "one_block")
    for title, key in (("C-F1 100%", "c_f1_100"), ("R-F1 100%", "r_f1_100")):
        yield [title, *(percent(scores[name][key]) for name in order)]


def speed() -> Rows:
    results = read("essays-speed")
    corpus = results["corpus"]
    yield ["Text", "Words", "Seconds", "Times the bare encoder", "Peak MB"]
    figures = [f"{corpus['seconds']['pipeline']:.1f}", f"{corpus['ratio']:.2f}"]
    yield ["The test essays", f"{corpus['words']:,}", *figures, corpus["peak_megabytes"]]
    for text in results["long_texts"]:
        figures = [f"{text['words']:,}", f"{text['seconds']:.1f}", ""]
        yield ["One long text", *figures, text["peak_megabytes"]]


TABLES: dict[str, Callable[[], Rows]] = {
    table.__name__: table for table in (essays, labels, layouts, speed)
}


def render(page: str) -> str:
    def fill(match: re.Match[str]) -> str:
        header, *rows = TABLES[match[2]]()
        cells = ([f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in rows)
        lines = (header, ["---"] * len(header), *cells)
        return match[1] + "".join(f"| {' | '.join(line)} |\n" for line in lines)

    return _BLOCK.sub(fill, page)


if __name__ == "__main__":
    PAGE.write_text(render(PAGE.read_text(encoding="utf-8")), encoding="utf-8")

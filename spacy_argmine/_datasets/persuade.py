"""PERSUADE 1.0 (Crossley et al. 2022), as the Feedback Prize 2021 gave it out: school essays."""

import csv
import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from .._errors import ArgmineError, attempt
from .._formats.documents import Outcomes, trimmed
from .._graph.graph import ArgumentGraph
from .._graph.units import Unit
from .._io.files import Entry
from .._io.text import BOM, decode
from .downloads import Download

URL = "https://www.kaggle.com/competitions/feedback-prize-2021/data"
_COLUMNS = ("id", "discourse_start", "discourse_end", "discourse_type")


def read_persuade(source: Path) -> Outcomes:
    """Only the offsets are read: `discourse_text` and `predictionstring` repeat them, inexactly."""
    download = Download(source, URL)
    table = download.require("train.csv")
    rows = csv.DictReader(io.StringIO(decode(table.read(), table.name).lstrip(BOM), newline=""))
    if absent := [column for column in _COLUMNS if column not in (rows.fieldnames or ())]:
        raise download.error(f"its train.csv has no column {absent[0]}")
    spans = defaultdict(list)
    for row in rows:
        spans[row["id"]].append(row)
    texts = {entry.path.name: entry for entry in download.entries}
    for name, own in spans.items():
        yield attempt(_read, name, texts.get(f"{name}.txt"), own, table.name)


def _read(
    name: str, entry: Entry | None, rows: Sequence[Mapping[str, str]], where: str
) -> ArgumentGraph:
    if entry is None:
        raise ArgmineError(f"{where}: the essay {name} has no file {name}.txt")
    text = decode(entry.read(), entry.name).lstrip(BOM).replace("\r\n", "\n")
    units = []
    for row in rows:
        try:
            start, end = (int(float(row[column])) for column in _COLUMNS[1:3])
        except (TypeError, ValueError, OverflowError):
            raise ArgmineError(f"{where}: an offset in the essay {name} is no number") from None
        if (extent := trimmed(text, start, end)) is None:
            raise ArgmineError(f"{where}: the span {start}-{end} of {name} is blank or outside it")
        units.append(Unit(*extent, row["discourse_type"]))
    return ArgumentGraph(text, units, id=name)


@cache
def _held_out() -> dict[str, str]:
    lines = Path(__file__).with_name("persuade-splits.txt").read_text("ascii").splitlines()
    return {name: split for split, *names in map(str.split, lines[1:]) for name in names}


def split_of(graph: ArgumentGraph) -> str:
    return _held_out().get(str(graph.id), "train")

"""The manual's tables. Each is a function that gives its header and then its rows."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import srsly

ROOT = Path(__file__).parents[2]
Rows = Iterator[list[Any]]
F1S = ("c_f1_100", "c_f1_50", "r_f1_100", "r_f1_50", "f1_100", "f1_50")


def read(name: str) -> Any:
    return srsly.read_json(ROOT / "metrics" / f"{name}.json")


def percent(value: float) -> str:
    return f"{100 * value:.1f}"

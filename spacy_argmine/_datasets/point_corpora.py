"""Published corpora of statements: their points, their stance and their quality."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph
from .._graph.pairs import Pair
from .._graph.statements import Statement, statement_graph
from .._io.files import Entry
from .._io.tables import read_table
from .._io.text import BOM, decode
from .downloads import Download
from .pair_corpora import ARGKP, IBM, check_choice
from .splits import ALL, SPLITS

_PERSPECTRUM = "https://github.com/CogComp/perspectrum"
_POLIS = "https://github.com/compdemocracy/openData"
_ABOUT_A_COMMENT: tuple[str, ...] = ("author", "agrees", "disagrees", "moderated")
_SIDES = {"1": 1.0, "-1": 0.0}
_PERSPECTIVES = {"SUPPORT": 1.0, "UNDERMINE": 0.0}


def read_argkp_points(source: Path) -> Iterator[ArgumentGraph]:
    """The key points of each split, then its arguments with those that they match."""
    download = Download(source, ARGKP)
    for split in SPLITS:
        labels: dict[tuple[str, str], list[str]] = defaultdict(list)
        columns = [["arg_id"], ["key_point_id"], ["label"]]
        for where, row in read_table(download.require(f"labels_{split}.csv"), columns):
            check_choice(where, row["label"], ("1", "0"))
            labels[row["arg_id"], row["label"]].append(row["key_point_id"])
        for file, names in (("key_points", "key_point"), ("arguments", "argument")):
            columns = [["id", "arg_id", "key_point_id"], ["text", names], ["topic"], ["stance"]]
            for where, row in read_table(download.require(f"{file}_{split}.csv"), columns):
                check_choice(where, row["stance"], tuple(_SIDES))
                name = row["id"]
                pair = Pair(row["topic"], row["text"], {"pro": _SIDES[row["stance"]]})
                statement = Statement(pair, tuple(labels[name, "1"]), tuple(labels[name, "0"]))
                if file == "key_points":
                    statement = Statement(pair, (name,), is_key_point=True)
                yield statement_graph(statement, f"{split}/{name}")


def read_argq(source: Path) -> Iterator[ArgumentGraph]:
    """`quality` is the weighted average of the judges, WA."""
    entry = Download(source, f"{IBM}arg_quality_rank_30k.zip").require("arg_quality_rank*.csv")
    columns = [["argument"], ["topic"], ["set"], ["wa"], ["stance_wa"]]
    for number, (where, row) in enumerate(read_table(entry, columns), 1):
        check_choice(where, row["set"], SPLITS)
        check_choice(where, row["stance_wa"], (*_SIDES, "0"))
        scores = {"quality": _share(where, row["wa"])}
        if row["stance_wa"] in _SIDES:
            scores["pro"] = _SIDES[row["stance_wa"]]
        pair = Pair(row["topic"], row["argument"], scores)
        yield statement_graph(Statement(pair), f"{row['set']}/{number}")


def _share(where: str, cell: str) -> float:
    try:
        value = float(cell)
    except ValueError:
        value = math.nan
    if not 0 <= value <= 1:
        raise ArgmineError(f"{where}: found {cell[:40]!r} where a number from 0 to 1 belongs")
    return value


def read_perspectrum(source: Path) -> Iterator[ArgumentGraph]:
    """A claim is a topic, and each group of equivalent perspectives is a point."""
    download = Download(source, _PERSPECTRUM)
    files = ("perspectrum_with_answers", "perspective_pool", "dataset_split")
    claims, pool, splits = (_json(download.require(f"{name}*.json")) for name in files)
    try:
        texts = {perspective["pId"]: perspective["text"] for perspective in pool}
        for claim in claims:
            for number, group in enumerate(claim["perspectives"]):
                point = f"{claim['cId']}-{number}"
                pro = _PERSPECTIVES.get(group["stance_label_3"].upper())
                for pid in group["pids"]:
                    pair = Pair(claim["text"], texts[pid], {} if pro is None else {"pro": pro})
                    name = f"{splits[str(claim['cId'])]}/{point}-{pid}"
                    yield statement_graph(Statement(pair, (point,)), name)
    except (KeyError, TypeError, AttributeError) as error:
        raise download.error(f"its files do not fit together ({error!r})") from None


def _json(entry: Entry) -> Any:
    try:
        return json.loads(decode(entry.read(), entry.name).lstrip(BOM))
    except json.JSONDecodeError as error:
        raise ArgmineError(f"{entry.name}: not JSON ({error.msg})") from None


def read_polis(source: Path) -> Iterator[ArgumentGraph]:
    """The comments of each conversation, unlabelled, with their authors and their votes.

    A conversation is a folder that holds a comments.csv, or else any table is taken for one.
    """
    download = Download(source, _POLIS)
    tables = [entry for entry in download.entries if entry.path.suffix.lower() == ".csv"]
    exports = [entry for entry in tables if entry.path.name == "comments.csv"]
    if not tables:
        raise download.error("holds no file comments.csv")
    for entry in exports or tables:
        conversation = (exports and entry.path.parent.name) or entry.path.stem
        columns = [["comment-id"], ["comment-body"], ["author", "author-id"]]
        for _, row in read_table(entry, columns):
            about = {key: row[key] for key in _ABOUT_A_COMMENT if key in row}
            yield ArgumentGraph(
                row["comment-body"],
                id=f"{ALL}/{conversation}-{row['comment-id']}",
                metadata={"conversation": conversation, **about},
            )

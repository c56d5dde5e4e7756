"""Parquet: the records of JSONL, a row each."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from .._errors import ArgmineError, attempt, located
from .._graph.graph import ArgumentGraph
from .._io.parquet import (
    import_pyarrow,
    read_rows,
    write_rows,
)


def read_parquet(path: Path) -> Iterator[ArgumentGraph | ArgmineError]:
    for where, row in read_rows(path):
        yield row if isinstance(row, ArgmineError) else attempt(_parse_graph, where, row)


def _parse_graph(where: str, row: dict[str, Any]) -> ArgumentGraph:
    with located(where):
        try:
            row["metadata"] = json.loads(row.get("metadata") or "{}")
            for item in (*(row.get("units") or ()), *(row.get("relations") or ())):
                item["attributes"] = json.loads(item.get("attributes") or "{}")
        except (TypeError, ValueError, AttributeError):
            raise ArgmineError("its units and relations are not as this format has them") from None
        graph = ArgumentGraph.from_dict(row)
    graph._where = where
    return graph


def write_parquet(graphs: Iterable[ArgumentGraph], file: BinaryIO, lang: str) -> None:
    pa = import_pyarrow()
    text, number, score = pa.string(), pa.int64(), pa.float64()
    extent, labelled = {"start": number, "end": number}, {"label": text, "score": score}
    unit = {"id": number, **extent, "text": text, **labelled, "stance": text}
    unit |= {"fragments": pa.list_(pa.list_(number)), "attributes": text}
    lists = {
        "units": unit,
        "relations": {"source": number, "target": number, **labelled, "attributes": text},
        "passages": {**extent, "scores": pa.map_(text, score)},
    }
    columns = {"version": number, "id": text, "text": text, "topic": text}
    columns |= {"argues": score, "checks": pa.map_(text, text), "metadata": text}
    schema = pa.schema(columns | {name: pa.list_(pa.struct(own)) for name, own in lists.items()})
    write_rows(map(_graph_row, graphs), file, schema)


def _graph_row(graph: ArgumentGraph) -> dict[str, Any]:
    row = graph.to_dict()
    if "metadata" in row:
        row["metadata"] = json.dumps(row["metadata"])
    for item in (*row["units"], *row["relations"]):
        if "attributes" in item:
            item["attributes"] = json.dumps(item["attributes"])
    return row

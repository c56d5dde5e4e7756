"""Records as the rows of a Parquet file."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from .._errors import ArgmineError, attempt
from .output import atomic_output

SUFFIX = ".parquet"
_GROUP_ROWS = 1024


def import_pyarrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise ArgmineError("Parquet needs an extra: pip install 'spacy-argmine[parquet]'") from None
    return pyarrow


def read_rows(path: Path) -> Iterator[tuple[str, Any]]:
    """Each row with its place for messages, or the error of one that cannot be decoded."""
    with _reading(str(path)), path.open("rb") as file:
        names = column_names(file, str(path), with_bytes=True)
        if "text" not in names:
            raise ArgmineError(f"{path}: has no column 'text'")
        yield from stream_rows(file, str(path), names)


def column_names(file: BinaryIO, name: str, *, with_bytes: bool) -> list[str]:
    with _reading(name):
        schema = import_pyarrow().parquet.ParquetFile(file).schema_arrow
    return [field.name for field in schema if with_bytes or "binary" not in str(field.type)]


def stream_rows(file: BinaryIO, name: str, columns: list[str]) -> Iterator[tuple[str, Any]]:
    number = 0
    with _reading(name):
        table = import_pyarrow().parquet.ParquetFile(file)
        for batch in table.iter_batches(_GROUP_ROWS, columns=columns):
            for row in range(len(batch)):
                where = f"{name}: row {(number := number + 1)}"
                yield where, attempt(_decode, batch.slice(row, 1), where)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    pa = import_pyarrow()
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        cause = getattr(error, "strerror", None) or "not a Parquet file, or a damaged one"
        raise ArgmineError(f"{name}: {cause}") from None


def _decode(row: Any, where: str) -> Any:
    try:
        return row.to_pylist(maps_as_pydicts="strict")[0]
    except (ValueError, KeyError, OverflowError) as error:
        raise ArgmineError(f"{where}: cannot be decoded ({error})") from None


def write_records(records: Iterable[Mapping[str, Any]], path: Path) -> None:
    """Any record may bring a new field, so all are seen before the first is written."""
    pa = import_pyarrow()
    schema = pa.schema([])
    with atomic_output(path) as file, tempfile.TemporaryFile("w+", encoding="ascii") as spool:
        try:
            for group in _groups(records):
                found = pa.schema(list(pa.array(group).type))
                schema = pa.unify_schemas([schema, found], promote_options="permissive")
                spool.writelines(json.dumps(record) + "\n" for record in group)
            spool.seek(0)
            write_rows(map(json.loads, spool), file, schema)
        except (pa.ArrowException, OverflowError, UnicodeError) as error:
            raise ArgmineError(f"{path}: the fields fit no table ({error}); use .jsonl") from None


def write_rows(rows: Iterable[Any], file: BinaryIO, schema: Any) -> None:
    pa = import_pyarrow()
    with pa.parquet.ParquetWriter(file, schema) as writer:
        for group in _groups(rows):
            writer.write_table(pa.Table.from_pylist(group, schema))


def _groups(rows: Iterable[Any]) -> Iterator[list[Any]]:
    rows = iter(rows)
    while group := list(islice(rows, _GROUP_ROWS)):
        yield group

"""The documents of uploaded files."""

import io
import tempfile
import zipfile
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import BaseModel, Field, ValidationError
from starlette.datastructures import Headers, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from .._corpus import read_corpus
from .._errors import ArgmineError, attempt
from .._formats.pairs import stream_pairs_of
from .._graph.graph import ArgumentGraph
from .._io import sources
from .._io.json_lines import parse_line, stream_lines
from .._io.texts import ReadOptions, texts_in
from .refusals import Refusal, invalid
from .service import Service

FORM = "multipart/form-data"
#: An item of a request's `documents`.
Record = dict[str, Any]
Records = Iterator[Record | ArgmineError]
Reader = Callable[[str, bytes, ReadOptions], Records]


class _Options(BaseModel):
    text_column: str | None = Field(None, description="Of a table. By default it is found.")
    id_column: str | None = Field(None, description="Of a table. By default it is found.")
    lines: bool = Field(False, description="Take each line for a document.")
    encoding: str | None = Field(None, description="Of plain text. By default it is found.")


@dataclass(frozen=True)
class Upload:
    files: list[tuple[str, bytes]]
    options: ReadOptions
    #: The other fields of the form, each with its values.
    fields: dict[str, list[str]]


def form_schema(request: type[BaseModel] | None = None) -> dict[str, Any]:
    """For OpenAPI: a request as a form, with files in place of its documents."""
    files = {"type": "array", "items": {"type": "string", "format": "binary"}}
    fields = {} if request is None else request.model_json_schema()["properties"]
    for name in ("documents", "earlier", "wording"):
        fields.pop(name, None)
    properties = {"files": files, **fields, **_Options.model_json_schema()["properties"]}
    schema = {"type": "object", "required": ["files"], "properties": properties}
    return {"requestBody": {"required": True, "content": {FORM: {"schema": schema}}}}


async def parse_upload(headers: Headers, body: bytes) -> Upload:
    async def stream() -> AsyncGenerator[bytes, None]:
        yield body

    if not headers.get("content-type", "").lower().startswith(FORM):
        raise Refusal(415, f"must be {FORM}", "Content-Type")
    parser = MultiPartParser(headers, stream(), max_files=float("inf"))
    parser.spool_max_size = len(body)  # so that no file goes to disk
    try:
        form = await parser.parse()
    except (MultiPartException, ValueError) as error:
        raise Refusal(400, f"not a form ({error})", "body") from None
    files: list[tuple[str, bytes]] = []
    fields: dict[str, list[str]] = {}
    for key, value in form.multi_items():
        if isinstance(value, UploadFile):
            files.append((value.filename or key, await value.read()))
        else:
            fields.setdefault(key, []).append(value)
    await form.close()
    if not files:
        raise Refusal(422, "the form holds no file", "files")
    given = {key: fields.pop(key)[-1] or None for key in _Options.model_fields if key in fields}
    try:
        options = ReadOptions(**_Options.model_validate(given).model_dump())
    except ValidationError as error:
        raise invalid([{**e, "loc": ("body", *e["loc"])} for e in error.errors()]) from None
    return Upload(files, options, fields)


def read_upload(upload: Upload, read: Reader, service: Service, errors: list[str]) -> list[Record]:
    """As in the command, what cannot be read is added to `errors`, and the rest goes on."""
    service.check_count(upload.files, "files")
    stems = Counter(PurePosixPath(name).stem for name, _ in upload.files)
    found: list[Record] = []
    characters, limits = 0, service.limits
    for name, data in upload.files:
        stem = PurePosixPath(name).stem
        for item in _caught(read(name, data, upload.options)):
            if isinstance(item, ArgmineError):
                errors.append(str(item))
                if len(errors) > limits.max_documents:
                    raise Refusal(422, f"{errors[0]}; and too many more faults", "files")
                continue
            found.append(
                item | {"id": name} if stems[stem] > 1 and item.get("id") == stem else item
            )
            service.check_count(found, "files")
            if (characters := characters + len(item["text"])) > limits.max_bytes:
                raise Refusal(413, f"hold more than {limits.max_megabytes} MB of text", "files")
    if not found:
        raise Refusal(422, errors[0] if errors else "hold no text", "files")
    return found


def _caught(records: Records) -> Records:
    try:
        yield from records
    except ArgmineError as error:
        yield error


def texts(name: str, data: bytes, options: ReadOptions) -> Records:
    for item in texts_in(name, data, options):
        if isinstance(item, ArgmineError):
            yield item
        else:
            yield {"id": item.id, "text": item.text, "metadata": dict(item.metadata)}


def pairs(name: str, data: bytes, options: ReadOptions) -> Records:
    """Whole rows, each with a "topic" and a "text"."""
    for item in stream_pairs_of(sources.upload(name, data), options):
        yield item if isinstance(item, ArgmineError) else item[1]


def texts_or_graphs(name: str, data: bytes, options: ReadOptions) -> Records:
    """A file that /v1/export wrote keeps its annotations."""
    suffix = PurePosixPath(name).suffix.lower()
    graphs: Iterable[ArgumentGraph | ArgmineError] = ()
    if suffix == ".zip" and _holds_brat(data):
        graphs = _brat_graphs(name, data)
    elif suffix == ".jsonl" and _holds_graphs(name, data):
        lines = stream_lines(io.BytesIO(data), name)
        graphs = (attempt(parse_line, *line, ArgumentGraph.from_dict) for line in lines)
    else:
        yield from texts(name, data, options)
    yield from (item if isinstance(item, ArgmineError) else item.to_dict() for item in graphs)


def _holds_graphs(name: str, data: bytes) -> bool:
    first = next(stream_lines(io.BytesIO(data), name), None)
    record = first and attempt(parse_line, *first, lambda value: value)
    return isinstance(record, dict) and "units" in record


def _holds_brat(data: bytes) -> bool:
    try:
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False
    return any(name.lower().endswith(".ann") for name in names)


def _brat_graphs(name: str, data: bytes) -> list[ArgumentGraph | ArgmineError]:
    """The reader of corpora takes a path, so the archive is on disk for as long as it is read."""
    skipped: list[ArgmineError] = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload.zip")
        path.write_bytes(data)
        try:
            graphs = read_corpus(path, "brat", skipped)
        except ArgmineError as error:
            graphs, skipped = [], [error]
    return [*graphs, *(ArgmineError(str(error).replace(str(path), name)) for error in skipped)]

"""Routes that run no model: they read files, and review and export graphs, corrected or not."""

import io
import zipfile

from fastapi import Request, Response
from starlette.concurrency import run_in_threadpool

from .._formats.jsonl import format_line
from .._formats.table import FORMATS
from .._graph.feedback import DEFAULT_CODES, is_essay
from .._graph.graph import ArgumentGraph
from .._io.texts import MAX_CHARACTERS
from .._tasks.feedback import feedback_record
from .._views.table import view
from . import schemas
from .refusals import Refusal, blaming
from .routing import Call, TheCall, api_router
from .uploads import form_schema, parse_upload, read_upload, texts_or_graphs

router = api_router()

#: Each format's suffix and media type.
_DOWNLOADS = {
    "jsonl": ("jsonl", "application/jsonl"),
    "brat": ("zip", "application/zip"),
    "html": ("html", "text/html"),
    "svg": ("svg", "image/svg+xml"),
}


@router.post("/v1/read", response_model=schemas.ReadAnswer, openapi_extra=form_schema())
async def read(request: Request, call: TheCall) -> Response:
    """The texts of files. JSONL with units, and BRAT in a zip archive, keep their annotations."""
    upload = await parse_upload(request.headers, await request.body())
    if upload.fields:
        raise Refusal(422, "no such field", min(upload.fields))

    def answer() -> Response:
        documents = read_upload(upload, texts_or_graphs, call.service, call.errors)
        return call.answer(documents=documents)

    return await run_in_threadpool(answer)


def _graphs(body: schemas.GraphsRequest, call: Call) -> list[ArgumentGraph]:
    call.service.check_count(body.documents)
    graphs = []
    for number, record in enumerate(body.documents):
        field = f"documents[{number}]"
        with blaming(field):
            graph = ArgumentGraph.from_dict(record)
        if len(graph.text) > MAX_CHARACTERS:
            raise Refusal(413, f"longer than {MAX_CHARACTERS:,} characters", f"{field}.text")
        graphs.append(graph)
    return graphs


@router.post("/v1/review", response_model=schemas.ReviewAnswer)
def review(body: schemas.GraphsRequest, call: TheCall) -> Response:
    """The outline of each graph and the feedback on it, with its units as they are given."""
    reviews = [
        {
            "id": graph.id,
            "outline": [{"unit": each.unit.id, "weight": each.weight} for each in graph.outline()],
            "feedback": feedback_record(graph) if is_essay(graph) else None,
        }
        for graph in _graphs(body, call)
    ]
    return call.answer(documents=reviews, checked=sorted(DEFAULT_CODES))


@router.post(
    "/v1/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for _, media_type in _DOWNLOADS.values()}}},
)
def export(body: schemas.ExportRequest, call: TheCall) -> Response:
    """Graphs as one file: JSONL or zipped BRAT to train on, the report in HTML, or maps in SVG."""
    graphs = _graphs(body, call)
    with blaming("documents"):
        if body.format == "brat":
            content: str | bytes = _zipped_brat(graphs)
        else:
            chunks = (
                map(format_line, graphs) if body.format == "jsonl" else view(body.format)(graphs)
            )
            content = "".join(chunks)
    suffix, media_type = _DOWNLOADS[body.format]
    headers = {"Content-Disposition": f'attachment; filename="arguments.{suffix}"'}
    return Response(content, headers=headers, media_type=media_type)


def _zipped_brat(graphs: list[ArgumentGraph]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in FORMATS["brat"].write_function()(graphs, "en"):
            archive.writestr(name, data)
    return buffer.getvalue()

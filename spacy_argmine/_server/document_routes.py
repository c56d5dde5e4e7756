"""Routes that run no model: they read files, and review and export graphs, corrected or not."""

import io
import zipfile
from collections.abc import Callable, Collection, Mapping
from itertools import starmap
from typing import Any

from fastapi import Request, Response
from starlette.concurrency import run_in_threadpool

from .._feedback.feedback import is_essay
from .._feedback.reviewer import Reviewer
from .._feedback.wording import worded
from .._formats.jsonl import format_line
from .._formats.table import FORMATS
from .._graph.graph import ArgumentGraph
from .._io.texts import MAX_CHARACTERS
from .._tasks.feedback import ClassFeedback, feedback_record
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
    "overview": ("html", "text/html"),
    "handout": ("html", "text/html"),
    "csv": ("csv", "text/csv"),
}
_FOR_A_CLASS: dict[str, Callable[[ClassFeedback], str | bytes]] = {
    "overview": ClassFeedback.overview,
    "handout": ClassFeedback.handouts,
    "csv": ClassFeedback.to_csv,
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


def reviewer_for(body: schemas.FeedbackSettings, enable: Collection[str] = ()) -> Reviewer:
    with blaming("wording"):
        wording = worded(body.wording)
    with blaming("prompt"):
        return Reviewer(None, enable, (body.prompt or "").strip() or None, wording)


def _graph(record: Mapping[str, Any], field: str) -> ArgumentGraph:
    with blaming(field):
        graph = ArgumentGraph.from_dict(record)
    if len(graph.text) > MAX_CHARACTERS:
        raise Refusal(413, f"longer than {MAX_CHARACTERS:,} characters", f"{field}.text")
    return graph


def _drafts(
    body: schemas.GraphsRequest, call: Call
) -> list[tuple[ArgumentGraph, ArgumentGraph | None]]:
    """Each graph, with that of its earlier draft."""
    call.service.check_count(body.documents)
    earlier = body.earlier or [None for _ in body.documents]
    if len(earlier) != len(body.documents):
        raise Refusal(422, "must have an entry for each document", "earlier")
    return [
        (_graph(record, f"documents[{n}]"), _graph(draft, f"earlier[{n}]") if draft else None)
        for n, (record, draft) in enumerate(zip(body.documents, earlier, strict=True))
    ]


@router.post("/v1/review", response_model=schemas.ReviewAnswer)
def review(body: schemas.GraphsRequest, call: TheCall) -> Response:
    """The outline of each graph and the feedback on it, with its units as they are given."""
    reviewer, reviews = reviewer_for(body), []
    for graph, draft in _drafts(body, call):
        outline = [{"unit": each.unit.id, "weight": each.weight} for each in graph.outline()]
        draft = draft if draft is not None and is_essay(draft) else None
        record = feedback_record(reviewer.review(graph, draft)) if is_essay(graph) else None
        reviews.append({"id": graph.id, "outline": outline, "feedback": record})
    return call.answer(documents=reviews, wording=reviewer.wording)


@router.post(
    "/v1/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for _, media_type in _DOWNLOADS.values()}}},
)
def export(body: schemas.ExportRequest, call: TheCall) -> Response:
    """Graphs as one file: JSONL or zipped BRAT to train on, the report in HTML, maps in SVG, or a
    class's feedback as an overview, as handouts or as CSV."""
    reviewer, drafts = reviewer_for(body), _drafts(body, call)
    graphs = [graph for graph, _ in drafts]
    with blaming("documents"):
        if body.format in _FOR_A_CLASS:
            found = ClassFeedback(starmap(reviewer.review, drafts), reviewer.wording)
            content: str | bytes = _FOR_A_CLASS[body.format](found)
        elif body.format == "brat":
            content = _zipped_brat(graphs)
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

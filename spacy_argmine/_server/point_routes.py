"""The routes of `points` and `brief`, which read all of a request's texts together."""

from collections.abc import Callable, Sequence
from typing import Any

from fastapi import Response
from spacy.language import Language
from starlette.concurrency import run_in_threadpool

from .._io.texts import Text
from .._tasks import briefing
from .._tasks import points as grouping
from .._tasks.ranking import check_settings
from .lanes import Order
from .models import ServedModel
from .point_schemas import BriefAnswer, BriefRequest, PointsAnswer, PointsRequest
from .refusals import blaming
from .routing import Call, TheCall, api_router
from .schemas import Document
from .task_routes import _check, _texts, _Together
from .uploads import form_schema

router = api_router()


async def _answer(
    call: Call,
    model: ServedModel,
    documents: Sequence[Document],
    work: Callable[[Language, list[Text]], Any],
) -> Response:
    """Such an order shares its batch with no other, so all of its notices are this client's."""
    texts = [text for _, text in await run_in_threadpool(_texts, call, documents)]
    order = Order(_Together(work), texts, "documents")
    [found] = await model.results([order])
    call.notices += order.notices
    return await run_in_threadpool(lambda: call.answer(points=[each.to_dict() for each in found]))


@router.post("/v1/points", response_model=PointsAnswer, openapi_extra=form_schema(PointsRequest))
async def points(body: PointsRequest, call: TheCall) -> Response:
    """Group comments by the points that they make, and count them."""
    model = call.service.models.choose(body.model, "points")
    topic = (body.topic or "").strip() or None
    _check(topic or "", "topic")
    with blaming("topic"):
        grouping.check_settings(topic, body.threshold)
    call.service.check_count(body.key_points, "key_points")
    for number, text in enumerate(body.key_points):
        _check(text, f"key_points[{number}]")

    def work(nlp: Language, texts: list[Text]) -> Any:
        return grouping.points(
            texts,
            topic=topic,
            key_points=[Text(str(n), text) for n, text in enumerate(body.key_points)] or None,
            threshold=body.threshold,
            author_column=body.author_column,
            model=nlp,
            stance_model=nlp,
        )

    return await _answer(call, model, body.documents, work)


@router.post("/v1/brief", response_model=BriefAnswer, openapi_extra=form_schema(BriefRequest))
async def brief(body: BriefRequest, call: TheCall) -> Response:
    """List the distinct points for and against a topic, with evidence, answers and citations."""
    model = call.service.models.choose(body.model, "brief")
    _check(body.topic, "topic")
    with blaming("topic"):
        check_settings(body.topic, body.top, body.min_score, body.shortlist)
    settings = body.model_dump(exclude={"topic", "documents", "model"})

    def work(nlp: Language, texts: list[Text]) -> Any:
        return briefing.brief(body.topic, texts, model=nlp, **settings)

    return await _answer(call, model, body.documents, work)

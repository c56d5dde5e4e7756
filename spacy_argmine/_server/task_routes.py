"""A route for each command that runs a model.

For a new one, subclass `TaskRequest`, name the task in `models._describe`, and give the model
`Order`s, as these do. Uploads, limits, batching and metrics then follow.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from fastapi import Response
from spacy.language import Language
from starlette.concurrency import run_in_threadpool

from .._feedback.feedback import tally
from .._feedback.remarks import MESSAGES, check_codes
from .._formats.jsonl import format_line
from .._graph.graph import ArgumentGraph
from .._io.texts import MAX_CHARACTERS, Text, check_limits
from .._tasks.classifying import Classifying
from .._tasks.feedback import feedback_record
from .._tasks.mining import Mining
from .._tasks.ranking import check_settings, finding_record
from .._tasks.ranking import rank as rank_texts
from . import schemas
from .document_routes import reviewer_for
from .lanes import Order
from .models import ServedModel
from .refusals import Refusal, blaming
from .routing import Call, TheCall, api_router
from .uploads import form_schema

router = api_router()


@dataclass(frozen=True, eq=False)
class _Together:
    """A task that needs all of a request's texts at once. They are its one item."""

    work: Callable[[Language, list[Text]], Any]

    def length(self, item: list[Text]) -> int:
        return sum(len(text.text) for text in item)

    def run(self, nlp: Language, items: Sequence[list[Text]]) -> list[Any]:
        return [self.work(nlp, texts) for texts in items]


def _task(path: str, request: type[schemas.TaskRequest], answer: type[schemas.Answer]) -> Any:
    return router.post(path, response_model=answer, openapi_extra=form_schema(request))


def _check(text: str, field: str) -> None:
    with blaming(field, 413 if len(text) > MAX_CHARACTERS else 422):
        check_limits(text)


def _texts(
    call: Call, documents: Sequence[schemas.Document], key: str = "documents"
) -> list[tuple[str, Text]]:
    """Each behind its field. A `Text` is never looked for among the files."""
    call.service.check_count(documents)
    texts = []
    for number, document in enumerate(documents):
        field, name = f"{key}[{number}].text", document.id
        _check(document.text, field)
        name = str(number) if name is None else name
        texts.append((field, Text(name, document.text, metadata=document.metadata)))
    return texts


async def _graphs(
    call: Call,
    model: ServedModel,
    task: Mining,
    documents: Sequence[schemas.Document],
    key: str = "documents",
) -> list[ArgumentGraph]:
    """The texts go under ids that no other client's have, by which their notices are found."""
    texts = await run_in_threadpool(_texts, call, documents, key)
    orders = [Order(task, text._replace(id=uuid4().hex), field) for field, text in texts]
    graphs: list[ArgumentGraph] = await model.results(orders)
    for order, graph, (_, text) in zip(orders, graphs, texts, strict=True):
        alias, graph.id = order.item.id, text.id
        call.notices += [said.replace(alias, text.id) for said in order.notices if alias in said]
    return graphs


@_task("/v1/mine", schemas.MineRequest, schemas.MineAnswer)
async def mine(body: schemas.MineRequest, call: TheCall) -> Response:
    """Find the argument graph of each text."""
    model = call.service.models.choose(body.model, "mine")
    topic = (body.topic or "").strip() or None
    if model.info.needs_topic and topic is None:
        raise Refusal(422, f"the model {model.name} needs one", "topic")
    _check(topic or "", "topic")
    graphs = await _graphs(call, model, Mining(model.name, topic, body.min_score), body.documents)
    lines = (json.loads(format_line(graph, body.utf16)) for graph in graphs)
    return await run_in_threadpool(lambda: call.answer(documents=list(lines)))


@_task("/v1/feedback", schemas.FeedbackRequest, schemas.FeedbackAnswer)
async def feedback(body: schemas.FeedbackRequest, call: TheCall) -> Response:
    """Give each essay a checklist, its strengths and a next step. That is no basis for a grade."""
    model = call.service.models.choose(body.model, "feedback")
    with blaming("enable"):
        check_codes(body.enable)
    reviewer = reviewer_for(body, MESSAGES if body.all else body.enable)
    task, earlier = Mining(model.name), None
    graphs = await _graphs(call, model, task, body.documents)
    if body.earlier is not None:
        earlier = await _graphs(call, model, task, body.earlier, "earlier")

    def answer() -> Response:
        with blaming("earlier"):
            reviews = list(reviewer.review_all(graphs, earlier))
        return call.answer(
            documents=[feedback_record(review, body.utf16) for review in reviews],
            tally=tally(review.feedback for review in reviews),
        )

    return await run_in_threadpool(answer)


def _pairs(call: Call, body: schemas.ClassifyRequest) -> list[tuple[str, dict[str, Any]]]:
    call.service.check_count(body.documents)
    records = []
    for number, pair in enumerate(body.documents):
        field, record = f"documents[{number}]", pair.model_dump()
        record["topic"] = pair.topic or body.topic or ""
        for key in ("topic", "text"):
            if not record[key].strip():
                raise Refusal(422, "is missing or empty", f"{field}.{key}")
            _check(record[key], f"{field}.{key}")
        records.append((field, record))
    return records


@_task("/v1/classify", schemas.ClassifyRequest, schemas.ClassifyAnswer)
async def classify(body: schemas.ClassifyRequest, call: TheCall) -> Response:
    """Give each pair of a topic and a text back, in order, with "scores" added."""
    model = call.service.models.choose(body.model, "classify")
    pairs = await run_in_threadpool(_pairs, call, body)
    orders = [Order(Classifying(model.name), record, field) for field, record in pairs]
    return call.answer(documents=await model.results(orders))


@_task("/v1/rank", schemas.RankRequest, schemas.RankAnswer)
async def rank(body: schemas.RankRequest, call: TheCall) -> Response:
    """Find the best claims and evidence for a topic, for and against, with their sources."""
    model = call.service.models.choose(body.model, "rank")
    _check(body.topic, "topic")
    with blaming("topic"):
        check_settings(body.topic, body.top, body.min_score, body.shortlist)
    if body.kind is not None and body.kind not in (kinds := model.info.labels.kinds):
        raise Refusal(422, f"choose from {', '.join(kinds)}", "kind")
    settings = body.model_dump(exclude={"topic", "documents", "model"})
    task = _Together(lambda nlp, texts: rank_texts(body.topic, texts, model=nlp, **settings))
    texts = [text for _, text in await run_in_threadpool(_texts, call, body.documents)]
    [findings] = await model.results([Order(task, texts, "documents")])
    return call.answer(findings=list(map(finding_record, findings)))

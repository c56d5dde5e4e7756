"""What happens around every route of the API: the key, the limits, uploads, errors and metrics."""

import asyncio
import json
import logging
import time
import traceback
from collections.abc import Callable, Coroutine
from typing import Annotated, Any, get_origin, get_type_hints

from fastapi import APIRouter, Depends, Request, Response, Security
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from .notices import collecting
from .refusals import Refusal, invalid, json_response
from .schemas import ClassifyRequest, Problem, TaskRequest
from .service import Service
from .uploads import FORM, pairs, parse_upload, read_upload, texts

Handler = Callable[[Request], Coroutine[Any, Any, Response]]
_JSON = "application/json"
#: By nginx's convention, the status of a request whose client has left.
_ABANDONED = 499
_PROBLEMS = {
    401: "The key is missing or wrong.",
    413: "The request is past a limit.",
    422: "A field is wrong.",
    429: "The queue is full.",
}


class Call:
    """One request's way to the service, and what is to be said beside its result."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.errors: list[str] = []
        self.notices: list[str] = []

    def answer(self, **fields: Any) -> Response:
        besides = {"errors": self.errors, "notices": list(dict.fromkeys(self.notices))}
        return json_response(fields | {key: said for key, said in besides.items() if said})


async def _call_of(request: Request) -> Call:
    return request.state.call


TheCall = Annotated[Call, Depends(_call_of)]


class _Route(APIRoute):
    def get_route_handler(self) -> Handler:
        handle = super().get_route_handler()
        body_type = get_type_hints(self.endpoint).get("body")

        async def respond(request: Request) -> Response:
            service: Service = request.app.state.service
            request.state.call = call = Call(service)
            service.check_key(request.headers.get("authorization", ""))
            if request.method != "POST":
                return await handle(request)
            with service.accepting(), collecting(call.notices):
                body = await _read_body(request, service)
                return await _unless_abandoned(request, post(request, body))

        async def post(request: Request, body: bytes) -> Response:
            kind = request.headers.get("content-type", "")
            if body_type is not None and not kind.lower().startswith(_JSON):
                if not (kind.lower().startswith(FORM) and issubclass(body_type, TaskRequest)):
                    raise Refusal(415, f"must be {_JSON}", "Content-Type")
                kind, body = _JSON, await _as_json(request, body, body_type)
            return await handle(_replayed(request, kind, body))

        async def handler(request: Request) -> Response:
            start = time.perf_counter()
            response = await _answered(respond(request))
            seconds = time.perf_counter() - start
            request.app.state.service.count(self.path, response.status_code, seconds)
            return response

        return handler


def api_router() -> APIRouter:
    """A route whose parameter `body` is a `TaskRequest` takes uploads too."""
    return APIRouter(
        route_class=_Route,
        # This describes the key. It is checked earlier, before the body is read.
        dependencies=[Security(HTTPBearer(auto_error=False))],
        responses={n: {"model": Problem, "description": why} for n, why in _PROBLEMS.items()},
        generate_unique_id_function=lambda route: route.name,
    )


async def _answered(work: Coroutine[Any, Any, Response]) -> Response:
    try:
        return await work
    except Refusal as refusal:
        return refusal.response()
    except RequestValidationError as error:
        return invalid(error.errors()).response()
    except ClientDisconnect:
        return Response(status_code=_ABANDONED)
    except HTTPException as error:  # FastAPI's, for a body that it cannot parse at all
        return Refusal(
            error.status_code, "not JSON in UTF-8, or nested too deeply", "body"
        ).response()
    except Exception as error:
        # Without its message, which may quote a text.
        frames = "".join(traceback.format_tb(error.__traceback__))
        logging.getLogger("uvicorn.error").error(f"{type(error).__name__} in a request:\n{frames}")
        return Refusal(500, "the server failed on this request").response()


async def _read_body(request: Request, service: Service) -> bytes:
    limits, body = service.limits, bytearray()
    too_large = Refusal(413, f"larger than the limit of {limits.max_megabytes} MB", "body")
    if int(request.headers.get("content-length", 0)) > limits.max_bytes:
        raise too_large
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.max_bytes:
            raise too_large
    return bytes(body)


async def _unless_abandoned(request: Request, work: Coroutine[Any, Any, Response]) -> Response:
    """Once the body is read, the only message left to come is that the client has gone."""
    answer, gone = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([answer, gone], return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            raise ClientDisconnect
        return answer.result()
    finally:
        answer.cancel()
        gone.cancel()
        # Cancelling only asks. The orders are withdrawn once the task has unwound.
        await asyncio.wait([answer, gone])


async def _as_json(request: Request, body: bytes, body_type: type[TaskRequest]) -> bytes:
    """The request that an upload stands for, so that both are checked and answered alike."""
    call: Call = request.state.call
    upload = await parse_upload(request.headers, body)
    read = pairs if body_type is ClassifyRequest and "topic" not in upload.fields else texts
    documents = await run_in_threadpool(read_upload, upload, read, call.service, call.errors)
    declared = body_type.model_fields
    lists = {key for key, field in declared.items() if get_origin(field.annotation) is list}
    fields = {key: given if key in lists else given[-1] for key, given in upload.fields.items()}
    if "documents" in fields:
        raise Refusal(422, "give either these or files", "documents")
    return json.dumps({**fields, "documents": documents}, default=str).encode()


def _replayed(request: Request, content_type: str, body: bytes) -> Request:
    async def receive() -> dict[str, Any]:
        return {"type": "http.request", "body": body}

    headers = [(name, value) for name, value in request.headers.raw if name != b"content-type"]
    headers.append((b"content-type", content_type.encode("latin-1")))
    return Request({**request.scope, "headers": headers}, receive)

"""The app: its routes, its page and its guard, put together."""

from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, FastAPI, HTTPException, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from .._io.texts import MAX_CHARACTERS, TEXT_SUFFIXES
from . import document_routes, point_routes, task_routes
from .guard import Guard
from .routing import TheCall, api_router
from .schemas import Health, ModelsAnswer
from .service import Service

#: Named here, as Windows's registry may call a script plain text, which browsers refuse to run.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_PAGE = Path(__file__).with_name("page")

_guarded, _open = api_router(), APIRouter(generate_unique_id_function=lambda route: route.name)


@_guarded.get("/v1/models")
async def models(call: TheCall) -> ModelsAnswer:
    """The models with their labels and licences, the limits, and the types of file to upload."""
    return ModelsAnswer(
        models=[model.info for model in call.service.models],
        limits={**asdict(call.service.limits), "max_characters": MAX_CHARACTERS},
        file_types=list(TEXT_SUFFIXES),
    )


@_guarded.get("/metrics", response_class=PlainTextResponse)
async def metrics(call: TheCall) -> Response:
    """For Prometheus."""
    return Response(generate_latest(call.service.registry), media_type=CONTENT_TYPE_LATEST)


@_open.get("/health")
async def health() -> Health:
    """Answers however busy the models are, and needs no key."""
    return Health()


def _page() -> APIRouter:
    """Its files are read once, so that no request names one on the disk."""
    router = APIRouter(include_in_schema=False)
    files = {
        path.name: (path.read_bytes(), _MEDIA_TYPES[path.suffix])
        for path in _PAGE.iterdir()
        if path.suffix in _MEDIA_TYPES
    }

    @router.get("/page/{name}")
    async def file(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return Response(files[name][0], media_type=files[name][1])

    @router.get("/")
    async def index() -> Response:
        return await file("index.html")

    return router


def assemble(service: Service, hosts: Sequence[str], origins: Sequence[str]) -> FastAPI:
    app = FastAPI(
        title="spacy-argmine",
        summary="Find the arguments in text. Each route gives the records of its command.",
        version=version("spacy-argmine"),
        # Those pages load their scripts from elsewhere.
        docs_url=None,
        redoc_url=None,
        # A host's OpenTelemetry would be given the messages of errors, which may quote a text.
        telemetry={"logs": False},
    )
    app.state.service = service
    routers = task_routes.router, point_routes.router, document_routes.router
    for router in (*routers, _guarded, _open, _page()):
        app.include_router(router)
    if origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization"],
            expose_headers=["Retry-After", "Content-Disposition"],
        )
    app.add_middleware(Guard, hosts=hosts, origins=origins)
    return app

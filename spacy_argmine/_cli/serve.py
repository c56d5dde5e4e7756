"""`argmine serve`"""

from typing import Annotated

import typer

from .._server import serving, settings
from . import common


def serve(
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            "-m",
            metavar="[NAME=]MODEL",
            help="A bundled name, a package or a folder; repeat it for several. "
            f"Default: {' and '.join(serving.DEFAULT_MODELS)}.",
        ),
    ] = None,
    port: Annotated[int, typer.Option("--port", "-p", help="0 takes a free one.")] = settings.PORT,
    host: Annotated[
        str,
        typer.Option(
            help=f"The address to listen on. Beyond this machine, set {settings.KEY_VARIABLE}."
        ),
    ] = settings.HOST,
    no_key: Annotated[
        bool, typer.Option("--no-key", help="Let anyone who reaches --host in without a key.")
    ] = False,
    allowed_hosts: Annotated[
        list[str] | None,
        typer.Option("--allow-host", metavar="NAME", help="A name that clients reach it by."),
    ] = None,
    allowed_origins: Annotated[
        list[str] | None,
        typer.Option("--allow-origin", metavar="URL", help="A site whose pages may call it."),
    ] = None,
    max_megabytes: Annotated[
        int, typer.Option(help="The size of a request.")
    ] = settings.MAX_MEGABYTES,
    max_documents: Annotated[
        int, typer.Option(help="The documents in a request.")
    ] = settings.MAX_DOCUMENTS,
    max_queue: Annotated[int, typer.Option(help="The requests in progress.")] = settings.MAX_QUEUE,
    gpu_id: common.GpuId = -1,
) -> None:
    """Start an HTTP API, and a page to paste a text into and correct."""
    serving.serve(
        models or serving.DEFAULT_MODELS,
        host=host,
        port=port,
        no_key=no_key,
        allowed_hosts=allowed_hosts or (),
        allowed_origins=allowed_origins or (),
        max_megabytes=max_megabytes,
        max_documents=max_documents,
        max_queue=max_queue,
        gpu_id=gpu_id,
    )

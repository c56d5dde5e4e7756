"""The two ways to start the server. Each imports what it needs when it is called."""

import ipaddress
import logging
import os
import socket
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from .._defaults import DEBATE_MODEL, DEFAULT_MODEL
from .._errors import ArgmineError
from .._progress import STATUS
from .settings import HOST, KEY_VARIABLE, MAX_DOCUMENTS, MAX_MEGABYTES, MAX_QUEUE, PORT, Limits

if TYPE_CHECKING:
    from fastapi import FastAPI

logger = logging.getLogger("spacy_argmine")

DEFAULT_MODELS = (DEFAULT_MODEL, DEBATE_MODEL)


def create_app(
    models: str | Path | Iterable[str | Path] = DEFAULT_MODELS,
    *,
    allowed_hosts: str | Iterable[str] = (),
    allowed_origins: str | Iterable[str] = (),
    max_megabytes: int = MAX_MEGABYTES,
    max_documents: int = MAX_DOCUMENTS,
    max_queue: int = MAX_QUEUE,
    gpu_id: int = -1,
) -> "FastAPI":
    """Load the models, and make the API and its page as an ASGI app, to run or to mount.

    If the environment has `ARGMINE_API_KEY`, clients must send that as a bearer token.

    Args:
        models: Bundled names, packages or folders, each also as "NAME=MODEL". Clients choose among
            these alone. A request that names none gets the first that can do its task.
        allowed_hosts: Names that clients may reach it by, besides localhost. `*` is a wildcard.
        allowed_origins: Other sites whose pages may call it, such as "https://example.org".
        max_megabytes: The size of a request. A larger one gets the status 413.
        max_documents: The documents in a request. More get 413.
        max_queue: The requests in progress. A further one gets 429.
        gpu_id: The GPU to use, or -1 for the CPU.

    Example:
        app = spacy_argmine.create_app(allowed_hosts=["essays.example.org"])
        print(list(app.openapi()["paths"]))
    """
    limits = Limits(max_megabytes, max_documents, max_queue)
    from .app import assemble
    from .guard import checked_origins
    from .models import Models
    from .service import Service

    origins = checked_origins(_listed(allowed_origins))
    names = [models] if isinstance(models, str | Path) else list(models)
    service = Service(Models(names, gpu_id), limits, _api_key())
    return assemble(service, _listed(allowed_hosts), origins)


def serve(
    models: str | Path | Iterable[str | Path] = DEFAULT_MODELS,
    *,
    host: str = HOST,
    port: int = PORT,
    no_key: bool = False,
    allowed_hosts: str | Iterable[str] = (),
    allowed_origins: str | Iterable[str] = (),
    max_megabytes: int = MAX_MEGABYTES,
    max_documents: int = MAX_DOCUMENTS,
    max_queue: int = MAX_QUEUE,
    gpu_id: int = -1,
) -> None:
    """Run the API and its page until Ctrl+C or SIGTERM, and then finish the accepted requests.

    Args:
        models: As for `create_app`.
        host: The address to listen on. Any but a loopback address needs a key in the environment
            variable `ARGMINE_API_KEY`.
        port: 0 takes a free one.
        no_key: Let anyone who can reach `host` use the server without a key.
        allowed_hosts: Names that clients may reach it by, besides localhost and `host`.
        allowed_origins: Other sites whose pages may call it.
        max_megabytes: The size of a request.
        max_documents: The documents in a request.
        max_queue: The requests in progress.
        gpu_id: The GPU to use, or -1 for the CPU.

    Example:
        spacy_argmine.serve(["general", "school"], port=8080)
    """
    family, address = _resolve(host, port)
    hosts = _listed(allowed_hosts)
    if not ipaddress.ip_address(address).is_loopback:
        if not _api_key() and not no_key:
            raise ArgmineError(
                f"other machines can reach {host}: put a key for clients in {KEY_VARIABLE}, or "
                "add `no_key` to let anyone in"
            )
        if _api_key() and not hosts:  # a page that rebinds its name to this address has no key
            hosts = ["*"]
    import uvicorn

    with _listen(family, address, port) as listener:
        app = create_app(
            models,
            allowed_hosts=[*hosts, host],
            allowed_origins=allowed_origins,
            max_megabytes=max_megabytes,
            max_documents=max_documents,
            max_queue=max_queue,
            gpu_id=gpu_id,
        )
        name = "localhost" if ipaddress.ip_address(address).is_unspecified else host
        url = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"
        logger.log(STATUS, f"Open {url} in a browser. Ctrl+C stops the server.")
        config = uvicorn.Config(app, log_config=None, access_log=False, server_header=False)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _api_key() -> str | None:
    return os.environ.get(KEY_VARIABLE, "").strip() or None


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _resolve(host: str, port: int) -> tuple[socket.AddressFamily, str]:
    if not 0 <= port <= 65535:
        raise ArgmineError("`port` must be from 0 to 65535")
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise ArgmineError(f"`host` {host!r} is neither an address nor a known name") from None
    return family, str(address[0])


def _listen(family: socket.AddressFamily, address: str, port: int) -> socket.socket:
    """Done before the models load, so that a port in use is refused at once."""
    try:
        listener = socket.create_server((address, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise ArgmineError(
            f"cannot listen on {address}:{port} ({cause}); choose another `port` or `host`"
        ) from None
    # Connections inherit this. Without it, an answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

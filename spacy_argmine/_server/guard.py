"""Keeping other sites out. Their pages can send requests to this machine from its own browser."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .._errors import ArgmineError
from .refusals import Refusal

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_ORIGIN = re.compile(r"[a-z][\w+.-]*://[^/*\s]+|\*")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def checked_origins(given: Sequence[str]) -> list[str]:
    """As browsers write them."""
    origins = [origin.lower().rstrip("/") for origin in given]
    for origin in origins:
        if not _ORIGIN.fullmatch(origin):
            raise ArgmineError(f"`allowed_origins`: {origin} is not like https://example.org")
    return origins


def _name(host: str) -> str:
    """Without its port, or the brackets of an IPv6 address."""
    match = re.fullmatch(r"\[(.*)\](?::\d+)?|([^:]*):\d+", host)
    return ((match[1] or match[2] or "") if match else host).lower()


class Guard:
    def __init__(self, app: ASGIApp, hosts: Sequence[str], origins: Sequence[str]) -> None:
        self._app, self._origins = app, origins
        self._hosts = [*_LOOPBACK, *map(_name, hosts)]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (self._app if refusal is None else refusal.response())(scope, receive, send_guarded)

    def _refusal(self, headers: Headers) -> Refusal | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        if not any(fnmatchcase(_name(host), pattern) for pattern in self._hosts):
            return Refusal(400, "not among the allowed hosts of this server", "Host")
        # CORS alone would hide the answer to a form, but only after the work was done.
        if origin and origin.partition("://")[2] != host and not {origin, "*"} & {*self._origins}:
            return Refusal(403, "not among the allowed origins of this server", "Origin")
        return None

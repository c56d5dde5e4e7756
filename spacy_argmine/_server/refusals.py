"""Why a request is refused, as JSON that names the field and never repeats a text."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from starlette.responses import Response

from .._errors import ArgmineError
from .._io.json_lines import format_record


class Refusal(Exception):
    def __init__(self, status: int, cause: str, field: str | None = None) -> None:
        super().__init__(f"{field}: {cause}" if field else cause)
        self.status, self.field = status, field

    def response(self) -> Response:
        headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
        body = {"detail": str(self), "field": self.field}
        return json_response(body, self.status, headers.get(self.status))


def json_response(
    body: Mapping[str, Any], status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(format_record(body), status, headers, "application/json")


@contextmanager
def blaming(field: str, status: int = 422) -> Iterator[None]:
    """Refuse the request for a library's error, which this field caused."""
    try:
        yield
    except ArgmineError as error:
        raise Refusal(status, str(error), field) from None


def invalid(errors: Sequence[Any]) -> Refusal:
    """For the first of pydantic's errors."""
    first = errors[0]
    if first["type"] == "json_invalid":
        return Refusal(400, f"not JSON ({first['ctx']['error']})", "body")
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"][1:])
    cause = first["msg"].removeprefix("Value error, ")
    return Refusal(422, cause[:1].lower() + cause[1:], "".join(steps).lstrip(".") or "body")

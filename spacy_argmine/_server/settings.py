"""What a server accepts, and from whom."""

from dataclasses import dataclass

from .._errors import ArgmineError

KEY_VARIABLE = "ARGMINE_API_KEY"
HOST, PORT = "127.0.0.1", 8000
MAX_MEGABYTES, MAX_DOCUMENTS, MAX_QUEUE = 20, 1000, 64


@dataclass(frozen=True)
class Limits:
    #: Of a request's body, and of the texts that its files unpack to.
    max_megabytes: int
    max_documents: int
    #: The requests that have been accepted and not yet answered.
    max_queue: int

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value < 1:
                raise ArgmineError(f"`{name}` must be 1 or more")

    @property
    def max_bytes(self) -> int:
        return self.max_megabytes * 1_000_000

"""What `points` and `brief` return."""

from dataclasses import asdict, dataclass
from typing import Any

#: Fields of a quotation that its record has only if they are known.
_OPTIONAL = ("path", "author", "page")


@dataclass(frozen=True, kw_only=True)
class Quotation:
    """A part of a text, by offsets into it."""

    source: str
    start: int
    end: int
    text: str
    #: From 0 to 1: how well it fits its point or, for the claim of a brief, how likely it is one.
    score: float
    #: The file, with the line or row of a record. Empty for a text that was given directly.
    path: str = ""
    author: str | None = None
    page: int | None = None

    def to_dict(self) -> dict[str, Any]:
        return {k: value for k, value in asdict(self).items() if value or k not in _OPTIONAL}


@dataclass(frozen=True, kw_only=True)
class KeyPoint:
    """The statements that make one point. If `text` is None, they are those that matched none."""

    text: str | None
    stance: str | None
    #: The comments that have a statement here.
    count: int
    #: The people who wrote them, or None if no comment names its author.
    authors: int | None
    #: The best first.
    members: tuple[Quotation, ...]

    def to_dict(self) -> dict[str, Any]:
        """A line of `argmine points --format jsonl`."""
        return {**vars(self), "members": [member.to_dict() for member in self.members]}


@dataclass(frozen=True, kw_only=True)
class BriefPoint:
    """A claim for or against a topic, with what backs it and what answers it."""

    claim: Quotation
    stance: str
    #: The best first.
    evidence: tuple[Quotation, ...]
    #: Other claims that make the same point.
    repeats: tuple[Quotation, ...]
    #: The claim of the nearest point on the other side, if one is near.
    answer: Quotation | None

    def to_dict(self) -> dict[str, Any]:
        """A line of `argmine brief --format jsonl`: the claim's fields, and then the rest."""
        return {
            **self.claim.to_dict(),
            "stance": self.stance,
            "evidence": [piece.to_dict() for piece in self.evidence],
            "repeats": [claim.to_dict() for claim in self.repeats],
            "answer": None if self.answer is None else self.answer.to_dict(),
        }

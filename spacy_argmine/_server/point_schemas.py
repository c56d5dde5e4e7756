"""What `/v1/points` and `/v1/brief` take and give."""

from pydantic import ConfigDict, Field

from .._defaults import SHORTLIST
from .schemas import Answer, Document, Extent, Record, Share, String, TaskRequest

_EXAMPLE = ConfigDict(
    json_schema_extra={
        "examples": [
            {
                "topic": "We should abolish tuition fees",
                "documents": [
                    {"id": "ada", "text": "Tuition fees deter the poor."},
                    {"id": "ben", "text": "Fees keep poor students away."},
                ],
            }
        ]
    }
)


class PointsRequest(TaskRequest):
    documents: list[Document]
    topic: String | None = Field(None, description="A proposal, to count for and against.")
    key_points: list[String] = Field([], description="Count against these. By default, find them.")
    threshold: Share | None = Field(None, description="Higher gives narrower points.")
    author_column: String | None = Field(None, description="The authors' key in the metadata.")
    model_config = _EXAMPLE


class BriefRequest(TaskRequest):
    topic: String
    documents: list[Document]
    top: int = Field(10, ge=1, description="How many points on each side.")
    evidence: int = Field(3, ge=0, description="The most pieces of evidence for a point.")
    min_score: Share = Field(0.5, description="Leave out what scores less.")
    shortlist: int = Field(SHORTLIST, ge=0, description="Sentences to score, or 0 for all.")
    model_config = _EXAMPLE


class Quotation(Extent):
    source: str = Field(description="The id of its document.")
    text: str
    score: Share
    author: str | None = None
    page: int | None = None


class KeyPoint(Record):
    text: str | None = Field(description="Null for the statements that matched no point.")
    stance: str | None
    count: int = Field(description="The comments that have a statement here.")
    authors: int | None = Field(description="Null if no comment names its author.")
    members: list[Quotation]


class BriefPoint(Quotation):
    stance: str
    evidence: list[Quotation]
    repeats: list[Quotation] = Field(description="Other claims that make the same point.")
    answer: Quotation | None = Field(description="The nearest point on the other side, if any.")


class PointsAnswer(Answer):
    points: list[KeyPoint]


class BriefAnswer(Answer):
    points: list[BriefPoint]

"""What the routes take and give. Answers are the library's records, which these describe."""

import json
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, JsonValue

from .._defaults import SHORTLIST

_TOPIC, _TEXT = "We should abolish tuition fees", "Fees should go, as they deter the poor."
_DOCUMENTS: Any = [{"id": "fees", "text": _TEXT}]
_GRAPH: Any = {
    "version": 1,
    "id": "fees",
    "text": _TEXT,
    "units": [
        {"id": 0, "start": 0, "end": 14, "text": _TEXT[:14], "label": "Claim", "stance": "For"},
        {"id": 1, "start": 19, "end": 38, "text": _TEXT[19:38], "label": "Premise"},
    ],
    "relations": [{"source": 1, "target": 0, "label": "supports"}],
}


def _whole(value: Any) -> Any:
    try:
        json.dumps(value, ensure_ascii=False).encode()
    except UnicodeError:
        raise ValueError("holds half of a surrogate pair") from None
    return value


def _example(**fields: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})


String = Annotated[str, AfterValidator(_whole)]
#: As in a file of JSON lines, a whole number will do.
Id = Annotated[String, BeforeValidator(lambda id: str(id) if type(id) is int else id)]
Share = Annotated[float, Field(ge=0, le=1)]
Utf16 = Annotated[bool, Field(description="Add offsets as JavaScript counts them.")]
Status = Literal["found", "missing", "unsure"]
Offset = Annotated[int, Field(description="In Unicode code points.")]


class Strict(BaseModel):
    """A misspelt field is refused, and not ignored."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Document(Strict):
    id: Id | None = Field(None, description="By default its position, from 0.")
    text: String = Field(description="The text itself, and never a path or a URL to read.")
    metadata: dict[str, JsonValue] = Field({}, description="Comes back with the result.")


class TaskRequest(Strict):
    """A task's `documents` may be uploaded as files, with its other fields as form fields."""

    model: str | None = Field(None, description="By default the first that can do the task.")


class MineRequest(TaskRequest):
    documents: list[Document]
    topic: String | None = Field(None, description="For a model that needs one.")
    min_score: Share = Field(0.0, description="Leave out units and links that score less.")
    utf16: Utf16 = False
    model_config = _example(documents=_DOCUMENTS)


class FeedbackSettings(Strict):
    prompt: String | None = Field(None, description="The task, to check each position against.")
    wording: dict[str, String] = Field({}, description="Your own words for any of the feedback's.")


class FeedbackRequest(TaskRequest, FeedbackSettings):
    documents: list[Document]
    earlier: list[Document] | None = Field(None, description="Earlier drafts, paired by id.")
    enable: list[str] = Field([], description="The codes of findings to give besides the usual.")
    all: bool = Field(False, description="Also give the findings that are often wrong.")
    utf16: Utf16 = False
    model_config = _example(documents=_DOCUMENTS)


class Pair(BaseModel):
    """Any other fields come back as they are."""

    topic: String | None = Field(None, description="By default the request's.")
    text: String
    model_config = ConfigDict(extra="allow", allow_inf_nan=False)
    __pydantic_extra__: dict[str, JsonValue]


class ClassifyRequest(TaskRequest):
    documents: list[Pair]
    topic: String | None = Field(None, description="For the documents that have none.")
    model_config = _example(documents=[{"topic": _TOPIC, "text": _TEXT}])


class RankRequest(TaskRequest):
    topic: String
    documents: list[Document]
    kind: str | None = Field(None, description="claim or evidence. By default, both.")
    top: int = Field(10, ge=1, description="How many of each kind.")
    balance: bool = Field(False, description="Take each side in turn.")
    min_score: Share = Field(0.5, description="Leave out what scores less.")
    shortlist: int = Field(SHORTLIST, ge=0, description="Sentences to score, or 0 for all.")
    model_config = _example(topic=_TOPIC, documents=_DOCUMENTS)


GraphRecord = Annotated[dict[str, JsonValue], AfterValidator(_whole)]


class GraphsRequest(FeedbackSettings):
    documents: list[GraphRecord] = Field(description="Records as /v1/mine gives them.")
    earlier: list[GraphRecord | None] | None = Field(
        None, description="For each document, the record of its earlier draft, or null."
    )
    model_config = _example(documents=[_GRAPH])


class ExportRequest(GraphsRequest):
    format: Literal["jsonl", "brat", "html", "svg", "overview", "handout", "csv"]
    model_config = _example(documents=[_GRAPH], format="brat")


class Record(BaseModel):
    """A later release may add fields."""

    model_config = ConfigDict(extra="allow")


class Extent(Record):
    start: Offset
    end: Offset
    start_utf16: int | None = None
    end_utf16: int | None = None


class Unit(Extent):
    id: int = Field(description="Its position in `units`.")
    text: str
    label: str
    stance: str | None = None
    score: Share = Field(1.0, description="1 is a person's annotation; a model's is less.")


class Relation(Record):
    source: int
    target: int
    label: str
    score: Share = 1.0


class Passage(Extent):
    scores: dict[str, float]


class Graph(Record):
    version: int
    id: str | None
    text: str
    units: list[Unit]
    relations: list[Relation]
    topic: str | None = None
    passages: list[Passage] = []
    argues: Share | None = Field(None, description="The probability that the text argues at all.")
    checks: dict[str, Status] = Field({}, description="The model's verdicts for the checklist.")
    metadata: dict[str, JsonValue] = {}
    model_config = _example(**_GRAPH)


class Remark(Extent):
    code: str
    message: str


class Quote(Extent):
    text: str


class Check(Record):
    code: str
    status: Status
    title: str
    message: str
    quotes: list[Quote]


class Revision(Record):
    added: list[Quote]
    reworded: list[Quote]
    lost: list[Quote] = Field(description="Their offsets count the earlier draft.")
    mended: list[str] = Field(description="The codes of the lines that are now found.")
    slipped: list[str]


class Tally(Record):
    code: str
    title: str
    found: int
    missing: int
    unsure: int


class Feedback(Record):
    version: int
    id: str | None
    findings: list[Remark]
    counts: dict[str, float]
    checklist: list[Check] = Field(description="Empty for a text that argues nothing.")
    strengths: list[str]
    next_step: str
    revision: Revision | None = None


class ScoredPair(Record):
    topic: str
    text: str
    scores: dict[str, float]


class Finding(Extent):
    source: str = Field(description="The id of its document.")
    path: str = Field(description="Always empty, as the server reads no paths.")
    text: str
    kind: str
    evidence_type: str | None
    stance: str | None
    score: Share
    duplicates: int
    scores: dict[str, float]
    page: int | None = None
    metadata: dict[str, JsonValue] = {}


class Point(BaseModel):
    unit: int
    weight: float


class Review(BaseModel):
    id: str | None
    outline: list[Point] = Field(description="The main point, then claims, the weightiest first.")
    feedback: Feedback | None = Field(description="Null for labels that feedback does not know.")


class Answer(BaseModel):
    errors: list[str] = Field([], description="Uploaded files or rows that were left out, and why.")
    notices: list[str] = Field([], description="What the command would say on standard error.")


class MineAnswer(Answer):
    documents: list[Graph]


class FeedbackAnswer(Answer):
    documents: list[Feedback]
    tally: list[Tally] = Field(description="Over all essays. What is missing most often is first.")


class ClassifyAnswer(Answer):
    documents: list[ScoredPair]


class RankAnswer(Answer):
    findings: list[Finding]


class ReadAnswer(Answer):
    documents: list[Graph | Document] = Field(description="A graph for each annotated text.")


class ReviewAnswer(BaseModel):
    documents: list[Review]
    wording: dict[str, str] = Field(description="All the feedback's words, by name.")


class Labels(BaseModel):
    units: list[str]
    stances: dict[str, list[str]] = Field(description="Those that each label of a unit may have.")
    roles: dict[str, str] = Field(description="Each label's role, where it has one.")
    relations: list[str]
    pairs: list[str] = Field(description="What a text is scored for, against a topic.")
    kinds: list[str] = Field(description="Those of `pairs` that sentences can be ranked by.")


class ModelInfo(BaseModel):
    name: str
    version: str
    language: str
    description: str
    license: str
    sources: list[JsonValue] = Field(description="What it was made from, each with its licence.")
    tasks: list[str]
    needs_topic: bool
    labels: Labels


class ModelsAnswer(BaseModel):
    models: list[ModelInfo]
    limits: dict[str, int]
    file_types: list[str]


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class Problem(BaseModel):
    detail: str
    field: str | None
    model_config = _example(detail="documents[0].text: field required", field="documents[0].text")

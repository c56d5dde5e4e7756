"""What ranking returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A sentence that is a claim or evidence for a topic, by offsets into its source's text."""

    source: str
    #: The file, with the line for JSONL. Empty for a text that was given directly.
    path: str
    start: int
    end: int
    text: str
    kind: str
    evidence_type: str | None
    stance: str | None
    score: float
    #: How many near-duplicates were folded into this one.
    duplicates: int
    scores: Mapping[str, float] = field(hash=False)
    #: That of the text in which it was found.
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)

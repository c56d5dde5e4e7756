"""Published corpora that come as tables of pairs. Each id begins with the name of its split."""

import gzip
import io
import logging
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from .._errors import ArgmineError
from .._formats.pairs import make_graph
from .._graph import records
from .._graph.graph import ArgumentGraph
from .._io.files import Entry
from .._io.json_lines import parse_line, stream_lines
from .._io.tables import Row, read_bare_table, read_table
from .downloads import Download
from .splits import SPLITS

logger = logging.getLogger("spacy_argmine")

IBM = "https://www.research.ibm.com/haifa/dept/vst/files/IBM_Debater_(R)_"
ARGKP = (
    "https://github.com/IBM/KPA_2021_shared_task/archive/"
    "2f5e2d5ad5a387fe731da2f00b423ce1d845c5d2.zip"
)
_WIKIQA = (
    "https://download.microsoft.com/download/E/5/f/E5FCFCEE-7005-4814-853D-DAA7C66507E0/"
    "WikiQACorpus.zip"
)
_SNLI = "https://nlp.stanford.edu/projects/snli/snli_1.0.zip"
_ENTAILMENT = ("contradiction", "entailment", "neutral")
_REFERENCE = re.compile(r" ?\[REF\b\]?")


def strip_references(text: str) -> str:
    """IBM's citation markers predict evidence, and users' texts have none."""
    return _REFERENCE.sub("", text)


def read_ibm_evidence(source: Path) -> Iterator[ArgumentGraph]:
    download = Download(source, f"{IBM}EvidenceSentences.zip")
    for split in ("train", "test"):
        columns = [["topic"], ["text", "candidate"], ["label"]]
        rows = read_table(download.require(f"{split}.csv"), columns)
        yield from _binary(rows, split, "evidence", "1", "0")


def read_ibm_stance(source: Path) -> Iterator[ArgumentGraph]:
    entry = Download(source, f"{IBM}CS_EACL-2017.v1.zip").require("claim_stance_dataset*.csv")
    columns = [
        ["topic", "topictext"],
        ["text", "claims.claimcorrectedtext"],
        ["label", "claims.stance"],
        ["split"],
    ]
    rows = list(read_table(entry, columns))
    for where, row in rows:
        check_choice(where, row["split"], SPLITS)
    for split in SPLITS:
        yield from _binary((r for r in rows if r[1]["split"] == split), split, "pro", "PRO", "CON")


def read_argkp(source: Path) -> Iterator[ArgumentGraph]:
    download = Download(source, ARGKP)
    for split in SPLITS:
        columns = [["topic"], ["text", "argument"], ["label", "stance"]]
        rows = read_table(download.require(f"arguments_{split}.csv"), columns)
        yield from _binary(rows, split, "pro", "1", "-1")


def read_wikiqa(source: Path) -> Iterator[ArgumentGraph]:
    download = Download(source, _WIKIQA)
    for split in SPLITS:
        rows = read_bare_table(download.require(f"WikiQA-{split}.txt"), ("topic", "text", "label"))
        yield from _binary(rows, split, "answer", "1", "0")


def read_snli(source: Path) -> Iterator[ArgumentGraph]:
    """A table `train.tsv` with the same columns can stand in for the full training set."""
    download = Download(source, _SNLI)
    for split in SPLITS:
        entry = download.require(f"snli*_{split}.jsonl", f"snli*_{split}.jsonl.gz", f"{split}.tsv")
        undecided = 0
        for number, (where, row) in enumerate(_snli_rows(entry), 1):
            if row["label"] == "-":
                undecided += 1
                continue
            check_choice(where, row["label"], _ENTAILMENT)
            scores = {label: float(label == row["label"]) for label in _ENTAILMENT}
            yield make_graph(where, row, scores, f"{split}/{number}")
        if undecided:
            logger.warning(f"{entry.name}: left out {undecided} pair(s) with no agreed label")


def _snli_rows(entry: Entry) -> Iterator[Row]:
    fields = {"topic": "sentence1", "text": "sentence2", "label": "gold_label"}
    if entry.path.suffix.lower() == ".tsv":
        yield from read_table(entry, list(fields.items()))
        return

    def select(record: Mapping[str, Any]) -> dict[str, str]:
        return {key: records.get(record, name, str) for key, name in fields.items()}

    stream: Any = io.BytesIO(entry.read())
    if entry.path.suffix.lower() == ".gz":
        stream = gzip.GzipFile(fileobj=stream)
    try:
        for where, line in stream_lines(stream, entry.name):
            yield where, parse_line(where, line, select)
    except (OSError, EOFError, zlib.error):
        raise ArgmineError(f"{entry.name}: not a gzip file, or a damaged one") from None


def _binary(
    rows: Iterable[Row], split: str, label: str, yes: str, no: str
) -> Iterator[ArgumentGraph]:
    for number, (where, row) in enumerate(rows, 1):
        check_choice(where, row["label"], (yes, no))
        cleaned = {**row, "text": strip_references(row["text"])}
        yield make_graph(where, cleaned, {label: float(row["label"] == yes)}, f"{split}/{number}")


def check_choice(where: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ArgmineError(f"{where}: found {value[:40]!r} where {' or '.join(choices)} belongs")

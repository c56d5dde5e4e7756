"""`argmine classify`"""

import sys
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from .._components.pair_classifier import PairClassifier
from .._errors import ArgmineError
from .._formats.jsonl import format_record, parse_line, read_lines, stream_lines
from .._formats.pairs import parse_pair
from .._graph.pairs import Pair
from .._topics import classifying
from . import common


def classify(
    pairs: Annotated[
        str, typer.Argument(help='JSONL with a "topic" and a "text" on each line, or - for stdin.')
    ],
    model: common.ModelName = classifying.DEBATE_MODEL,
    output: common.Output = None,
    gpu_id: common.GpuId = -1,
) -> None:
    """Give each line back, in order, with "scores" added."""
    common.check_output(output, [pairs])
    lines = (
        stream_lines(sys.stdin.buffer, "standard input")
        if pairs == "-"
        else read_lines(Path(pairs))
    )
    first = next(lines, None)
    nlp = common.load_model(model, gpu_id)
    errors: list[ArgmineError] = []
    records = _usable(chain([first] if first else [], lines), classifying.classifiers(nlp), errors)
    scored = classifying.classify(records, model=nlp)
    common.write_text(map(format_record, common.progress(scored, "Scoring", unit="pair")), output)
    if errors:
        raise typer.Exit(1)


def _usable(
    lines: Iterator[tuple[str, str]], pipes: Sequence[PairClassifier], errors: list[ArgmineError]
) -> Iterator[Any]:
    def check(record: Any) -> Any:
        pair: Pair = parse_pair(record)
        for pipe in pipes:
            pipe.check_topic(pair.topic)
        return record

    for where, line in lines:
        try:
            yield parse_line(where, line, check)
        except ArgmineError as error:
            common.notify(f"error: {error}")
            errors.append(error)

"""`argmine rank`"""

from dataclasses import asdict
from enum import StrEnum
from functools import partial
from itertools import chain
from typing import Annotated

import typer

from .._errors import ArgmineError
from .._formats.jsonl import format_record
from .._formats.sources import read_sources
from .._topics import ranking
from .._topics.classifying import DEBATE_MODEL, classifiers
from .._topics.shortlist import sentences_of
from .._views.findings import render_findings
from .._views.report import render_sides
from . import common
from .output import named_format, screen_for


class Format(StrEnum):
    text = "text"
    jsonl = "jsonl"
    html = "html"


def rank(
    topic: Annotated[str, typer.Argument(help='Such as "We should ban boxing".')],
    paths: common.Paths,
    kind: Annotated[
        str | None, typer.Option("--kind", "-k", help="claim or evidence. Default: both.")
    ] = None,
    top: Annotated[int, typer.Option("--top", "-n", help="How many of each kind.")] = 10,
    balance: Annotated[bool, typer.Option("--balance", help="Take each side in turn.")] = False,
    min_score: Annotated[float, typer.Option(help="Leave out what scores less.")] = 0.5,
    shortlist: Annotated[
        int, typer.Option(help="Score only this many sentences, chosen by BM25; 0 scores all.")
    ] = ranking.SHORTLIST,
    model: common.ModelName = DEBATE_MODEL,
    format: Annotated[
        Format | None,
        typer.Option("--format", "-f", help="Default: what the name of OUT says, else text."),
    ] = None,
    output: common.Output = None,
    gpu_id: common.GpuId = -1,
) -> None:
    """Find the best claims and evidence for a topic, for and against, with their sources."""
    ranking.check_settings(topic, top, min_score, shortlist)
    common.check_output(output, paths)
    errors: list[ArgmineError] = []
    sources = common.usable(chain.from_iterable(map(read_sources, paths)), errors)
    sentences = sentences_of(common.progress(sources, "Reading"))
    pipes = classifiers(common.load_model(model, gpu_id))
    watch = partial(common.progress, label="Scoring", unit="sentence")
    findings = ranking.rank_sentences(
        topic, sentences, pipes, kind, top, balance, min_score, shortlist, watch
    )
    chosen = format or named_format(output)
    if chosen == Format.jsonl:
        common.write_text((format_record(asdict(finding)) for finding in findings), output)
    elif chosen == Format.html:
        common.write_text(render_sides(topic, findings), output)
    else:
        common.write_text([render_findings(findings, screen_for(output))], output)
    if not findings:
        common.notify("note: found nothing that bears on this topic")
    if errors:
        raise typer.Exit(1)

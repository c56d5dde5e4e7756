"""`argmine rank`"""

from dataclasses import asdict
from enum import StrEnum
from itertools import chain
from typing import Annotated

import typer

from .._defaults import DEBATE_MODEL, SHORTLIST
from .._errors import ArgmineError
from .._io.guard import check_output
from .._io.json_lines import format_record
from .._io.texts import texts_at
from .._views.findings import render_findings
from .._views.table import named_format
from . import common
from .output import screen_for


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
    ] = SHORTLIST,
    model: common.ModelName = DEBATE_MODEL,
    format: Annotated[
        Format | None,
        typer.Option("--format", "-f", help="Default: what the name of OUT says, else text."),
    ] = None,
    output: common.Output = None,
    gpu_id: common.GpuId = -1,
) -> None:
    """Find the best claims and evidence for a topic, for and against, with their sources."""
    from .._loading import use_gpu
    from .._tasks.ranking import check_settings, rank
    from .._views.report import render_sides

    check_settings(topic, top, min_score, shortlist)
    check_output(output, paths)
    use_gpu(gpu_id)
    errors: list[ArgmineError] = []
    findings = rank(
        topic,
        common.usable(chain.from_iterable(map(texts_at, paths)), errors),
        model=model,
        kind=kind,
        top=top,
        balance=balance,
        min_score=min_score,
        shortlist=shortlist,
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

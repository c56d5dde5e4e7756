"""`argmine rank`"""

from dataclasses import fields
from typing import Annotated

import typer

from .._defaults import DEBATE_MODEL, SHORTLIST
from .._errors import ArgmineError
from .._graph.findings import Finding
from .._io.json_lines import format_record
from .._io.texts import ReadOptions, texts_at
from .._views.findings import render_findings
from . import common
from .jobs import Settings
from .output import Format, FormatOption, choose_format, screen_for, write_json_lines
from .tables import write_table

#: Those of a table without findings too.
_COLUMNS = [field.name for field in fields(Finding) if field.name not in ("scores", "metadata")]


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
    format: FormatOption = None,
    output: common.Output = None,
    text_column: common.TextColumn = None,
    id_column: common.IdColumn = None,
    lines: common.Lines = False,
    encoding: common.Encoding = None,
    gpu_id: common.GpuId = -1,
) -> None:
    """Find the best claims and evidence for a topic, for and against, with their sources."""
    from .._tasks.ranking import check_settings, finding_record, rank
    from .._views.report import render_sides

    check_settings(topic, top, min_score, shortlist)
    chosen = choose_format(format, output, list(Format))
    options = ReadOptions(text_column, id_column, lines, encoding)
    errors: list[ArgmineError] = []
    with Settings(paths, options, output, gpu_id).reading(model, texts_at) as texts:
        findings = rank(
            topic,
            common.usable(texts, errors),
            model=model,
            kind=kind,
            top=top,
            balance=balance,
            min_score=min_score,
            shortlist=shortlist,
            gpu_id=gpu_id,
        )
        if chosen in (Format.jsonl, Format.json):
            write_json_lines(map(format_record, map(finding_record, findings)), output, chosen)
        elif chosen == Format.csv and output is not None:
            write_table(map(finding_record, findings), output, _COLUMNS)
        elif chosen == Format.html:
            common.write_text(render_sides(topic, findings), output)
        else:
            common.write_text([render_findings(findings, screen_for(output))], output)
    if not findings:
        common.notify("note: found nothing that bears on this topic")
    if errors:
        raise typer.Exit(1)

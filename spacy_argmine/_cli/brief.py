"""`argmine brief`"""

from enum import StrEnum
from typing import Annotated

import typer

from .._defaults import DEBATE_MODEL, SHORTLIST
from .._errors import ArgmineError
from .._io.json_lines import format_record
from .._io.texts import ReadOptions, texts_at
from .._views.brief import render_brief_page, render_markdown
from . import common
from .jobs import Settings
from .output import choose_format, write_json_lines


class Format(StrEnum):
    markdown = "markdown"
    html = "html"
    jsonl = "jsonl"
    json = "json"


def brief(
    topic: Annotated[str, typer.Argument(help='Such as "We should ban boxing".')],
    paths: common.Paths,
    top: Annotated[int, typer.Option("--top", "-n", help="How many points on each side.")] = 10,
    evidence: Annotated[int, typer.Option(help="The most pieces of evidence for a point.")] = 3,
    min_score: Annotated[float, typer.Option(help="Leave out what scores less.")] = 0.5,
    shortlist: Annotated[
        int, typer.Option(help="Score only this many sentences, chosen by BM25; 0 scores all.")
    ] = SHORTLIST,
    model: common.ModelName = DEBATE_MODEL,
    format: Annotated[
        Format | None,
        typer.Option("--format", "-f", help="Default: what the name of OUT says, else markdown."),
    ] = None,
    output: common.Output = None,
    text_column: common.TextColumn = None,
    id_column: common.IdColumn = None,
    lines: common.Lines = False,
    encoding: common.Encoding = None,
    gpu_id: common.GpuId = -1,
) -> None:
    """List the distinct points for and against a topic, with evidence, answers and citations."""
    from .._tasks.briefing import brief

    chosen = choose_format(format, output, list(Format))
    options = ReadOptions(text_column, id_column, lines, encoding)
    errors: list[ArgmineError] = []
    with Settings(paths, options, output, gpu_id).reading(model, texts_at) as texts:
        found = brief(
            topic,
            common.usable(texts, errors),
            model=model,
            top=top,
            evidence=evidence,
            min_score=min_score,
            shortlist=shortlist,
            gpu_id=gpu_id,
        )
        if chosen in (Format.jsonl, Format.json):
            write_json_lines((format_record(point.to_dict()) for point in found), output, chosen)
        else:
            render = render_brief_page if chosen == Format.html else render_markdown
            common.write_text(render(topic, found), output)
    if not found:
        common.notify("note: found nothing that bears on this topic")
    if errors:
        raise typer.Exit(1)

"""`argmine feedback`"""

from collections.abc import Collection
from enum import StrEnum
from typing import Annotated, Any

import typer

from .._defaults import DEFAULT_MODEL
from .._formats.jsonl import add_utf16
from .._graph import records
from .._graph.feedback import DEFAULT_CODES, MESSAGES, checked, feedback_on
from .._graph.graph import ArgumentGraph
from .._io.json_lines import format_record
from .._views.table import named_format
from .._views.terminal import render_feedback
from . import common
from .jobs import Settings
from .output import screen_for, separated


class Format(StrEnum):
    text = "text"
    jsonl = "jsonl"
    html = "html"


def feedback(
    paths: common.Paths,
    model: common.ModelName = DEFAULT_MODEL,
    enable: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help=f"Also give this finding: {', '.join(MESSAGES)}."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also give the findings that are often wrong.")
    ] = False,
    format: Annotated[
        Format | None,
        typer.Option("--format", "-f", help="Default: what the name of OUT says, else text."),
    ] = None,
    output: common.Output = None,
    utf16: common.Utf16 = False,
    gpu_id: common.GpuId = -1,
) -> None:
    """Say what each essay's structure lacks. That is no basis for a grade."""
    from .._views.report import CAVEAT, render_report

    codes = set(MESSAGES if everything else DEFAULT_CODES) | set(enable or ())
    feedback_on(ArgumentGraph(""), codes)  # an unknown code is refused before the model loads
    chosen = format or named_format(output)
    with Settings(output, gpu_id).graphs(paths, model) as graphs:
        if chosen == Format.html:
            common.write_text(render_report(graphs, codes), output)
        elif chosen == Format.jsonl:
            common.write_text((format_record(_record(g, codes, utf16)) for g in graphs), output)
        else:
            screen = screen_for(output)
            blocks = (render_feedback(graph, feedback_on(graph, codes), screen) for graph in graphs)
            common.write_text(separated(blocks), output)
            common.notify(f"note: checked for {checked(codes)}. {CAVEAT}")


def _record(graph: ArgumentGraph, codes: Collection[str], utf16: bool) -> dict[str, Any]:
    record = {"version": records.VERSION, "id": graph.id, **feedback_on(graph, codes).to_dict()}
    if utf16:
        add_utf16(graph.text, record["findings"])
    return record

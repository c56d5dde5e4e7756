"""`argmine feedback`"""

from typing import Annotated

import typer

from .._defaults import DEFAULT_MODEL
from .._graph.feedback import DEFAULT_CODES, MESSAGES, checked, feedback_on
from .._graph.graph import ArgumentGraph
from .._io.json_lines import format_record
from .._io.texts import ReadOptions
from .._views.terminal import render_feedback
from . import common
from .jobs import Settings
from .output import Format, FormatOption, choose_format, screen_for, separated, write_json_lines
from .tables import feedback_row, write_table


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
    format: FormatOption = None,
    output: common.Output = None,
    text_column: common.TextColumn = None,
    id_column: common.IdColumn = None,
    lines: common.Lines = False,
    encoding: common.Encoding = None,
    utf16: common.Utf16 = False,
    gpu_id: common.GpuId = -1,
) -> None:
    """Say what each essay's structure lacks. That is no basis for a grade."""
    from .._tasks.feedback import feedback_record
    from .._views.report import CAVEAT, render_report

    codes = set(MESSAGES if everything else DEFAULT_CODES) | set(enable or ())
    feedback_on(ArgumentGraph(""), codes)  # an unknown code is refused before the model loads
    chosen = choose_format(format, output, list(Format))
    options = ReadOptions(text_column, id_column, lines, encoding)
    with Settings(paths, options, output, gpu_id).graphs(model) as graphs:
        if chosen == Format.html:
            common.write_text(render_report(graphs, codes), output)
        elif chosen in (Format.jsonl, Format.json):
            records = (feedback_record(graph, codes, utf16) for graph in graphs)
            write_json_lines(map(format_record, records), output, chosen)
        elif chosen == Format.csv and output is not None:
            write_table((feedback_row(g, feedback_on(g, codes)) for g in graphs), output)
        else:
            screen = screen_for(output)
            blocks = (render_feedback(graph, feedback_on(graph, codes), screen) for graph in graphs)
            common.write_text(separated(blocks), output)
            common.notify(f"note: checked for {checked(codes)}. {CAVEAT}")

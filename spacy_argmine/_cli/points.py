"""`argmine points`"""

from pathlib import Path
from typing import Annotated

import typer

from .._defaults import DEBATE_MODEL, POINTS_MODEL
from .._errors import ArgmineError
from .._io.guard import check_output
from .._io.json_lines import format_record
from .._io.texts import ReadOptions, texts_at
from .._views.points import COLUMNS, point_rows, render_points, render_points_page
from . import common
from .jobs import Settings
from .output import Format, FormatOption, choose_format, screen_for, write_json_lines
from .tables import write_table


def points(
    paths: common.Paths,
    topic: Annotated[
        str | None,
        typer.Option("--topic", "-t", help="A proposal, to count for and against. Default: none."),
    ] = None,
    key_points: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Count against these, one in each line or row."),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(help="From 0 to 1: higher gives narrower points, and leaves more unmatched."),
    ] = None,
    author_column: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="In a table, the authors' column. Default: detected."),
    ] = None,
    model: common.ModelName = POINTS_MODEL,
    stance_model: Annotated[
        str, typer.Option(help=f"The model that tells the sides. {POINTS_MODEL} needs no download.")
    ] = DEBATE_MODEL,
    format: FormatOption = None,
    output: common.Output = None,
    text_column: common.TextColumn = None,
    id_column: common.IdColumn = None,
    lines: common.Lines = False,
    encoding: common.Encoding = None,
    gpu_id: common.GpuId = -1,
) -> None:
    """Group comments by the points that they make, and count them."""
    from .._tasks.points import points

    chosen = choose_format(format, output, list(Format))
    options = ReadOptions(text_column, id_column, lines, encoding)
    check_output(output, [key_points, stance_model])
    errors: list[ArgmineError] = []
    with Settings(paths, options, output, gpu_id).reading(model, texts_at) as texts:
        found = points(
            common.usable(texts, errors),
            topic=topic,
            key_points=key_points,
            threshold=threshold,
            author_column=author_column,
            model=model,
            stance_model=stance_model,
            gpu_id=gpu_id,
        )
        if chosen in (Format.jsonl, Format.json):
            write_json_lines((format_record(point.to_dict()) for point in found), output, chosen)
        elif chosen == Format.csv and output is not None:
            write_table(point_rows(found), output, COLUMNS)
        elif chosen == Format.html:
            common.write_text(render_points_page(topic, found), output)
        else:
            common.write_text([render_points(found, screen_for(output))], output)
    if errors:
        raise typer.Exit(1)

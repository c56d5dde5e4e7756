"""`argmine feedback`"""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .._defaults import DEFAULT_MODEL
from .._errors import ArgmineError, located
from .._feedback.feedback import Feedback, tally
from .._feedback.remarks import MESSAGES
from .._feedback.reviewer import Review, Reviewer
from .._feedback.wording import worded
from .._io.guard import check_output
from .._io.json_lines import format_record
from .._io.text import decode
from .._io.texts import ReadOptions
from .._views.feedback import feedback_row, render_feedback, render_tally
from .._views.terminal import Screen
from . import common
from .jobs import Settings
from .output import choose_format, screen_for, separated, write_json_lines
from .tables import write_table


class Format(StrEnum):
    text = "text"
    jsonl = "jsonl"
    json = "json"
    csv = "csv"
    html = "html"
    handout = "handout"


def feedback(
    paths: common.Paths,
    model: common.ModelName = DEFAULT_MODEL,
    prompt: Annotated[
        str | None, typer.Option(help="The task that was set, to check each position against.")
    ] = None,
    compare: Annotated[
        str | None,
        typer.Option(metavar="EARLIER", help="An earlier draft, or a folder or table of them."),
    ] = None,
    wording: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own wording, as JSON or YAML.")
    ] = None,
    roles: common.Roles = None,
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
    text_column: common.TextColumn = None,
    id_column: common.IdColumn = None,
    lines: common.Lines = False,
    encoding: common.Encoding = None,
    utf16: common.Utf16 = False,
    gpu_id: common.GpuId = -1,
) -> None:
    """Give each essay a checklist, its strengths and a next step. That is no basis for a grade."""
    from .._tasks.feedback import feedback_record
    from .._tasks.mining import mine
    from .._tasks.reading import read_texts
    from .._views.report import render_handouts, render_reviews

    codes = MESSAGES if everything else enable or ()
    reviewer = Reviewer(None, codes, prompt, _read_wording(wording), common.parse_roles(roles))
    chosen = choose_format(format, output, list(Format))
    check_output(output, [compare, wording])
    earlier = None
    if compare is not None:
        drafts = read_texts(
            compare, text_column=text_column, id_column=id_column, lines=lines, encoding=encoding
        )
        earlier = list(mine(drafts, model=model, gpu_id=gpu_id))
    options = ReadOptions(text_column, id_column, lines, encoding)
    with Settings(paths, options, output, gpu_id).graphs(model) as graphs:
        reviews = reviewer.review_all(graphs, earlier)
        if chosen in (Format.html, Format.handout):
            render = render_reviews if chosen == Format.html else render_handouts
            common.write_text(render(reviews, reviewer.wording), output)
        elif chosen in (Format.jsonl, Format.json):
            records = (feedback_record(review, utf16) for review in reviews)
            write_json_lines(map(format_record, records), output, chosen)
        elif chosen == Format.csv and output is not None:
            write_table(map(feedback_row, reviews), output)
        else:
            common.write_text(separated(_blocks(reviews, reviewer, screen_for(output))), output)
            common.notify(f"note: {reviewer.wording['caveat']}")


def _blocks(reviews: Iterable[Review], reviewer: Reviewer, screen: Screen) -> Iterator[str]:
    given: list[Feedback] = []
    for review in reviews:
        given.append(review.feedback)
        yield render_feedback(review, reviewer.wording, screen)
    if len(given) > 1 and (rows := tally(given)):
        yield render_tally(rows, len(given), reviewer.wording, screen)


def _read_wording(path: Path | None) -> dict[str, str] | None:
    import yaml

    if path is None:
        return None
    with located(str(path)):
        try:
            wording = yaml.safe_load(decode(path.read_bytes(), str(path)).expandtabs())
        except yaml.YAMLError as error:
            raise ArgmineError(
                f"is neither JSON nor YAML ({' '.join(str(error).split())})"
            ) from None
        if not isinstance(wording, dict):
            raise ArgmineError("must map names to sentences")
        return worded(wording)

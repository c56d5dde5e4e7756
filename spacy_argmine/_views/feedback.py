"""Feedback as the terminal, a table's row and a page's panel show it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .._feedback.feedback import Feedback
from .._feedback.readings import LINES
from .._feedback.reviewer import Review
from .._feedback.wording import quoted
from .._graph.vocabulary import FOUND, MISSING, STATUSES, UNSURE
from .about import about_columns, page_at
from .terminal import BOLD, DIM, GREEN, PLAIN, RED, Screen, heading, source_lines

#: So that no status is told by colour alone.
SIGNS = {FOUND: "✓", MISSING: "✗", UNSURE: "?"}
_STYLES = {FOUND: GREEN, MISSING: RED, UNSURE: "33"}
#: Of each kind of change. So a handout keeps to its page.
_CHANGES_SHOWN = 2


class Entry(NamedTuple):
    """A finding or a change, with the words that it is about."""

    message: str
    quotes: Sequence[str] = ()
    note: str = ""


def plain(messages: Iterable[str]) -> list[Entry]:
    return list(map(Entry, messages))


def findings(review: Review) -> list[Entry]:
    """Without the one that the checklist says already."""
    graph, feedback = review
    return [
        Entry(r.message)
        if r.is_about_all
        else Entry(r.message, [quoted(graph.text[r.start : r.end])], page_at(graph, r.start))
        for r in feedback.findings
        if r.code != "no-counter-argument"
    ]


def changes(feedback: Feedback, wording: Mapping[str, str]) -> list[Entry]:
    """Empty if there is no earlier draft."""
    if (revision := feedback.revision) is None:
        return []
    entries = [
        Entry(f"{wording[f'revision.{kind}']}: {'; '.join(wording[f'{c}.title'] for c in codes)}")
        for kind, codes in (("mended", revision.mended), ("slipped", revision.slipped))
        if codes
    ]
    for kind in ("added", "reworded", "lost"):
        if quotes := [quoted(quote.text) for quote in getattr(revision, kind)]:
            more = f"+{len(quotes) - _CHANGES_SHOWN}" if quotes[_CHANGES_SHOWN:] else ""
            entries.append(Entry(f"{wording[f'revision.{kind}']}:", quotes[:_CHANGES_SHOWN], more))
    return entries or [Entry(wording["revision.same"])]


def render_feedback(review: Review, wording: Mapping[str, str], screen: Screen = PLAIN) -> str:
    graph, feedback = review
    lines = source_lines(graph, screen)
    if not feedback.checklist:
        lines += screen.lines([(feedback.next_step, "")], "", "")
    else:
        width = max(len(wording[status]) for status in STATUSES)
        for check in feedback.checklist:
            status = f"{SIGNS[check.status]} {wording[check.status]:<{width}}  "
            parts, indent = [(f"{check.title}:", BOLD), (check.message, "")], " " * len(status)
            first, *rest = screen.lines(parts, indent, indent)
            first = first.removeprefix(screen.paint(indent, DIM))
            lines += [screen.paint(status, _STYLES[check.status]) + first, *rest]
            for quote in check.quotes:
                page = page_at(graph, quote.start)
                parts = [(quoted(quote.text), DIM), *([(f"[{page}]", DIM)] if page else [])]
                lines += screen.lines(parts, indent, indent)
        lines += _section(wording["heading.strengths"], plain(feedback.strengths), screen)
        steps = [Entry(feedback.next_step), *findings(review)]
        lines += _section(wording["heading.next"], steps, screen)
    lines += _section(wording["heading.revision"], changes(feedback, wording), screen)
    return "\n".join(lines) + "\n"


def _section(title: str, entries: Iterable[Entry], screen: Screen) -> Iterator[str]:
    for number, (message, quotes, note) in enumerate(entries):
        if not number:
            yield ""
            yield from screen.lines([(title, BOLD)], "", "")
        yield from screen.lines(
            [(message, ""), *([(f"[{note}]", DIM)] if note else [])], "* ", "  "
        )
        for quote in quotes:
            yield from screen.lines([(quote, DIM)], "  ", "  ")


def render_tally(
    rows: Sequence[Mapping[str, Any]], essays: int, wording: Mapping[str, str], screen: Screen
) -> str:
    """`rows` are those of `tally`."""
    lines = heading(f"{wording['heading.class']} ({essays})", screen)
    for row in rows:
        figures = ", ".join(f"{wording[s].lower()} {row[s]}" for s in (MISSING, UNSURE, FOUND))
        lines += screen.lines([(f"{row['title']}:", BOLD), (figures, "")], "", "  ")
    return "\n".join(lines) + "\n"


def feedback_row(review: Review) -> dict[str, Any]:
    graph, feedback = review
    advice = (
        r.message if r.is_about_all else f'{r.message} "{graph.text[r.start : r.end]}"'
        for r in feedback.findings
    )
    row: dict[str, Any] = {
        "document": graph.id,
        "position_text": feedback.position,
        **dict.fromkeys(LINES),
        **{check.code: check.status for check in feedback.checklist},
        "strengths": " ".join(feedback.strengths),
        "next_step": feedback.next_step,
    }
    if revision := feedback.revision:
        row |= {"mended": ", ".join(revision.mended), "slipped": ", ".join(revision.slipped)}
        for kind in ("added", "reworded", "lost"):
            row[kind] = "\n".join(quote.text for quote in getattr(revision, kind))
    return {
        **row,
        **feedback.counts,
        "findings": ", ".join(remark.code for remark in feedback.findings),
        "advice": "\n".join(advice),
        **about_columns(graph),
    }

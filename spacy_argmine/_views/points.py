"""Counted key points: in the terminal, as a page with bars, and as the rows of a table."""

from collections.abc import Iterator, Sequence
from typing import Any

from .._graph.points import KeyPoint, Quotation
from .markup import fill
from .terminal import BOLD, DIM, PLAIN, Screen, heading, printable, side_style

UNMATCHED = "Matched no point"
COLUMNS = ("point", "key_point", "stance", "count", "authors", "source", "start", "end", "text")
#: The terminal shows this many quotations under each point.
_QUOTED = 2


def citation(quotation: Quotation) -> str:
    place = f"{quotation.path or quotation.source} [{quotation.start}:{quotation.end}]"
    page = f"p. {quotation.page}" if quotation.page else None
    return ", ".join(filter(None, (place, page, quotation.author and f"by {quotation.author}")))


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tally(point: KeyPoint) -> str:
    authors = "" if point.authors is None else f" by {_plural(point.authors, 'author')}"
    return f"{_plural(point.count, 'comment')}{authors}"


def _comments(points: Sequence[KeyPoint]) -> int:
    return len({(member.source, member.path) for point in points for member in point.members})


def summary(points: Sequence[KeyPoint]) -> str:
    named = [point for point in points if point.text is not None]
    total = _plural(_comments(points), "comment")
    return f"{_plural(len(named), 'point')}, made in {_comments(named):,} of {total}."


def sides(points: Sequence[KeyPoint]) -> list[tuple[str | None, str, list[KeyPoint]]]:
    """Each stance with its title. Without any stance, there is one side and it has no title."""
    stances = list(dict.fromkeys(point.stance for point in points))
    found = []
    for stance in sorted(stances, key=lambda stance: (stance is None, stance != "For")):
        own = [point for point in points if point.stance == stance]
        title = f"{stance or 'Neither side'}: {_plural(_comments(own), 'comment')}"
        found.append((stance, "" if stances == [None] else title, own))
    return found


def render_points(points: Sequence[KeyPoint], screen: Screen = PLAIN) -> str:
    lines = [summary(points)]
    for stance, title, own in sides(points):
        lines += ["", *heading(title or None, screen)]
        width = len(str(max(point.count for point in own)))
        for point in own:
            name = (point.text, BOLD) if point.text else (f"({UNMATCHED.lower()})", DIM)
            count, indent = f"{point.count:>{width}}  ", " " * (width + 2)
            lines += screen.lines([name, (f"[{tally(point)}]", side_style(stance))], count, indent)
            others = dict.fromkeys(printable(m.text) for m in point.members if m.text != point.text)
            for text in list(others)[:_QUOTED]:
                lines += screen.lines([(f'"{text}"', DIM)], f"{indent}- ", f"{indent}  ")
    return "".join(f"{line}\n" for line in lines)


def render_points_page(topic: str | None, points: Sequence[KeyPoint]) -> Iterator[str]:
    return fill(
        "points.html",
        title=topic or "Key points",
        summary=summary(points),
        sides=sides(points),
        most=max((point.count for point in points if point.text is not None), default=0) or 1,
        unmatched=UNMATCHED,
        tally=tally,
        citation=citation,
    )


def point_rows(points: Sequence[KeyPoint]) -> Iterator[dict[str, Any]]:
    """A row for each statement, and one for a point that has none."""
    for number, point in enumerate(points, 1):
        values = number, point.text, point.stance, point.count, point.authors
        about = dict(zip(COLUMNS, values, strict=False))
        if point.text is None:
            about |= {"point": None, "key_point": f"({UNMATCHED.lower()})"}
        yield from [about | member.to_dict() for member in point.members] or [about]

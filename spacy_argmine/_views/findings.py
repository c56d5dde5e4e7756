"""Ranked claims and evidence as a list."""

from collections.abc import Sequence
from itertools import groupby

from .._graph.findings import Finding
from .about import page_number
from .terminal import DIM, PLAIN, Screen, heading, printable, side_style


def details(finding: Finding) -> str:
    """Its type, score and source."""
    page = page_number(finding.metadata, finding.start)
    parts = [
        finding.evidence_type,
        f"{finding.score:.2f}",
        f"{finding.path or finding.source} [{finding.start}:{finding.end}]",
        f"p. {page}" if page else None,
        f"{finding.duplicates} more like it" if finding.duplicates else None,
    ]
    return ", ".join(filter(None, parts))


def render_findings(findings: Sequence[Finding], screen: Screen = PLAIN) -> str:
    lines: list[str] = []
    for kind, group in groupby(findings, key=lambda finding: finding.kind):
        if lines:
            lines.append("")
        lines += heading(kind, screen)
        for number, finding in enumerate(group, 1):
            lines += screen.lines([(finding.text, "")], f"{number:>2}. ", "    ")
            side = screen.paint(f"{finding.stance}, ", side_style(finding.stance))
            about = screen.paint(printable(details(finding)), DIM)
            lines.append(f"    {side}{about}" if finding.stance else f"    {about}")
    return "".join(f"{line}\n" for line in lines)

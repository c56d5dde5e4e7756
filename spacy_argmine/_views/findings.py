"""Ranked claims and evidence as a list."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from .._graph.findings import Finding
from .terminal import printable


def render_findings(findings: Sequence[Finding], width: int | None = None) -> str:
    """Wraps at `width`, if given."""
    lines: list[str] = []
    for kind, group in groupby(findings, key=lambda finding: finding.kind):
        lines += [""] * bool(lines) + [f"== {printable(kind)} =="]
        for number, finding in enumerate(group, 1):
            text, first = printable(finding.text), f"{number:>2}. "
            if width is None:
                lines.append(first + text)
            else:
                indents = {"initial_indent": first, "subsequent_indent": "    "}
                lines += textwrap.wrap(text, max(width, 24), **indents)  # type: ignore[arg-type]
            details = [
                finding.stance,
                finding.evidence_type,
                f"{finding.score:.2f}",
                f"{finding.path or finding.source} [{finding.start}:{finding.end}]",
                f"{finding.duplicates} more like it" if finding.duplicates else None,
            ]
            lines.append("    " + printable(", ".join(filter(None, details))))
    return "".join(f"{line}\n" for line in lines)

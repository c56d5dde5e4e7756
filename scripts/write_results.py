"""Fill the manual's tables from the files in metrics/."""

import re

from tables import ROOT, feedback, graphs, papers, points, speed, topics

PAGES = sorted((ROOT / "docs").glob("*.md"))
#: A block names the function that gives its rows.
_BLOCK = re.compile(r"(<!-- table: (\w+) -->\n)(?:\|.*\n)*")
_MODULES = (feedback, graphs, papers, points, speed, topics)


def render(page: str) -> str:
    def fill(match: re.Match[str]) -> str:
        [table] = (getattr(module, match[2]) for module in _MODULES if hasattr(module, match[2]))
        header, *rows = table()
        cells = ([f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in rows)
        lines = (header, ["---"] * len(header), *cells)
        return match[1] + "".join(f"| {' | '.join(line)} |\n" for line in lines)

    return _BLOCK.sub(fill, page)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(render(page.read_text(encoding="utf-8")), encoding="utf-8")

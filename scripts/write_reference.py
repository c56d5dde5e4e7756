"""Write docs/reference.md from the docstrings of the public names."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.pipeline import Pipe

import spacy_argmine
from spacy_argmine import tools

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"
HEAD = """# API reference

`python scripts/write_reference.py` makes this page from the docstrings. The examples follow
`import spacy_argmine` and `from spacy_argmine import tools`, in a checkout. [Python API](api.md) is
the introduction.
"""


def example_of(value: Any) -> str:
    return textwrap.dedent((inspect.getdoc(value) or "").partition("\nExample:\n")[2])


def signature(value: Any) -> str:
    """Without the annotations, which an editor shows better."""
    own = inspect.signature(value)
    shown = [
        p.replace(annotation=p.empty)
        for p in own.parameters.values()
        if p.name != "self" and not p.name.startswith("_")
    ]
    return str(own.replace(parameters=shown, return_annotation=own.empty))


def description(value: Any) -> Iterator[str]:
    prose, _, arguments = (inspect.getdoc(value) or "").split("\nExample:")[0].partition("\nArgs:")
    yield prose.strip()
    if found := re.findall(r"^ {4}(\S+): (.*(?:\n {8}.*)*)", arguments, re.MULTILINE):
        yield "\n".join(f"- `{name}`: {' '.join(text.split())}" for name, text in found)
    if example := example_of(value):
        yield f"```py\n{example}\n```"


def members(kind: type) -> Iterator[str]:
    for name, member in vars(kind).items():
        function = getattr(member, "fget", getattr(member, "__func__", member))
        if not name.startswith("_") and inspect.isfunction(function) and function.__doc__:
            call = "" if isinstance(member, property) else signature(getattr(kind, name))
            yield f"- `{name}{call}`: {' '.join(function.__doc__.split())}"


def entry(name: str, value: Any) -> Iterator[str]:
    yield f"### {name}"
    if not callable(value):
        yield ", ".join(f"`{item}`" for item in value)
        return
    is_made_by_users = not (inspect.isclass(value) and issubclass(value, Pipe | Exception))
    if is_made_by_users:
        yield f"`{name}{signature(value)}`"
    yield from description(value)
    if is_made_by_users and inspect.isclass(value) and (listed := list(members(value))):
        yield "\n".join(listed)


def section(value: Any) -> str:
    if not inspect.isclass(value):
        return "Functions"
    return "Pipes" if issubclass(value, Pipe) else "Classes"


def render() -> str:
    sections: dict[str, list[str]] = {"Functions": [], "Classes": [], "Pipes": [], "Tools": []}
    for name in sorted(spacy_argmine.__all__):
        value = getattr(spacy_argmine, name)
        sections[section(value)] += entry(name, value)
    for name in sorted(tools.__all__):
        sections["Tools"] += entry(f"tools.{name}", getattr(tools, name))
    blocks = (block for title, own in sections.items() for block in (f"## {title}", *own))
    return HEAD + "".join(f"\n{block}\n" for block in blocks)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")

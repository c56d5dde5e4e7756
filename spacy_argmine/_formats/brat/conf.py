"""BRAT's `annotation.conf`: which labels exist, and which may link to which."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from ..._errors import ArgmineError
from ..._graph.graph import ArgumentGraph
from ..._graph.scheme import Scheme
from ..._io.files import read_bytes
from ..._io.text import BOM, decode

CONF = "annotation.conf"
_SECTIONS = ("entities", "relations", "events", "attributes")
_ARGUMENT = re.compile(r"([^\s,:]+)\s*:\s*([^\s,]+)")
_ANY = ("<ENTITY>", "<ANY>")


def read_conf(path: Path) -> Scheme:
    """The file does not say which units may stand without a target, so `roots` is empty."""
    sections = _sections(path)
    labels = [name for _, name, _ in sections["entities"] if name[0] not in "!<-"]
    if not labels:
        raise ArgmineError(f"{path}: has no [entities]")

    def expand(value: str, where: str) -> list[str]:
        names = [name for name in value.split("|") if name not in ("<EVENT>", "<RELATION>")]
        events = {name for _, name, _ in sections["events"] + sections["relations"]}
        if unknown := [name for name in names if name not in (*labels, *_ANY, *events)]:
            raise ArgmineError(f"{where}: {unknown[0]} is not among the [entities]")
        return [label for label in labels if label in names or set(names) & set(_ANY)]

    links: set[tuple[str, str, str]] = set()
    for where, name, rest in sections["relations"]:
        if name[0] not in "!<-" and name != "ENTITY-NESTING":
            roles = {k.lower(): v for k, v in _ARGUMENT.findall(rest) if not k.startswith("<")}
            if len(roles) != 2:
                raise ArgmineError(f"{where}: expected a line like 'supports Arg1:A, Arg2:B|C'")
            ends = (
                [roles["arg1"], roles["arg2"]] if {*roles} == {"arg1", "arg2"} else roles.values()
            )
            sources, targets = (expand(end, where) for end in ends)
            links.update(product(sources, [name], targets))
    stances: set[tuple[str, str]] = set()
    for where, name, rest in sections["attributes"]:
        roles = dict(_ARGUMENT.findall(rest))
        if name.lower() == "stance" and {"Arg", "Value"} <= roles.keys():
            stances.update(product(expand(roles["Arg"], where), roles["Value"].split("|")))
    stances.update((label, "") for label in {*labels} - {label for label, _ in stances})
    return Scheme(frozenset(), frozenset(links), frozenset(stances))


def _sections(path: Path) -> dict[str, list[tuple[str, str, str]]]:
    """Each line's place, first word and remainder, with macros filled in."""
    lines = decode(read_bytes(path), str(path)).lstrip(BOM).splitlines()
    sections: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    section, macros = "", {}
    for number, line in enumerate(map(str.strip, lines), 1):
        if match := re.fullmatch(r"\[(.*)\]", line):
            section = match[1].strip().lower().replace("spans", "entities")
        elif match := re.fullmatch(r"(<[\w-]+>)\s*=\s*(.*)", line):
            macros[match[1]] = match[2]
        elif line and not line.startswith("#"):
            filled = re.sub(r"<[\w-]+>", lambda macro: macros.get(macro[0], macro[0]), line)
            name, *rest = filled.split() or ["-"]
            sections[section].append((f"{path}:{number}", name, " ".join(rest)))
    return sections


def render_conf(graphs: Sequence[ArgumentGraph]) -> str:
    """Declares exactly what the graphs use."""
    scheme = Scheme.observe(graphs)
    holders: dict[str, set[str]] = defaultdict(set)
    values: dict[str, set[str]] = defaultdict(set)
    for graph in graphs:
        stances = [(u.label, {"Stance": u.stance}) for u in graph.units if u.stance]
        own = [(item.label, item.attributes) for item in (*graph.units, *graph.relations)]  # type: ignore[attr-defined]
        for label, attributes in (*stances, *own):
            for name, value in attributes.items():
                holders[name].add(label)
                values[name].update(["_".join(value.split())] if isinstance(value, str) else [])
    relations = [f"{label}\tArg1:{a}, Arg2:{b}" for a, label, b in sorted(scheme.links)]
    relations.append("<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>")
    attributes = [
        f"{name}\tArg:{'|'.join(sorted(labels))}"
        + (f", Value:{'|'.join(sorted(values[name]))}" if values[name] else "")
        for name, labels in sorted(holders.items())
    ]
    parts = zip(_SECTIONS, (scheme.unit_labels, relations, [], attributes), strict=True)
    return "\n".join("".join(f"{x}\n" for x in (f"[{name}]", *lines)) for name, lines in parts)

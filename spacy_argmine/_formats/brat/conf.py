"""BRAT's `annotation.conf`: which labels exist, and which may link to which."""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

from ..._errors import ArgmineError
from ..._graph.graph import ArgumentGraph
from ..._graph.scheme import Scheme
from ..._io.files import file_entry, read_bytes
from ..._io.text import BOM, decode
from .sidecar import SIDECAR, Sidecar, read_sidecar

logger = logging.getLogger("spacy_argmine")

CONF, VISUAL = "annotation.conf", "visual.conf"
_SECTIONS = ("entities", "relations", "events", "attributes")
_ARGUMENT = re.compile(r"([^\s,:]+)\s*:\s*([^\s,]+)")
_TERM = re.compile(r"[a-zA-Z0-9_-]+")
_ANY = ("<ENTITY>", "<ANY>")


def read_conf(path: Path) -> Scheme:
    """The file does not say which units may stand without a target, so `roots` is empty."""
    sections = _sections(path)
    labels = [name for _, name, _ in sections["entities"] if name[0] not in "!<-"]
    if not labels:
        raise ArgmineError(f"{path}: has no [entities]")

    undeclared: dict[str, str] = {}

    def expand(value: str, where: str) -> list[str]:
        names = [name for name in value.split("|") if name not in ("<EVENT>", "<RELATION>")]
        events = {name for _, name, _ in sections["events"] + sections["relations"]}
        for name in names:
            if name not in (*labels, *_ANY, *events):
                undeclared.setdefault(name, where)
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
    if undeclared:  # BRAT allows that, and its own examples do it
        where, names = next(iter(undeclared.values())), ", ".join(undeclared)
        logger.warning(f"{where}: passed over the types that are not among the [entities]: {names}")
    beside = path.with_name(SIDECAR)
    real = (read_sidecar(file_entry(beside)) if beside.is_file() else Sidecar()).names
    return Scheme(
        frozenset(),
        frozenset((real.get(a, a), real.get(r, r), real.get(b, b)) for a, r, b in links),
        frozenset((real.get(label, label), real.get(s, s)) for label, s in stances),
    )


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
                values[name].update([value] if isinstance(value, str) else [])
    relations = [f"{label}\tArg1:{a}, Arg2:{b}" for a, label, b in sorted(scheme.links)]
    relations.append("<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>")
    attributes = [
        f"{name}\tArg:{'|'.join(sorted(labels))}"
        + (f", Value:{'|'.join(sorted(values[name]))}" if values[name] else "")
        for name, labels in sorted(holders.items())
    ]
    parts = zip(_SECTIONS, (scheme.unit_labels, relations, [], attributes), strict=True)
    return "\n".join("".join(f"{x}\n" for x in (f"[{name}]", *lines)) for name, lines in parts)


def render_visual(names: Mapping[str, str]) -> str:
    """Has BRAT show each name as it is really spelt."""
    shown = {new: " ".join(real.replace("|", " ").split()) for real, new in names.items()}
    lines = [f"{new} | {real}\n" for new, real in shown.items() if real and _TERM.fullmatch(new)]
    return f"[labels]\n{''.join(lines)}\n[drawing]\n"

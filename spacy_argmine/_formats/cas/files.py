"""UIMA CAS as INCEpTION exports and imports it, in XMI and in JSON."""

import io
import json
import logging
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from ..._errors import ArgmineError, attempt, located
from ..._graph.graph import ArgumentGraph
from ..._graph.units import Relation, Unit
from ..._io.files import Entry, file_entry, unpacked_entries
from ..._io.output import Files
from ..._io.texts import check_limits
from ..._io.xml import NOT_XML, parse_xml, xml_text
from ..documents import Outcomes, common_folder, read_json
from ..names import named
from .layers import SOURCE, TARGET, Layer, layers_of, read_graph

logger = logging.getLogger("spacy_argmine")

TYPE_SYSTEM = "TypeSystem.xml"
_JSON_KEY = "%FEATURE_STRUCTURES"
#: In a project's export: a document before anyone annotated it, and settings.
_NO_ANNOTATIONS = re.compile(r"(?:^|/)(?:INITIAL_CAS|exportedproject[^/]*)\.\w+$")
#: In a project's export: the stage, the document, and the annotator.
_IN_PROJECT = re.compile(r"(?:^|/)(annotation|curation)/([^/]+)/([^/]+)$")


def _cassis() -> Any:
    try:
        import cassis
    except ImportError:
        raise ArgmineError("UIMA CAS needs an extra: pip install 'spacy-argmine[cas]'") from None
    return cassis


@contextmanager
def _reading(name: str, what: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", UserWarning)  # as for offsets that fit no text
            yield
    except ArgmineError:
        raise
    except Exception as error:  # cassis raises whatever a missing or odd value leads to
        raise ArgmineError(f"{name}: is not {what} ({error})") from None


def is_cas_json(entry: Entry) -> bool:
    data = entry.read() if entry.path.suffix.lower() == ".json" else b""
    return _JSON_KEY.encode() in data.replace(b"\0", b"")


def read_cas(source: Path) -> Outcomes:
    """One file, a folder, a document's zip or a project's. XMI needs a type system beside it."""
    _cassis()
    entries = unpacked_entries(source)
    if source.suffix.lower() == ".xmi":
        entries += [file_entry(p) for p in source.parent.glob("*.xml")]
    systems = [e for e in entries if e.path.name.lower() == TYPE_SYSTEM.lower()]
    documents = [
        entry
        for entry in entries
        if not _NO_ANNOTATIONS.search(str(entry.path))
        and (entry.path.suffix.lower() == ".xmi" or is_cas_json(entry))
    ]
    if not documents:
        raise ArgmineError(f"{source}: holds no UIMA CAS in XMI or JSON")
    for name, entry in _name_documents(source, documents):
        yield attempt(_read, entry, systems, name)


def _name_documents(source: Path, entries: Sequence[Entry]) -> Iterator[tuple[str, Entry]]:
    """Of a project: a document's curation if it has one, and else each annotator's version."""
    matches = [_IN_PROJECT.search(str(entry.path.with_suffix(""))) for entry in entries]
    if not any(matches):
        wrapper = common_folder(source, (entry.path for entry in entries))
        for entry in entries:
            yield entry.path.relative_to(wrapper).with_suffix("").as_posix(), entry
        return
    curated = {match[2] for match in matches if match and match[1] == "curation"}
    for match, entry in zip(matches, entries, strict=True):
        if match is None or (match[1] == "annotation" and match[2] in curated):
            logger.info(f"{entry.name}: is passed over for the annotated or curated version")
        else:
            document = PurePosixPath(match[2]).stem
            yield document if match[1] == "curation" else f"{match[3]}/{document}", entry


def _read(entry: Entry, systems: Sequence[Entry], name: str) -> ArgumentGraph:
    places = {}
    if entry.path.suffix.lower() == ".xmi":
        text = xml_text(entry)
        ids = ((e.get("xmi:id", ""), at) for e, at in parse_xml(text, entry.name)[1].items())
        places = {int(key): where for key, where in ids if key.isdecimal()}
        above = [system for system in systems if system.path.parent in entry.path.parents]
        if not above:
            raise ArgmineError(f"{entry.name}: needs the {TYPE_SYSTEM} that was exported with it")
        typesystem = read_type_system(max(above, key=lambda system: len(system.path.parts)))
        with _reading(entry.name, "a CAS of its type system"):
            cas = _cassis().load_cas_from_xmi(io.BytesIO(text.encode()), typesystem=typesystem)
    else:
        record = read_json(entry)
        with _reading(entry.name, "a UIMA CAS"):
            cas = _cassis().load_cas_from_json(json.dumps(record))
    with located(entry.name):
        check_limits(cas.sofa_string or "")
    return read_graph(cas, name, places, entry.name)


def read_type_system(entry: Entry) -> Any:
    text = xml_text(entry)
    parse_xml(text, entry.name)
    with _reading(entry.name, "a UIMA type system"):
        return _cassis().load_typesystem(io.BytesIO(text.encode()))


def cas_files(
    graphs: Iterable[ArgumentGraph], lang: str, *, as_json: bool, like: Path | None = None
) -> Files:
    """`like` is a project's type system, whose layers are used in place of the basic ones."""
    documents = list(named(graphs))
    typesystem = read_type_system(file_entry(like)) if like else _basic_types(documents)
    layers, dropped = layers_of(typesystem), set[str]()
    for name, graph in documents:
        with located(f"document {name}"):
            if not as_json and NOT_XML.search(graph.text):
                raise ArgmineError("holds a control character, which XML cannot: use cas-json")
            cas = _cassis().Cas(typesystem)
            cas.sofa_string, cas.sofa_mime = graph.text, "text/plain"
            _annotate(cas, graph, layers, dropped)
        content = cas.to_json(pretty_print=True) if as_json else cas.to_xmi(pretty_print=True)
        yield f"{name}.{'json' if as_json else 'xmi'}", content.encode()
    if not as_json:
        yield TYPE_SYSTEM, typesystem.to_xml().encode()
    if dropped:
        logger.warning(
            f"left out what the layers have no feature for: {', '.join(sorted(dropped))}"
        )


def _basic_types(documents: Sequence[tuple[str, ArgumentGraph]]) -> Any:
    """The layers of INCEpTION's basic span and relation template, and features for the rest."""
    typesystem = _cassis().TypeSystem()
    span, relation = (typesystem.create_type(f"custom.{name}") for name in ("Span", "Relation"))
    for end in (SOURCE, TARGET):
        typesystem.create_feature(relation, end, span)
    typesystem.create_feature(span, "stance", "uima.cas.String")
    for kind, part in ((span, "units"), (relation, "relations")):
        typesystem.create_feature(kind, "label", "uima.cas.String")
        typesystem.create_feature(kind, "score", "uima.cas.Double")
        items = [item for _, graph in documents for item in getattr(graph, part)]
        for name in sorted({name for item in items for name in item.attributes}):
            taken = {feature.name.lower() for feature in kind.all_features} | {"type", "self"}
            if re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) and name.lower() not in taken:
                is_flag = all(isinstance(i.attributes.get(name, True), bool) for i in items)
                typesystem.create_feature(
                    kind, name, f"uima.cas.{'Boolean' if is_flag else 'String'}"
                )
    return typesystem


def _annotate(cas: Any, graph: ArgumentGraph, layers: Sequence[Layer], dropped: set[str]) -> None:
    def add(item: Unit | Relation, extent: Unit, more: Mapping[str, Any], **ends: Any) -> Any:
        layer = _layer_for(item.label, [x for x in layers if x.is_relation == bool(ends)])
        values = {layer.label: item.label, layer.score: item.score}
        for name, value in {**item.attributes, **more}.items():
            kind = "uima.cas.Boolean" if isinstance(value, bool) else "uima.cas.String"
            values[feature := layer.find(name.lower(), kind)] = value
            dropped.update([] if feature else [name])
        known = {name: value for name, value in values.items() if name}
        annotation = layer.type(begin=extent.start, end=extent.end, **known, **ends)
        cas.add(annotation)
        return annotation

    spans = [
        add(unit, unit, {"stance": unit.stance} if unit.stance else {}) for unit in graph.units
    ]
    dropped.update("fragments" for unit in graph.units if unit.fragments)
    for r in graph.relations:
        add(r, r.target, {}, **{SOURCE: spans[r.source.id], TARGET: spans[r.target.id]})


def _layer_for(label: str, layers: Sequence[Layer]) -> Layer:
    chosen = [layer for layer in layers if layer.type.short_name == label]
    chosen = chosen or [layer for layer in layers if layer.label]
    if len(chosen) != 1:
        found = ", ".join(layer.type.short_name for layer in chosen) or "none"
        raise ArgmineError(
            f"{label!r} needs one custom layer to go in; the type system has {found}"
        )
    return chosen[0]

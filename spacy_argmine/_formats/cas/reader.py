"""Reading UIMA CAS as INCEpTION exports it, in XMI and in JSON."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ..._errors import ArgmineError, attempt, located
from ..._graph.records import get
from ..._io.files import Entry, file_entry, unpacked_entries
from ..._io.xml import parse_xml, xml_text
from ..documents import Outcomes, read_json
from ..inception.layers import LINKS, SOURCE, TARGET, Annotation, Document, is_read, read_graphs
from ..inception.projects import name_documents, refuse_bare_backup, without_sources
from ..notices import summed_up
from ..offsets import Utf16
from ..samples import Sample
from .library import TYPE_SYSTEM, cassis, read_type_system, reading

_STRUCTURES, _LEGACY = "%FEATURE_STRUCTURES", "_referenced_fss"
_BUILT_IN = ("begin", "end", "sofa", "uiOrder", SOURCE, TARGET)
_VIEW = "_InitialView"
#: XML 1.1 may refer to control characters, and the parsers know only XML 1.0. While they run,
#: the block that Unicode keeps for a program's own use stands in.
_REFERENCE, _STAND_IN = re.compile(r"&#(?:x0*([0-9a-fA-F]{1,2})|0*(\d{1,2}));"), 0xFDD0
_CONTROLS = {*range(1, 32)} - {9, 10, 13}


def is_cas_json(sample: Sample) -> bool:
    return bool({_STRUCTURES, _LEGACY} & sample.fields) or any(
        _STRUCTURES in line for line in sample.lines if sample.json_fault
    )


@summed_up
def read_cas(source: Path) -> Outcomes:
    """One file, a folder, a document's zip or a project's. XMI needs a type system beside it."""
    entries = without_sources(unpacked_entries(source))
    if source.suffix.lower() == ".xmi":
        entries += [file_entry(p) for p in source.parent.glob("*.xml")]
    systems = [e for e in entries if e.path.name.lower() == TYPE_SYSTEM.lower()]
    documents = list(filter(_is_cas, entries))
    if not documents:
        refuse_bare_backup(source, entries)
        raise ArgmineError(f"{source}: holds no UIMA CAS in XMI or JSON")
    if any(map(_is_xmi, documents)):
        cassis()
    load = cache(read_type_system)
    outcomes = (
        attempt(_read_xmi, entry, name, systems, load)
        if _is_xmi(entry)
        else attempt(_read_json, entry, name)
        for name, entry in name_documents(source, documents)
    )
    yield from read_graphs(outcomes, source)


def _is_xmi(entry: Entry) -> bool:
    return entry.path.suffix.lower() == ".xmi"


def _is_cas(entry: Entry) -> bool:
    data = entry.read().replace(b"\0", b"") if entry.path.suffix.lower() == ".json" else b""
    return _is_xmi(entry) or any(key.encode() in data for key in (_STRUCTURES, _LEGACY))


def _read_xmi(
    entry: Entry, name: str, systems: Sequence[Entry], load: Callable[[Entry], Any]
) -> Document:
    text, restore = _as_xml_1_0(xml_text(entry))
    ids = ((e.get("xmi:id", ""), at) for e, at in parse_xml(text, entry.name)[1].items())
    places = {int(key): where for key, where in ids if key.isdecimal()}
    above = [system for system in systems if system.path.parent in entry.path.parents]
    if not above:
        raise ArgmineError(f"{entry.name}: needs the {TYPE_SYSTEM} that was exported with it")
    typesystem = load(max(above, key=lambda system: len(system.path.parts)))
    with reading(entry.name, "a CAS of its type system"):
        cas = cassis().load_cas_from_xmi(io.BytesIO(text.encode()), typesystem=typesystem)
    document = Document(name, entry.name, (cas.sofa_string or "").translate(restore))
    for item in cas.select_all():
        if is_read(item.type.name):
            features = [feature.name for feature in item.type.all_features]
            values = {k: _plain(item.get(k), restore) for k in features if k not in _BUILT_IN}
            found = Annotation(item.type.name, places.get(item.xmiID, entry.name), values)
            if SOURCE in features and TARGET in features:
                source, target = (getattr(item.get(end), "xmiID", None) for end in (SOURCE, TARGET))
                found.ends = source, target
            elif "begin" in features:
                found.extent = item.begin or 0, item.end or 0
            document.annotations[item.xmiID] = found
    return document


def _as_xml_1_0(text: str) -> tuple[str, dict[int, int]]:
    """Also gives the table that brings its control characters back."""
    restore = {}

    def stand_in(match: re.Match[str]) -> str:
        code = int(match[1], 16) if match[1] else int(match[2])
        if code not in _CONTROLS:
            return match[0]
        restore[_STAND_IN + code] = code
        return chr(_STAND_IN + code)

    return _REFERENCE.sub(stand_in, text), restore


def _plain(value: Any, restore: Mapping[int, int]) -> Any:
    if isinstance(value, str):
        return value.translate(restore)
    if value is None or isinstance(value, int | float):
        return value
    elements = getattr(value, "elements", [value]) or []
    if all(isinstance(element, str) for element in elements):
        return [element.translate(restore) for element in elements]
    return LINKS


def _read_json(entry: Entry, name: str) -> Document:
    """Without cassis, which refuses the types that INCEpTION uses but does not declare."""
    record = read_json(entry)
    with located(entry.name):
        if get(record, _LEGACY, Mapping, None) is not None:
            raise ArgmineError("is the legacy JSON of a CAS; export it as UIMA CAS JSON 0.4.0")
        found = get(record, _STRUCTURES, (list, Mapping))
        if isinstance(found, Mapping):
            found = [{"%ID": int(k) if k.isdecimal() else k, **get(found, k, dict)} for k in found]
        structures = {get(item, "%ID", int): item for item in found}
        sofas = {
            key: item
            for key, item in structures.items()
            if item.get("%TYPE") == "uima.cas.Sofa" and item.get("sofaID", _VIEW) == _VIEW
        }
        if not sofas:
            raise ArgmineError("is a CAS without a text")
        sofa = min(sofas)
        document = Document(name, entry.name, get(sofas[sofa], "sofaString", str, ""))
        index = Utf16(document.text).index
        view = get(get(record, "%VIEWS", Mapping, {}), _VIEW, Mapping, {})
        members = {key for key in get(view, "%MEMBERS", list, structures) if isinstance(key, int)}
        for key, item in structures.items():
            layer = get(item, "%TYPE", str)
            if is_read(layer) and key in members and item.get("@sofa") == sofa:
                where = f"{entry.name}: annotation {key}"
                own = Annotation(layer, where, _json_values(item, structures))
                if f"@{SOURCE}" in item or f"@{TARGET}" in item:
                    own.ends = get(item, f"@{SOURCE}", int, 0), get(item, f"@{TARGET}", int, 0)
                elif "end" in item:
                    own.extent = index(get(item, "begin", int, 0)), index(get(item, "end", int, 0))
                document.annotations[key] = own
    return document


def _json_values(item: Mapping[str, Any], structures: Mapping[int, Any]) -> dict[str, Any]:
    """`@` marks a reference, such as to an array, and `#` a number that is not finite."""
    values = {}
    for key, value in item.items():
        name = key.lstrip("@")
        if key.startswith(("%", "#")) or name in _BUILT_IN:
            continue
        if key.startswith("@") and value is not None:
            array = structures.get(get(item, key, int), {})
            value = get(array, "%ELEMENTS", list, []) if _is_array(array) else [array]
        if isinstance(value, list | dict):
            value = list(value) if all(isinstance(element, str) for element in value) else LINKS
        values[name] = value
    return values


def _is_array(structure: Mapping[str, Any]) -> bool:
    return str(structure.get("%TYPE")).endswith(("Array", "[]"))

"""Telling a corpus's format from its path and its first record."""

from pathlib import Path

from .._errors import ArgmineError, attempt
from .._io.files import unpacked_entries, walk
from .._io.json_lines import parse_line, read_lines
from .cas.files import is_cas_json
from .table import SUFFIXES

_BY_SUFFIX = {suffix: name for name, suffix in SUFFIXES.items()}


def _format_of_records(path: Path) -> str | None:
    """Of a table or of JSON lines that are not our own."""
    if path.suffix.lower() != ".jsonl":
        return "pairs" if path.suffix.lower() in (".csv", ".tsv") else None
    first = next(read_lines(path), None)
    record = first and attempt(parse_line, *first, lambda value: value)
    fields: set[str] = set(record) if isinstance(record, dict) else set()
    if "units" in fields:
        return "genres" if "judged" in fields else None
    return "pairs" if fields - {"id", "text"} else None


def detect(path: Path) -> str:
    if path.is_file() and (format := _format_of_records(path)):
        return format
    names = [file.name.lower() for file in (walk(path) if path.is_dir() else [path])]
    formats = {_BY_SUFFIX[s] for name in names if (s := Path(name).suffix) in _BY_SUFFIX}
    if len(formats) > 1:  # other programs name their files so too
        formats -= {"conll", "conll-abs"}
    if any(name.endswith(".ann") for name in names):
        return "brat"
    if not formats:
        formats = _formats_of_documents(path)
    if len(formats) != 1:
        found = f"it holds {' and '.join(sorted(formats))}" if formats else _EXPECTED
        raise ArgmineError(
            f"{path}: cannot tell the corpus format; {found}. Name one with `format`"
        )
    return formats.pop()


_EXPECTED = (
    "expected BRAT (.ann files), UIMA CAS, CDCP or microtexts in a folder or .zip, or a "
    f"{', '.join(SUFFIXES.values())}, .csv or .tsv file"
)


def _formats_of_documents(path: Path) -> set[str]:
    """The formats with a file for each document, which may lie in archives."""
    entries = unpacked_entries(path)
    endings = {"brat": ".ann", "cdcp": ".ann.json", "xmi": ".xmi"}
    names = [entry.path.name.lower() for entry in entries]
    if found := {k for k, ending in endings.items() if any(n.endswith(ending) for n in names)}:
        return found
    if any(map(is_cas_json, entries)):
        return {"cas-json"}
    return {"microtexts"} if any(name.endswith(".xml") for name in names) else set()

"""Telling a corpus's format by the signs that the table lists."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from .._errors import ArgmineError
from .._io.files import list_entries, unpacked_entries
from .inception.projects import without_sources
from .samples import Sample, is_packed
from .table import FORMATS, PUBLISHED, SUFFIXES, TABLES, Format, Sign, Strength, resolve

#: How many files with one ending are looked into.
_FILES_SAMPLED = 30


def detect(path: Path) -> str:
    if not path.exists():
        raise ArgmineError(f"{path}: no such file or folder")
    formats = FORMATS | PUBLISHED
    found: set[str] = set()
    samples = []
    if not is_packed(path):
        entries = without_sources(list_entries(path))
        samples = [Sample(entry, path / entry.path if path.is_dir() else path) for entry in entries]
        if path.is_dir():
            formats = {k: f for k, f in formats.items() if f.finds_files or k in SUFFIXES}
        found = _shown(samples, formats)
    if not found and (path.is_dir() or is_packed(path)):
        packed = [Sample(entry) for entry in without_sources(unpacked_entries(path))]
        found = _shown(packed, {k: f for k, f in formats.items() if f.finds_files})
        if not found and (inside := _shown(packed, FORMATS)) and is_packed(path):
            raise ArgmineError(f"{path}: unpack it first, to read the {min(inside)} in it")
    if len(found) == 1:
        return found.pop()
    cause = f"it holds {' and '.join(sorted(found))}" if found else _what_fails(path, samples)
    raise ArgmineError(f"{path}: cannot tell the corpus format; {cause}. Name one with `format`")


def _shown(samples: Sequence[Sample], formats: dict[str, Format]) -> set[str]:
    """The formats of the strongest signs that any file shows."""
    for strength in Strength:
        found = {
            name
            for name, format in formats.items()
            if any(_shows(samples, sign) for sign in format.signs if sign.strength == strength)
        }
        if found:
            return found
    return set()


def _shows(samples: Sequence[Sample], sign: Sign) -> bool:
    for ending in sign.endings:
        named = (sample for sample in samples if sample.name.endswith(ending))
        if any(not sign.test or resolve(sign.test)(s) for s in islice(named, _FILES_SAMPLED)):
            return True
    return False


def _what_fails(path: Path, samples: Sequence[Sample]) -> str:
    if path.is_dir() or is_packed(path):
        return "none of its files fits a known one"
    [sample] = samples
    if not sample.lines:
        return "it is empty"
    if sample.name.endswith(TABLES):
        return (
            "it fits none: a table of spans has the columns text, start, end and label, "
            "and a table of pairs topic and text"
        )
    if sample.fields:
        return f"none has records with the fields {', '.join(sorted(sample.fields)[:12])}"
    return sample.json_fault or "it fits none"

"""The folders of a project's export."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..._errors import ArgmineError
from ..._io.files import Entry
from ..documents import common_folder

logger = logging.getLogger("spacy_argmine")

_SETTINGS = re.compile(r"exportedproject[^/]*\.json")
#: The stage, the document, and the annotator, whose archive may be unpacked into a folder.
_VERSION = re.compile(r"(?:^|/)(annotation|curation)/([^/]+)/(?:[^/]+/)?([^/]+)$")
#: Of the files that a project takes in. Any other dot belongs to the document's name.
_EXTENSION = re.compile(
    r"(?<=.)\.(?:ann|bin|conllu?|csv|docx?|json|m?html?|md|nif|pdf|tcf|te?xt|tsv|xm[il]|zip)$", re.I
)


def without_sources(entries: list[Entry]) -> list[Entry]:
    """Leaves out a project's settings, and its documents from before anyone annotated them."""
    projects = [entry.path.parent for entry in entries if _SETTINGS.fullmatch(entry.path.name)]
    sources = [folder / "source" for folder in projects]
    return [
        entry
        for entry in entries
        if not _SETTINGS.fullmatch(entry.path.name)
        and (not entry.path.name.startswith("INITIAL_CAS.") or entry.path.suffix == ".ser")
        and not any(map(entry.path.is_relative_to, sources))
    ]


def refuse_bare_backup(source: Path, entries: Sequence[Entry]) -> None:
    if any(entry.path.suffix.lower() == ".ser" for entry in entries):
        raise ArgmineError(
            f"{source}: has its annotations only as .ser files, which only INCEpTION can read; "
            "export the project again with a secondary format, such as UIMA CAS XMI"
        )


def name_documents(source: Path, entries: Sequence[Entry]) -> list[tuple[str, Entry]]:
    """Of a project: a document's curation if it has one, and else each annotator's version."""
    matches = [_VERSION.search(str(entry.path.with_suffix(""))) for entry in entries]
    if not any(matches):
        wrapper = common_folder(source, (entry.path for entry in entries))
        return [(e.path.relative_to(wrapper).with_suffix("").as_posix(), e) for e in entries]
    curated = {match[2] for match in matches if match and match[1] == "curation"}
    stems = Counter(_EXTENSION.sub("", name) for name in {match[2] for match in matches if match})
    named = {}
    for match, entry in zip(matches, entries, strict=True):
        if match is None or (match[1] == "annotation" and match[2] in curated):
            logger.info(f"{entry.name}: is passed over for the annotated or curated version")
        else:
            stem = _EXTENSION.sub("", match[2])
            document = stem if stems[stem] == 1 else match[2]
            name = document if match[1] == "curation" else f"{match[3]}/{document}"
            named[str(entry.path)[: match.start()], name] = entry
    return [(name, entry) for (_, name), entry in named.items()]

"""The one table of formats. A new format is a module and a record here.

A record names its functions as `module:function`, so that listing the formats imports none.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Format:
    #: From a path to `Outcomes`.
    reader: str | None = None
    #: Takes the graphs, a binary file and a language, for a format that is one file.
    writer: str | None = None
    #: Takes the graphs and a language and gives `Files`, for a format that is several.
    files: str | None = None
    #: Further arguments of `writer` or `files`.
    options: Mapping[str, Any] = field(default_factory=dict)
    #: The suffix that names a format that is one file.
    suffix: str | None = None
    #: For a format that is a file a document: the suffixes that ask for just that file.
    lone_suffixes: tuple[str, ...] = ()
    takes_type_system: bool = False
    #: Whether its texts are tokens with spaces between them.
    is_tokenised: bool = False

    def write_function(self) -> Callable[..., Any]:
        return partial(resolve(self.writer or self.files or ""), **self.options)


def resolve(name: str, package: str | None = __package__) -> Any:
    module, _, function = name.partition(":")
    return getattr(import_module(f".{module}", package), function)


FORMATS = {
    "argdown": Format(writer="argdown:write_argdown", suffix=".argdown"),
    "brat": Format(reader="brat.reader:read_brat", files="brat.writer:brat_files"),
    "cas-json": Format(
        reader="cas.files:read_cas",
        files="cas.files:cas_files",
        options={"as_json": True},
        lone_suffixes=(".json", ".xaif"),
        takes_type_system=True,
    ),
    "conll": Format(
        reader="conll.eger:read_conll",
        writer="conll.eger:write_conll",
        suffix=".dat",
        is_tokenised=True,
    ),
    "conll-abs": Format(
        reader="conll.eger:read_conll",
        writer="conll.eger:write_conll",
        options={"absolute": True},
        suffix=".abs",
        is_tokenised=True,
    ),
    "conllu": Format(
        reader="conll.conllu:read_conllu", writer="conll.conllu:write_conllu", suffix=".conllu"
    ),
    "csv": Format(files="csv:csv_files"),
    "docbin": Format(reader="docbin:read_docbin", writer="docbin:write_docbin", suffix=".spacy"),
    "graphml": Format(writer="graphml:write_graphml", suffix=".graphml"),
    "jsonl": Format(reader="jsonl:read_jsonl", writer="jsonl:write_jsonl", suffix=".jsonl"),
    "microtexts": Format(reader="microtexts:read_microtexts"),
    "pairs": Format(reader="pairs:read_pairs"),
    "parquet": Format(
        reader="parquet:read_parquet", writer="parquet:write_parquet", suffix=".parquet"
    ),
    "xaif": Format(files="xaif:xaif_files", lone_suffixes=(".json", ".xaif")),
    "xmi": Format(
        reader="cas.files:read_cas",
        files="cas.files:cas_files",
        options={"as_json": False},
        takes_type_system=True,
    ),
}
WRITABLE = [name for name, format in FORMATS.items() if format.writer or format.files]
#: The formats that hold a corpus in one file, and are read too.
SUFFIXES = {name: f.suffix for name, f in FORMATS.items() if f.suffix and f.reader}

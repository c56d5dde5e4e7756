"""The one table of formats. A new format is a module and a record here.

A record names its functions as `module:function`, so that listing the formats imports none.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from importlib import import_module
from typing import Any, NamedTuple

JSON = (".json", ".jsonl", ".ndjson")
TABLES = (".csv", ".tsv")
TOKEN_TABLES = (".bio", ".iob", ".iob2", ".conll", ".dat", ".tsv", ".txt")


class Strength(IntEnum):
    """Where the files show several formats, the strongest sign decides."""

    CERTAIN = 1
    CLEAR = 2
    LIKELY = 3
    WEAK = 4
    LAST = 5


class Sign(NamedTuple):
    """How a file shows its format."""

    #: Its name ends in one of these.
    endings: tuple[str, ...]
    #: From its `Sample` to whether it is of the format. Without one, the name is enough.
    test: str | None = None
    strength: Strength = Strength.CLEAR


@dataclass(frozen=True, kw_only=True)
class Format:
    #: From a path to `Outcomes`.
    reader: str | None = None
    #: Whether `reader` finds its files in a folder or an archive by itself.
    finds_files: bool = False
    signs: tuple[Sign, ...] = ()
    #: Takes the graphs, a binary file and a language, for a format that is one file.
    writer: str | None = None
    #: Takes the graphs and a language and gives `Files`, for a format that is several.
    files: str | None = None
    #: Further arguments of `writer` or `files`.
    options: Mapping[str, Any] = field(default_factory=dict)
    #: What it cannot hold and the user is told of, by the names in `losses.py`.
    loses: tuple[str, ...] = ()
    #: The suffix that names a format that is one file.
    suffix: str | None = None
    #: The suffix of a format that is one file, where that suffix does not name it.
    shared_suffix: str | None = None
    #: For a format that is a file a document: the suffixes that ask for just that file.
    lone_suffixes: tuple[str, ...] = ()
    takes_type_system: bool = False
    #: Whether its texts are tokens with spaces between them.
    is_tokenised: bool = False
    #: Whether it can hold half of a surrogate pair, which UTF-8 cannot.
    escapes_surrogates: bool = False

    def write_function(self) -> Callable[..., Any]:
        def write(graphs: Iterable[Any], *arguments: Any, **more: Any) -> Any:
            if not self.escapes_surrogates:
                graphs = map(resolve("losses:encodable"), graphs)
            graphs = resolve("losses:noting_losses")(graphs, self.loses)
            function = resolve(self.writer or self.files or "")
            return function(graphs, *arguments, **self.options, **more)

        return write


def resolve(name: str, package: str | None = __package__) -> Any:
    module, _, function = name.partition(":")
    return getattr(import_module(f".{module}", package), function)


FORMATS = {
    "aif": Format(
        reader="aif.reader:read_aif",
        finds_files=True,
        signs=(Sign((".json",), "aif.reader:is_aif", Strength.LIKELY),),
        files="aif.writer:aif_files",
        loses=("fragments",),
        lone_suffixes=(".json",),
    ),
    "argdown": Format(writer="argdown:write_argdown", suffix=".argdown"),
    "bio": Format(
        reader="conll.bio:read_bio",
        finds_files=True,
        signs=(Sign(TOKEN_TABLES, "conll.bio:is_bio", Strength.WEAK),),
        writer="conll.bio:write_bio",
        loses=("relations", "scores", "attributes", "metadata"),
        suffix=".bio",
        is_tokenised=True,
    ),
    "brat": Format(
        reader="brat.reader:read_brat",
        finds_files=True,
        signs=(Sign((".ann",), strength=Strength.CERTAIN),),
        files="brat.writer:brat_files",
    ),
    "cas-json": Format(
        reader="cas.reader:read_cas",
        finds_files=True,
        signs=(Sign((".json",), "cas.reader:is_cas_json", Strength.WEAK),),
        files="cas.writer:cas_files",
        options={"as_json": True},
        lone_suffixes=(".json", ".xaif"),
        takes_type_system=True,
    ),
    "conll": Format(
        reader="conll.eger:read_conll",
        # Other programs name their files so too.
        signs=(Sign((".dat",), "conll.eger:is_conll", Strength.WEAK),),
        writer="conll.eger:write_conll",
        suffix=".dat",
        is_tokenised=True,
    ),
    "conll-abs": Format(
        reader="conll.eger:read_conll",
        signs=(Sign((".abs",), strength=Strength.WEAK),),
        writer="conll.eger:write_conll",
        options={"absolute": True},
        suffix=".abs",
        is_tokenised=True,
    ),
    "conllu": Format(
        reader="conll.conllu:read_conllu",
        signs=(Sign((".conllu",)),),
        writer="conll.conllu:write_conllu",
        suffix=".conllu",
    ),
    "csv": Format(
        reader="csv:read_csv",
        finds_files=True,
        signs=(Sign(("documents.csv", "units.csv"), "csv:is_csv", Strength.LIKELY),),
        files="csv:csv_files",
    ),
    "docbin": Format(
        reader="docbin:read_docbin",
        signs=(Sign((".spacy",)),),
        writer="docbin:write_docbin",
        suffix=".spacy",
    ),
    "doccano": Format(
        reader="doccano:read_doccano",
        finds_files=True,
        signs=(Sign(JSON, "doccano:is_doccano"),),
        writer="doccano:write_doccano",
        loses=("fragments",),
        shared_suffix=".jsonl",
    ),
    "graphml": Format(writer="graphml:write_graphml", suffix=".graphml"),
    "jsonl": Format(
        reader="jsonl:read_jsonl",
        signs=(
            Sign((".jsonl", ".ndjson"), "jsonl:is_jsonl"),
            Sign((".jsonl",), "jsonl:is_bare", Strength.WEAK),
        ),
        writer="jsonl:write_jsonl",
        suffix=".jsonl",
        escapes_surrogates=True,
    ),
    "label-studio": Format(
        reader="label_studio:read_label_studio",
        finds_files=True,
        signs=(Sign(JSON, "label_studio:is_label_studio"),),
        writer="label_studio:write_label_studio",
        loses=("fragments",),
        shared_suffix=".json",
    ),
    "microtexts": Format(
        reader="microtexts:read_microtexts",
        finds_files=True,
        signs=(Sign((".xml",), "microtexts:is_microtext", Strength.WEAK),),
    ),
    "pairs": Format(
        reader="pairs:read_pairs",
        signs=(Sign((*JSON, *TABLES), "samples:holds_pairs", Strength.LAST),),
    ),
    "parquet": Format(
        reader="parquet:read_parquet",
        signs=(Sign((".parquet",)),),
        writer="parquet:write_parquet",
        suffix=".parquet",
    ),
    "prodigy": Format(
        reader="prodigy:read_prodigy",
        finds_files=True,
        signs=(Sign(JSON, "prodigy:is_prodigy"),),
        writer="prodigy:write_prodigy",
        loses=("fragments",),
        shared_suffix=".jsonl",
    ),
    "spans": Format(
        reader="span_table:read_spans",
        finds_files=True,
        signs=(Sign(TABLES, "span_table:is_span_table", Strength.WEAK),),
    ),
    "webanno": Format(
        reader="webanno.reader:read_webanno",
        finds_files=True,
        signs=(Sign((".tsv",), "webanno.reader:is_webanno", Strength.LIKELY),),
        files="webanno.writer:webanno_files",
        loses=("fragments", "scores", "attributes", "metadata"),
        lone_suffixes=(".tsv",),
    ),
    "xaif": Format(
        reader="aif.reader:read_aif",
        finds_files=True,
        signs=(Sign((".json", ".xaif"), "aif.reader:is_xaif", Strength.LIKELY),),
        files="aif.writer:xaif_files",
        loses=("fragments",),
        lone_suffixes=(".json", ".xaif"),
    ),
    "xmi": Format(
        reader="cas.reader:read_cas",
        finds_files=True,
        # A backup without XMI comes to this reader too, which says what to do about it.
        signs=(Sign((".xmi",), None, Strength.LIKELY), Sign((".ser",), None, Strength.LAST)),
        files="cas.writer:cas_files",
        options={"as_json": False},
        takes_type_system=True,
    ),
}
#: The published corpora that their files give away.
PUBLISHED = {
    "cdcp": Format(finds_files=True, signs=(Sign((".ann.json",), None, Strength.LIKELY),)),
    "genres": Format(finds_files=True, signs=(Sign((".jsonl",), "jsonl:is_judged"),)),
}
WRITABLE = [name for name, format in FORMATS.items() if format.writer or format.files]
#: The formats whose reader takes one file, and which a folder holds under one suffix.
SUFFIXES = {
    name: f.suffix for name, f in FORMATS.items() if f.suffix and f.reader and not f.finds_files
}

"""Join the written part of Open Arguments with those of other people's texts that are at hand."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

import srsly

from spacy_argmine import ArgmineError, ArgumentGraph, read_corpus, write_corpus
from spacy_argmine.tools import marked_graph, run_script

ASSETS = Path(__file__).parents[1] / "assets"
DEV_ONE_IN, OPENING_WORDS = 20, 220
#: An article's opening that holds none of these is taken not to argue.
ARGUING = re.compile(
    r"\b(?:argu|critic|oppon|oppos|propon|advoca|support|controvers|debat|claim|belie|conten"
    r"|should|evidence|stud(?:y|ies)|suggest)",
    re.IGNORECASE,
)


def comments(cdcp: Path) -> Iterator[ArgumentGraph]:
    """Comments of CDCP's training part, with our labels in place of theirs."""
    texts = {graph.id: graph.text.strip() for graph in read_corpus(cdcp, "cdcp")}
    for record in srsly.read_jsonl(ASSETS / "open-arguments" / "cdcp.jsonl"):
        text = texts.get(f"train/{record['id']}", "")
        if zlib.crc32(text.encode()) != record["crc32"]:
            raise ArgmineError(f"{cdcp}: comment {record['id']} is not the text that was labelled")
        yield marked_graph(text, dict(enumerate(record["marks"], 1)), f"cdcp-{record['id']}")


def openings(ce2014: Path) -> Iterator[ArgumentGraph]:
    """The first paragraphs of Wikipedia's articles, as texts that do not argue."""
    articles = {graph.text: graph.id for graph in read_corpus(ce2014, "ibm-ce-2014")}
    for text, name in articles.items():
        kept: list[str] = []
        for paragraph in filter(lambda line: len(line.split()) > 10, text.splitlines()):
            if (
                ARGUING.search(paragraph)
                or len(" ".join([*kept, paragraph]).split()) > OPENING_WORDS
            ):
                break
            kept.append(paragraph.strip())
        if len(" ".join(kept).split()) > OPENING_WORDS / 4:
            yield ArgumentGraph("\n\n".join(kept), id=f"opening-{name}")


def split_of(graph: ArgumentGraph) -> str:
    """As Open Arguments splits its own texts."""
    return "train" if zlib.crc32(str(graph.id).encode()) % DEV_ONE_IN else "dev"


def main(output: Path, found: Path, cdcp: Path, ce2014: Path) -> None:
    graphs = read_corpus(ASSETS / "open-arguments", "open-arguments")
    for path, read in ((found, read_corpus), (cdcp, comments), (ce2014, openings)):
        if path.exists():
            graphs += read(path)
        else:
            print(f"{path}: not there, so training goes without it")
    for name in ("train", "dev"):
        part = [graph for graph in graphs if split_of(graph) == name]
        write_corpus(part, output / f"{name}.spacy", "docbin", "en")
        print(f"{name}: {len(part):,} texts, {sum(len(g.text.split()) for g in part):,} words")


if __name__ == "__main__":
    run_script(main)

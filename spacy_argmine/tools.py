"""What research needs beside the main API: training and exporting runs, and preparing corpora."""

import sys as _sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import typer

from . import _registry, _startup  # noqa: F401
from ._corpus import StrPath
from ._datasets import open_arguments as _open_arguments
from ._datasets.downloads import Download
from ._errors import ArgmineError
from ._graph import pairs as _pairs
from ._graph import paragraphs as _paragraphs
from ._graph.graph import ArgumentGraph
from ._io import output as _output
from ._nn import shared as _shared
from ._tasks import shortlist as _shortlist
from ._tasks.evidence import support_scores
from ._tasks.exporting import export
from ._tasks.point_scoring import score_points
from ._tasks.shortlist import shared_stems, shortlist_scores
from ._tasks.training import train_config
from ._text import sentences as _sentences
from ._training.checkpoints import load_run
from ._training.perturbations import PERTURBATIONS, perturb

__all__ = [
    "PERTURBATIONS",
    "bm25",
    "export",
    "find_sentences",
    "keep_labels",
    "load_run",
    "marked_graph",
    "perturb",
    "read_files",
    "run_script",
    "score_points",
    "share_weights",
    "shared_stems",
    "shortlist_scores",
    "split_paragraphs",
    "support_scores",
    "train_config",
    "write_json",
]


def split_paragraphs(graphs: Iterable[ArgumentGraph]) -> list[ArgumentGraph]:
    """Make a document of each paragraph, and of a title.

    Paragraphs that a unit runs across stay together. Relations between paragraphs are left out,
    with a notice.

    Args:
        graphs: Whole texts.

    Example:
        from spacy_argmine import tools

        paragraphs = tools.split_paragraphs(spacy_argmine.read_corpus("examples/comments"))
    """
    return _paragraphs.split_paragraphs(graphs)


def find_sentences(text: str) -> list[tuple[int, int]]:
    """Give the start and end of each sentence, as `rank` finds them.

    Args:
        text: Any text. The offsets count its characters.

    Example:
        from spacy_argmine import tools

        print(tools.find_sentences("Fees should go. They deter the poor."))
    """
    return list(_sentences.find_sentences(text))


def bm25(topic: str, texts: Sequence[str]) -> list[float]:
    """Give each text's BM25 score for a topic, with English stems and stop words.

    Args:
        topic: A motion or a few words.
        texts: The collection, which also gives each word its weight.

    Example:
        from spacy_argmine import tools

        print(tools.bm25("We should ban boxing", ["Boxing damages the brain.", "Tea is hot."]))
    """
    return list(map(float, _shortlist.bm25(topic, texts)))


def keep_labels(graph: ArgumentGraph, labels: Iterable[str]) -> ArgumentGraph:
    """Give a document of pairs with only some labels, and the passages that have any of them.

    Args:
        graph: A document with a topic and scored passages.
        labels: The labels to keep. The others become unknown, and not negative.

    Example:
        from spacy_argmine import tools

        passage = spacy_argmine.Passage(0, 11, {"claim": 1, "study": 0})
        graph = spacy_argmine.ArgumentGraph("Cages harm.", topic="Zoos", passages=[passage])
        print(tools.keep_labels(graph, ["claim"]).passages)
    """
    return _pairs.restrict(graph, labels)


def marked_graph(text: str, marks: Mapping[int, tuple[int, int, str]], name: str) -> ArgumentGraph:
    """Build a graph from marks in the codes of Open Arguments.

    Args:
        text: The text, without marks.
        marks: Under each unit's number, its start, its end and its code: `M` for a thesis, `C+`
            or `C-` for a claim, and `P+3` or `P-3` for a premise that supports or attacks unit 3.
        name: The document's id.

    Example:
        from spacy_argmine import tools

        marks = {1: (0, 14, "C+"), 2: (19, 38, "P+1")}
        graph = tools.marked_graph("Fees should go, as they deter the poor.", marks, "fees")
    """
    return _open_arguments.marked_graph(text, marks, name)


def read_files(source: StrPath, pattern: str = "*") -> Iterator[tuple[str, bytes]]:
    """Give the path and the content of each file in a corpus's download, unpacked or not.

    Args:
        source: A folder or an archive. Archives inside it are opened too.
        pattern: What a file's name must match, such as "*.txt".

    Example:
        from spacy_argmine import tools

        print([name for name, _ in tools.read_files("examples/comments", "*.ann")])
    """
    if not Path(source).exists():
        raise ArgmineError(f"{source}: no such file or folder")
    entries = Download(Path(source), "its publisher").entries
    return ((str(entry.path), entry.read()) for entry in entries if entry.path.match(pattern))


def write_json(data: Any, path: StrPath) -> None:
    """Write results as the commands write their scores: indented, and whole or not at all.

    Args:
        data: Plain data.
        path: The file. Its folder is made if need be.

    Example:
        from spacy_argmine import tools

        tools.write_json({"c_f1_100": 0.7}, "metrics/mine.json")
    """
    _output.write_json(data, Path(path))


def share_weights(pipeline: StrPath) -> list[Path]:
    """Make a pipeline refer to the package's shared embeddings and tokenizers; only for a release.

    What the package lacks is added to it. Gives the shared files that the pipeline now needs.

    Args:
        pipeline: A folder in `spacy_argmine/models`.

    Example:
        from spacy_argmine import tools

        tools.share_weights("spacy_argmine/models/general")
    """
    return _shared.share_tensors(Path(pipeline))


def run_script(main: Callable[..., object], arguments: Sequence[str] | None = None) -> None:
    """Run a function as a step of `project.yml`, as `typer.run` does, and then exit.

    It takes off the quotes that `spacy project run` leaves on a path on Windows.

    Args:
        main: Its parameters are the script's arguments and options.
        arguments: By default, those of the process.

    Example:
        from contextlib import suppress
        from spacy_argmine import tools

        with suppress(SystemExit):
            tools.run_script(lambda folder: print(folder), ["'examples'"])
    """
    app = typer.Typer(add_completion=False)
    app.command()(main)
    app(_startup.without_quotes(_sys.argv[1:] if arguments is None else arguments))

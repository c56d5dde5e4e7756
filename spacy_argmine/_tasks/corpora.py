"""Converting, splitting and voting: from corpora to corpora."""

import os
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path

from .._corpus import (
    READABLE,
    StrPath,
    language_of,
    output_format,
    read_corpus,
    split_path,
    splitter,
    write_corpus,
)
from .._datasets.splits import SPLITS
from .._datasets.table import DATASETS
from .._decoding import voting
from .._doc.docs import word_extents
from .._doc.languages import blank
from .._errors import ArgmineError, located
from .._formats.conll.token_tables import all_runs
from .._graph.graph import ArgumentGraph
from .._graph.pairs import graph_of, pairs_of, restrict
from .._graph.paragraphs import split_paragraphs
from .._io.guard import guarded
from .._io.output import files_in, write_text_file
from .._metrics.pairing import pair_up
from .._progress import progress
from .._training import splits
from .._views.table import VIEWS, named_format, view

#: A path, or graphs that are read already.
Corpus = StrPath | Iterable[ArgumentGraph]
Written = dict[Path, list[ArgumentGraph]]


def path_of(corpus: Corpus) -> Path | None:
    return Path(corpus) if isinstance(corpus, str | os.PathLike) else None


def graphs_of(corpus: Corpus, skipped: list[ArgmineError] | None = None) -> list[ArgumentGraph]:
    graphs = (
        read_corpus(corpus, None, skipped)
        if isinstance(corpus, str | os.PathLike)
        else list(corpus)
    )
    if not graphs:
        raise ArgmineError(f"{path_of(corpus) or 'the corpus'}: holds no documents")
    return graphs


def language_for(corpus: Corpus) -> str:
    return language_of(path) if (path := path_of(corpus)) else "en"


def matching(golds: Sequence[ArgumentGraph], corpus: Corpus) -> list[ArgumentGraph]:
    """The documents of `corpus`, in the order of those with the same texts."""
    graphs = graphs_of(corpus)
    with located(path_of(corpus) or "the predictions"):
        return pair_up(golds, graphs)


def convert(
    source: StrPath,
    target: StrPath,
    *,
    from_format: str | None = None,
    to_format: str | None = None,
    labels: Sequence[str] | None = None,
    paragraphs: bool = False,
    roles: Mapping[str, str] | None = None,
    lang: str | None = None,
    type_system: StrPath | None = None,
    skip_errors: bool = False,
) -> Written:
    """Convert a corpus to another format, and give the graphs that went to each path.

    Args:
        source: A file, a folder or a zip archive.
        target: The same. For a published corpus, a folder gets a file for each split.
        from_format: A format or a published corpus. By default it is detected.
        to_format: A format or a view. By default, the one that the suffix of `target` names.
        labels: Keep only the pairs with these labels.
        paragraphs: Write each paragraph as a document.
        roles: For a scheme of your own, what `ArgumentGraph.with_roles` takes.
        lang: The language of the tokenizer, or "whitespace".
        type_system: A UIMA type system whose layers a CAS is to use.
        skip_errors: Leave out a document that cannot be read, with a notice.

    Example:
        spacy_argmine.convert("examples/comments", "comments.jsonl")
    """
    source, target = Path(source), Path(target)
    by_split = from_format in DATASETS and (target.is_dir() or not target.suffix)
    to_format = to_format or named_format(target) or ("docbin" if by_split else None)
    if to_format not in VIEWS or type_system:
        to_format = output_format(target, to_format, "to_format")
    inputs = [source, type_system]
    # The files of the splits are known only once the corpus is read.
    with guarded([] if by_split else [target], inputs):
        is_inside = source.resolve() in target.resolve().parents
        if is_inside and not by_split and to_format in READABLE and files_in(target):
            raise ArgmineError(f"{target}: would be read as part of {source}; move it out first")
        graphs = _chosen(source, from_format, labels, skip_errors)
    graphs = [graph.with_roles(roles) for graph in graphs] if roles else graphs
    lang = lang or language_of(source, from_format)
    written = {target: graphs}
    if by_split:
        split_of = splitter(str(from_format))
        names = sorted(set(map(split_of, graphs)), key=lambda name: (name != "train", name))
        written = {
            split_path(target, name, to_format): [g for g in graphs if split_of(g) == name]
            for name in names
        }
    if paragraphs:
        written = {path: split_paragraphs(own) for path, own in written.items()}
    with guarded(written, inputs):
        for path, own in written.items():
            shown = progress(own, "Writing", len(own))
            if to_format in VIEWS:
                write_text_file(view(to_format)(shown), path)
            else:
                write_corpus(shown, path, to_format, lang, type_system)
    return written


def _chosen(
    source: Path, format: str | None, labels: Sequence[str] | None, skip_errors: bool
) -> list[ArgumentGraph]:
    skipped: list[ArgmineError] | None = [] if skip_errors else None
    graphs = read_corpus(source, format, skipped)
    if skipped and not graphs:
        raise ArgmineError(f"{source}: has no document that can be read")
    if not labels:
        return graphs
    known = {label for graph in graphs for p in graph.passages for label in p.scores}
    if unknown := set(labels) - known:
        raise ArgmineError(f"{source}: has no label {min(unknown)!r}, only {sorted(known)}")
    return [kept for graph in graphs if (kept := restrict(graph, labels)).passages]


def split(
    source: StrPath,
    folder: StrPath,
    *,
    by: str = "topic",
    shares: str = "60:10:30",
    seed: int = 0,
    to_format: str = "docbin",
    lang: str = "en",
) -> Written:
    """Split a corpus at random into train, dev and test, and give the graphs of each file.

    Args:
        source: A corpus whose documents have topics.
        folder: Where the files go.
        by: "topic" keeps each topic in one split, and "pair" has every topic in every split.
        shares: Those of train, dev and test, or of the first two.
        seed: The same seed gives the same splits.
        to_format: The files' format.
        lang: The language of the tokenizer.

    Example:
        spacy_argmine.split("examples/pairs.csv", "splits", by="pair", to_format="jsonl")
    """
    if not re.fullmatch(r"[1-9]\d{0,8}(:\d{1,9}){1,2}", shares):
        raise ArgmineError(f"`shares` {shares}: expected whole numbers such as 60:10:30 or 90:10")
    if by not in ("topic", "pair"):
        raise ArgmineError(f"`by` cannot be {by!r}: choose topic or pair")
    to_format = output_format(Path(folder), to_format, "to_format")
    wanted = dict(zip(SPLITS, map(int, shares.split(":")), strict=False))
    paths = {name: split_path(Path(folder), name, to_format) for name in wanted}
    with guarded(paths.values(), [source]):
        found = _split(source, by, wanted, seed)
        written = {paths[name]: own for name, own in found.items()}
        for path, own in written.items():
            write_corpus(progress(own, "Writing", len(own)), path, to_format, lang)
    return written


def _split(source: StrPath, by: str, shares: dict[str, int], seed: int) -> splits.Splits:
    graphs = read_corpus(source)
    has_topics = all(g.topic for g in graphs) if by == "pair" else any(map(splits.topic_of, graphs))
    if not has_topics:
        raise ArgmineError(f"{source}: has documents without a topic")
    groups: Sequence[Hashable] = splits.groups_of(graphs, "topic")
    if by == "pair":
        graphs = [graph_of(pair, graph.id) for graph in graphs for pair in pairs_of([graph])]
        # A repeated pair goes to one split, or the test would reward remembering it.
        groups = [(graph.topic, graph.text) for graph in graphs]
    return splits.split(graphs, groups, shares, seed)


def vote(runs: Sequence[Corpus], *, lang: str | None = None) -> list[ArgumentGraph]:
    """Join several runs' predictions by a majority vote on each token's tag.

    Args:
        runs: Predictions for the same texts, as paths or graphs. The first settles a tie.
        lang: The language of the tokenizer, or "whitespace".

    Example:
        voted = spacy_argmine.vote(["examples/comments", "examples/comments"])
    """
    nlp, first = blank(lang or language_for(runs[0])), graphs_of(runs[0])
    documents = zip(first, *(matching(first, run) for run in runs[1:]), strict=True)
    chosen = []
    for number, graphs in enumerate(progress(documents, "Voting", len(first)), 1):
        words = word_extents(nlp.tokenizer(graphs[0].text), *graphs)
        for position, (run, graph) in enumerate(zip(runs, graphs, strict=True), 1):
            with located(f"{path_of(run) or f'run {position}'}: document {graph.id or number}"):
                all_runs(graph, words)
        chosen.append(voting.vote(graphs, words))
    return chosen

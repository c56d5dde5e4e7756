"""IBM's claims and evidence in articles: CE-2014 (Aharoni et al.) and CE-2015 (Rinott et al.).

A document is an article under a motion. The corpora quote their positives without offsets, so
those are searched for. A sentence that overlaps one is positive, and the others are negative.
"""

import logging
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from .._errors import ArgmineError
from .._formats.notices import summed_up
from .._graph.graph import ArgumentGraph
from .._graph.pairs import Pair
from .._graph.statements import Statement, statement_graph
from .._graph.units import Passage
from .._io.files import Entry
from .._io.tables import Row, read_bare_table, read_table, read_workbook
from .._io.text import BOM, decode
from .._text.sentences import find_sentences
from .downloads import Download
from .pair_corpora import IBM, strip_references

logger = logging.getLogger("spacy_argmine")

_NOT_A_LETTER = re.compile(r"[^a-z0-9]+")
_TYPES = ("expert", "study")


def _letters(text: str) -> str:
    """Quotations differ from their articles in case, punctuation, accents and markers."""
    return _NOT_A_LETTER.sub("", strip_references(text).lower())


class _Article:
    def __init__(self, entry: Entry, topic: str, id: str) -> None:
        self.topic, self.id = topic, id
        text = decode(entry.read(), entry.name).lstrip(BOM)
        self.text = strip_references(re.sub(r"\r*\n|\r", "\n", text))
        sentences = {e: _letters(self.text[e[0] : e[1]]) for e in find_sentences(self.text)}
        self.extents = [extent for extent, letters in sentences.items() if letters]
        self._letters = "".join(sentences.values())
        self._ends = list(accumulate(len(sentences[extent]) for extent in self.extents))
        self._positives: dict[str, set[int]] = defaultdict(set)

    def mark(self, quotation: str, labels: Sequence[str]) -> bool:
        start = first = self._letters.find(quotation) if quotation else -1
        while start >= 0:
            low, high = (bisect_right(self._ends, i) for i in (start, start + len(quotation) - 1))
            for label in labels:
                self._positives[label].update(range(low, high + 1))
            start = self._letters.find(quotation, start + 1)
        return first >= 0

    def start_of(self, quotation: str) -> int | None:
        """The offset of the sentence in which it first begins."""
        start = self._letters.find(quotation) if quotation else -1
        return self.extents[bisect_right(self._ends, start)][0] if start >= 0 else None

    def graph(self) -> ArgumentGraph:
        """As in Laha and Raykar (2016), an evidence label is known only in articles with some."""
        labels = sorted({"claim", *self._positives})
        passages = [
            Passage(*extent, {label: float(i in self._positives[label]) for label in labels})
            for i, extent in enumerate(self.extents)
        ]
        return ArgumentGraph(self.text, id=self.id, topic=self.topic, passages=passages)


def _open_ce_2015(source: Path) -> tuple[dict[str, list[_Article]], Iterator[Row], Iterator[Row]]:
    """Each motion's articles, the rows of claims, and those of evidence."""
    download = Download(source, f"{IBM}CE-EMNLP-2015.v3.zip")
    motions = {
        row["topic"]: f"{'test' if row['data-set'] == 'held-out' else 'train'}/{row['topic id']}"
        for _, row in read_table(
            download.require("motions.txt"), [["topic"], ["topic id"], ["data-set"]]
        )
    }
    files = {entry.path.name: entry for entry in download.entries}
    articles: dict[str, list[_Article]] = defaultdict(list)
    for where, row in read_table(download.require("articles.txt"), [["topic"], ["article id"]]):
        topic, name = row["topic"], f"clean_{row['article id']}.txt"
        if topic not in motions:
            raise ArgmineError(f"{where}: names a topic that is not in motions.txt")
        if name not in files:
            raise download.error(f"holds no file {name}")
        articles[topic].append(
            _Article(files[name], topic, f"{motions[topic]}-{row['article id']}")
        )
    # The two claim columns are swapped against their headers: this one quotes the article.
    claims = read_table(
        download.require("claims.txt"), [["topic"], ["text", "claim corrected version"]]
    )
    evidence = read_bare_table(
        download.require("evidence.txt"), ("topic", "claim", "text", "type 1")
    )
    return articles, claims, evidence


@summed_up
def read_ce_2015(source: Path) -> Iterator[ArgumentGraph]:
    """The "held-out" motions are the split `test`, and the rest `train`."""
    articles, claims, evidence = _open_ce_2015(source)
    _mark("claims", claims, articles)
    _mark("evidence", evidence, articles)
    return (article.graph() for group in articles.values() for article in group)


@summed_up
def read_ce_2015_links(source: Path) -> Iterator[ArgumentGraph]:
    """Each claim as a key point, and each distinct piece of evidence with the claims that it backs.

    The metadata's `article` and `start` give the sentence in which a text is first found.
    """
    articles, claims, evidence = _open_ce_2015(source)
    names: dict[tuple[str, str], str] = {}
    found: dict[tuple[str, str, bool], tuple[Row, list[str]]] = {}
    for where, row in claims:
        key = row["topic"], _letters(row["text"])
        name = found.setdefault((*key, True), ((where, row), [f"claim-{len(found)}"]))[1][0]
        names[key] = names[row["topic"], _letters(row.get("claim original text", ""))] = name
    for where, row in evidence:
        if (claim := names.get((row["topic"], _letters(row["claim"])))) is None:
            logger.warning(f"{where}: left out, as its claim is not in claims.txt")
        else:
            own = found.setdefault((row["topic"], _letters(row["text"]), False), ((where, row), []))
            own[1].append(claim)
    for number, ((topic, letters, is_claim), ((where, row), points)) in enumerate(found.items()):
        places = ((a.id, a.start_of(letters)) for a in articles.get(topic, ()))
        article, start = next((p for p in places if p[1] is not None), ("", None))
        if start is None:
            logger.warning(f"{where}: left out, as no article of its topic holds this text")
            continue
        pair = Pair(topic, strip_references(row["text"]))
        statement = Statement(pair, tuple(dict.fromkeys(points)), is_key_point=is_claim)
        yield statement_graph(statement, f"{article}-{number}", article=article, start=start)


@summed_up
def read_ce_2014(source: Path) -> Iterator[ArgumentGraph]:
    """It has no split of its own, so each id begins with `all`."""
    download = Download(source, f"{IBM}CE-ACL-2014.v0.zip")
    tables = {
        kind: list(
            read_workbook(download.require(name), [["topic"], ["article"], ["text", column]])
        )
        for kind, name, column in (
            ("claims", "*CDCdata.xls", "claim"),
            ("evidence", "*CDEdata.xls", "cde"),
        )
    }
    files = {_title(entry.path.name): entry for entry in download.entries}
    articles: dict[str, list[_Article]] = defaultdict(list)
    seen = set()
    for where, row in (*tables["claims"], *tables["evidence"]):
        topic = row["topic"] = " ".join(row["topic"].split())
        entry = files.get(_title(row["article"])) or _garbled(row["article"], files)
        if entry is None:
            raise download.error(f"holds no file for the article that {where} names")
        if (topic, entry.name) not in seen:
            seen.add((topic, entry.name))
            articles[topic].append(_Article(entry, topic, f"all/{len(seen)}"))
    for kind, rows in tables.items():
        _mark(kind, rows, articles)
    return (article.graph() for group in articles.values() for article in group)


def _title(name: str) -> str:
    return _letters(name.replace("&", "and"))


def _garbled(title: str, files: dict[str, Entry]) -> Entry | None:
    """The file of a title in which a run of other characters stands for one accented letter."""
    pattern = re.compile(".?".join(map(_title, re.split(r"[^ -~]+", title))))
    return next((entry for name, entry in files.items() if pattern.fullmatch(name)), None)


def _mark(kind: str, rows: Iterable[Row], articles: dict[str, list[_Article]]) -> None:
    total, missed = 0, []
    for where, row in rows:
        types = f"{row.get('type 1')} {row.get('type 2')}".lower()
        labels = ["claim"] if kind == "claims" else ["evidence", *(t for t in _TYPES if t in types)]
        quotation = _letters(row["text"])
        hits = [article.mark(quotation, labels) for article in articles.get(row["topic"], ())]
        total += 1
        if not any(hits):
            missed.append(where)
    logger.warning(f"{kind}: found {total - len(missed)} of {total} rows in their articles")
    for where in missed:
        logger.warning(f"{where}: left out, as no article of its topic holds this text")

"""File names for the documents of a corpus."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import count

from .._errors import ArgmineError
from .._graph.graph import ArgumentGraph

logger = logging.getLogger("spacy_argmine")

#: What some system forbids in a name, or would take for a hidden file or the folder above.
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f<>:"\\|?*]|^\.|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))|^$', re.I
)
#: A folder that ends so could have the name of another document's file.
_LIKE_A_FILE = re.compile(r"\.(?=(?:ann|conf|json|tsv|txt|xmi|xml)/)", re.I)
_MAX_NAME_BYTES = 200


def named(
    graphs: Iterable[ArgumentGraph], *, as_paths: bool = True
) -> Iterator[tuple[str, ArgumentGraph]]:
    """A name for each document, from its id: unlike any other's, and a path inside the folder."""
    taken: set[str] = set()
    renamed = []
    for number, graph in enumerate(graphs, 1):
        if graph.topic is not None:
            raise ArgmineError(f"document {graph.id or number} has a topic: use jsonl or docbin")
        wanted = graph.id or str(number)
        parts = (p.encode(errors="replace")[:_MAX_NAME_BYTES] for p in wanted.split("/"))
        path = "/".join(_UNSAFE.sub("_", part.decode(errors="ignore")) for part in parts)
        base = name = _LIKE_A_FILE.sub("_", path) if as_paths else wanted
        copies = count(2)
        while name.casefold() in taken:
            name = f"{base}-{next(copies)}"
        if name != wanted:
            renamed.append(f"document {wanted} is written as {name}")
            logger.info(renamed[-1])
        taken.add(name.casefold())
        yield name, graph
    if renamed:
        more = f" (and {len(renamed) - 1:,} more like it)" if renamed[1:] else ""
        logger.warning(renamed[0] + more)

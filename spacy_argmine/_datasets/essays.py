"""Argument Annotated Essays v2 (Stab and Gurevych 2017), and its standard split."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from .._errors import ArgmineError, usable
from .._formats.brat.reader import read_brat
from .._graph.graph import ArgumentGraph
from .downloads import Download

URL = (
    "https://tudatalib.ulb.tu-darmstadt.de/bitstreams/1ae1718d-7e65-42ba-9e84-dbf52fe92f56/download"
)
#: Essays, units and relations. Counts work for a folder as well, where a checksum does not.
_SIZE = (402, 6089, 3832)
#: The corpus's own test essays, and those of its training essays that Eger et al. held out.
_TEST = (
    "4 5 6 21 42 52 61 68 71 72 77 82 86 91 97 98 103 104 108 117 119 126 129 136 139 "
    "142 149 154 160 163 169 172 180 182 187 192 193 199 202 204 211 212 218 220 221 227 "
    "229 234 240 241 243 245 252 255 259 265 266 277 278 287 289 301 306 310 316 322 328 "
    "331 335 341 348 352 355 359 364 373 382 386 393 398 "
)
_DEV = (
    "12 24 43 45 53 54 80 102 106 118 171 177 186 190 209 210 225 230 264 281 283 284 "
    "288 297 309 326 329 337 346 351 362 372 377 381 388 400 "
)
_HELD_OUT = {
    f"essay{int(number):03}": split
    for split, numbers in (("dev", _DEV), ("test", _TEST))
    for number in numbers.split()
}


def split_of(graph: ArgumentGraph) -> str:
    return _HELD_OUT.get(str(graph.id), "train")


def read_essays(source: Path) -> Iterator[ArgumentGraph]:
    """All the essays, from the download as it comes or from any stage of unpacking it."""
    try:
        if not source.exists():
            raise ArgmineError(f"{source}: not found")
        essays = list(usable(read_brat(source, notices=False)))
        units, relations = sum(map(len, essays)), sum(len(e.relations) for e in essays)
        size = (len(essays), units, relations)
        if size != _SIZE:
            raise ArgmineError(f"{source}: has {size} essays, units and relations, not {_SIZE}")
    except ArgmineError as error:
        place = f"unpack it in {source}" if source.is_dir() else f"save it as {source}"
        raise ArgmineError(f"{error}. Download {URL} in a browser and {place}") from None
    prompts = _prompts(source)
    for essay in essays:
        essay.id = str(essay.id).rpartition("/")[2]
        if prompt := prompts.get(f"{essay.id}.txt"):
            essay.metadata["topic"] = prompt
        yield essay


def _prompts(source: Path) -> dict[str, str]:
    """By file name, where the download's table of them is at hand. It is in Mac Roman."""
    entry = Download(source, URL).find("prompts.csv")
    lines = io.StringIO(entry.read().decode("mac_roman") if entry else "", newline=None)
    return {row[0]: " ".join(row[1].split()) for row in csv.reader(lines, delimiter=";") if row[1:]}

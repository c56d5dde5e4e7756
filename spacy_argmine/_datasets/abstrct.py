"""AbstRCT (Mayer et al. 2020): clinical abstracts in BRAT, with a folder for each set."""

from pathlib import Path, PurePosixPath

from .._formats.brat.reader import read_brat
from .._formats.documents import Outcomes
from .._graph.graph import ArgumentGraph
from .splits import ALL


def read_abstrct(source: Path) -> Outcomes:
    return read_brat(source, notices=False)


def split_of(graph: ArgumentGraph) -> str:
    """The test sets of other diseases than the training set's keep their own names."""
    folder = PurePosixPath(str(graph.id)).parent.name
    return folder.removeprefix("neoplasm_") or ALL

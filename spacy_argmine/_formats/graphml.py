"""NetworkX and GraphML, with each stance as a link to the last thesis."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, BinaryIO

from .._graph.graph import ArgumentGraph
from .._io.xml import NOT_XML
from .names import named

if TYPE_CHECKING:
    from networkx import MultiDiGraph


def to_networkx(graph: ArgumentGraph) -> "MultiDiGraph":
    """Nodes are the units' ids. An edge with `stance` true stands for a claim's stance."""
    from networkx import MultiDiGraph  # slow to import

    network = MultiDiGraph()
    for u in graph.units:
        fields = {"label": u.label, "text": u.text, "start": u.start, "end": u.end}
        network.add_node(
            u.id, **fields, score=u.score, **({"stance": u.stance} if u.stance else {})
        )
    for links, tied in ((graph.relations, False), (graph.ties, True)):
        for r in links:
            network.add_edge(r.source.id, r.target.id, label=r.label, score=r.score, stance=tied)
    return network


def write_graphml(graphs: Iterable[ArgumentGraph], file: BinaryIO, lang: str) -> None:
    """One graph of all the documents. A character that XML cannot hold becomes U+FFFD."""
    import networkx  # slow to import

    joined = networkx.MultiDiGraph()
    for name, graph in named(graphs, as_paths=False):
        name, network = NOT_XML.sub("\ufffd", name), to_networkx(graph)
        for unit, fields in network.nodes(data=True):
            joined.add_node(f"{name}#{unit}", document=name, **_for_xml(fields))
        for source, target, fields in network.edges(data=True):
            ends = f"{name}#{source}", f"{name}#{target}"
            joined.add_edge(
                *ends, key=f"{name}#{source}-{joined.degree(ends[0])}", **_for_xml(fields)
            )
    networkx.write_graphml_xml(joined, file)


def _for_xml(fields: dict[str, Any]) -> dict[str, Any]:
    return {k: NOT_XML.sub("\ufffd", v) if isinstance(v, str) else v for k, v in fields.items()}

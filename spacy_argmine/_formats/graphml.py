"""NetworkX and GraphML, with each stance as a link to the last thesis."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, BinaryIO

from .._graph.graph import ArgumentGraph
from .._io.xml import NOT_XML
from .fields import flat_fields, nested_fields
from .names import named

if TYPE_CHECKING:
    from networkx import MultiDiGraph

#: What a unit's node has, and what NetworkX reads in a graph's own fields.
_RESERVED = ["document", "label", "text", "start", "end", "score", "stance"]
_RESERVED += ["id", "name", "node_default", "edge_default"]


def to_networkx(graph: ArgumentGraph) -> "MultiDiGraph":
    """Turn a graph into a NetworkX `MultiDiGraph`.

    A node is a unit's id, with its `label`, `text`, `start`, `end`, `score` and any `stance`. An
    edge runs from a source to its target, with its `label` and `score`; where its `stance` is
    true, it draws a claim's stance as a link to the last thesis. The network's `graph` holds
    `argues`, and the metadata as text.

    Args:
        graph: One document's. A Doc's is `doc._.arguments`.

    Example:
        network = spacy_argmine.to_networkx(spacy_argmine.read_corpus("examples/comments")[0])
        print(list(network.edges(data="label")))
    """
    from networkx import MultiDiGraph  # slow to import

    network = MultiDiGraph()
    network.graph.update(flat_fields(graph, _RESERVED, as_text=True))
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
    """One graph of all the documents. A character that XML cannot hold becomes U+FFFD.

    Each node repeats its document's fields. A text without units has no node, so the graph's own
    field `documents` has those of all documents, as JSON.
    """
    import networkx  # slow to import

    joined, documents = networkx.MultiDiGraph(), {}
    for name, graph in named(graphs, as_paths=False):
        name, network = NOT_XML.sub("\ufffd", name), to_networkx(graph)
        documents[name] = nested_fields(graph)
        joined.add_nodes_from(
            (f"{name}#{unit}", _for_xml({"document": name, **fields, **network.graph}))
            for unit, fields in network.nodes(data=True)
        )
        for source, target, fields in network.edges(data=True):
            ends = f"{name}#{source}", f"{name}#{target}"
            joined.add_edge(
                *ends, key=f"{name}#{source}-{joined.degree(ends[0])}", **_for_xml(fields)
            )
    if any(documents.values()):
        joined.graph["documents"] = json.dumps(documents, default=str)
    networkx.write_graphml_xml(joined, file)


def _for_xml(fields: dict[str, Any]) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        return NOT_XML.sub("\ufffd", value) if isinstance(value, str) else value

    return {plain(name): plain(value) for name, value in fields.items()}

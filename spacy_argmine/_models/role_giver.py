"""`argument_roles`: tells views and feedback what a scheme's labels mean, and can link by rule."""

from collections.abc import Mapping

from spacy.language import Language
from spacy.tokens import Doc

from .._doc.storage import set_graph, stored_graph
from .._graph.roles import check_roles
from .._graph.rule_links import has_links, linked_by_rule


class RoleGiver:
    def __init__(self, roles: Mapping[str, str], link: bool) -> None:
        check_roles(roles)
        self.roles, self.link = dict(roles), link

    def __call__(self, doc: Doc) -> Doc:
        if (graph := stored_graph(doc)).units:
            graph = graph.with_roles(self.roles) if self.roles else graph
            set_graph(doc, linked_by_rule(graph) if self.link and not has_links(graph) else graph)
        return doc


@Language.factory(
    "argument_roles", assigns=["doc.spans"], default_config={"roles": {}, "link": False}
)
def make_role_giver(nlp: Language, name: str, roles: dict[str, str], link: bool) -> RoleGiver:
    """`roles` has a role for each label. With `link`, a graph without links gets them by rule."""
    return RoleGiver(roles, link)

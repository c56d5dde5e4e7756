"""Starting a pipeline from the weights of another, whose labels may differ."""

from collections.abc import Callable

from spacy.language import Language
from spacy.pipeline import Tok2Vec
from spacy.util import registry

from .._bridge import LazyShim, get_shim, store_as_int8
from .._loading import load


@registry.callbacks("spacy-argmine.StartFrom.v1")
def make_start_from(model: str | None) -> Callable[[Language], Language]:
    """For `initialize.before_init`. Each pipe starts from the one of its name in `model`: an
    encoder whole, and a tagger or linker wherever the sizes agree."""

    def start_from(nlp: Language) -> Language:
        trained = dict(load(model).pipeline) if model else {}
        for name, pipe in nlp.pipeline:
            old, new = (getattr(p, "model", None) for p in (trained.get(name), pipe))
            if old is None or new is None or old.name != new.name:
                continue
            if isinstance(pipe, Tok2Vec):
                new.from_bytes(old.to_bytes())
                store_as_int8(new, False)
            elif new.shims and isinstance(new.shims[0], LazyShim):
                get_shim(new).start = get_shim(old).module.state_dict()
        return nlp

    return start_from

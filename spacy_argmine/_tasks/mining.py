"""The argument graphs of texts."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, overload

from spacy.language import Language

from .._defaults import DEFAULT_MODEL
from .._errors import ArgmineError, usable
from .._graph.confidence import check_min_score, sure_part
from .._graph.graph import ArgumentGraph
from .._inference import mine_texts
from .._io.texts import Text
from .._jobs.job import Job
from .._loading import Model, name_of
from .reading import TextLike, given_texts


@dataclass(frozen=True)
class Mining:
    model: Model
    topic: str | None = None
    min_score: float = 0.0

    sample = Text("", "A text.")

    def __post_init__(self) -> None:
        check_min_score(self.min_score)

    def length(self, item: Text) -> int:
        return len(item.text)

    def run(self, nlp: Language, items: Sequence[Text]) -> list[ArgumentGraph]:
        needs = (need for pipe in nlp.pipe_names for need in nlp.get_pipe_meta(pipe).requires)
        if not self.topic and "doc._.topic" in needs:
            raise ArgmineError(
                f"{name_of(self.model)}: needs a topic; give one with `topic` to mine"
            )
        return [sure_part(graph, self.min_score) for graph in mine_texts(nlp, items, self.topic)]

    def dump(self, result: ArgumentGraph) -> Any:
        return result.to_dict()

    def restore(self, data: Any) -> ArgumentGraph:
        return ArgumentGraph.from_dict(data)


def placed(texts: Iterable[Text]) -> Iterator[tuple[str, Text]]:
    """Each text behind its place for messages."""
    return ((text.path or f"text {text.id}", text) for text in texts)


@overload
def mine(  # type: ignore[overload-overlap]
    texts: str,
    *,
    model: Model = ...,
    topic: str | None = ...,
    min_score: float = ...,
    gpu_id: int = ...,
) -> ArgumentGraph: ...


@overload
def mine(
    texts: os.PathLike[str] | Iterable[TextLike],
    *,
    model: Model = ...,
    topic: str | None = ...,
    min_score: float = ...,
    gpu_id: int = ...,
    processes: int | None = ...,
    ray: str | None = ...,
    ray_device: str | None = ...,
    skipped: list[ArgmineError] | None = ...,
) -> Iterator[ArgumentGraph]: ...


def mine(
    texts: TextLike | Iterable[TextLike],
    *,
    model: Model = DEFAULT_MODEL,
    topic: str | None = None,
    min_score: float = 0.0,
    gpu_id: int = -1,
    processes: int | None = None,
    ray: str | None = None,
    ray_device: str | None = None,
    skipped: list[ArgmineError] | None = None,
) -> ArgumentGraph | Iterator[ArgumentGraph]:
    """Find the argument graph of one string, or of each of many texts, in order and as needed.

    Args:
        texts: A string is a text, a pair is an id and a text, and a `Path` is a file or a folder.
            What `read_texts` gives will do too.
        model: A name, a folder, or a loaded pipeline, which spares loading it in each call.
        topic: For a model that needs one.
        min_score: Leave out the units and links that score less.
        gpu_id: The GPU to use, or -1 for the CPU.
        processes: How many copies of the model to run.
        ray: "local", "auto" or the address of a Ray cluster to run on.
        ray_device: "cpu" or "gpu". By default Ray's actors take the GPUs if there are any.
        skipped: A list for the errors of texts that cannot be used, which are then left out with
            a notice. By default the first is raised.

    Example:
        graph = spacy_argmine.mine("Fees should go, as they deter the poor.")
        print(graph.main_point.text)
    """
    task, job = Mining(model, topic, min_score), Job(gpu_id, processes, ray, ray_device=ray_device)

    def graphs(errors: list[ArgmineError] | None) -> Iterator[ArgumentGraph]:
        with job.results(task, placed(usable(given_texts(texts), errors))) as results:
            yield from usable(results, errors)

    if isinstance(texts, str):
        [graph] = graphs(None)
        return graph._replace(id=None)
    return graphs(skipped)

"""A Hugging Face sequence classifier as a pair model, fine-tuned whole or through adapters."""

import json
import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import torch
from spacy.util import registry
from thinc.api import Model
from tokenizers import Tokenizer

from ...._bridge import PairBatch, PairModel, PairOutput, as_tensors, get_shim
from ...._encoders.adapters import linear_shapes
from ...._encoders.pretrained import Pretrained, PretrainedShim, fetch_model, fetch_tokenizer
from ...._errors import ArgmineError
from ...._graph.pairs import Pair
from .module import CrossEncoder, CrossEncoderInputs, remove_output


@registry.architectures("spacy-argmine.CrossEncoder.v1")
def build_cross_encoder(
    name: str,
    *,
    revision: str | None = None,
    max_pieces: int = 256,
    topic_first: bool = True,
    adapter_rank: int = 0,
    read_states: bool = False,
    context_pieces: int = 0,
    context_dropout: float = 0.2,
    mixed_precision: bool = False,
    batch_pieces: int | None = None,
    start_from: dict[str, float] | None = None,
    transformer_config: dict[str, Any] | None = None,
) -> PairModel:
    """`name` is a model on the Hugging Face Hub or a folder.

    With an `adapter_rank` only adapters are trained and stored, and `name` is read again at
    first use. `start_from` weighs the model's own labels; every new label starts as their sum.
    With `read_states` the labels also see the text's hidden states, averaged over all layers. A
    model trained for one score funnels everything into one direction, in which labels all agree.
    With `context_pieces`, that many wordpieces of the neighbouring sentences follow the pair. In
    training a share `context_dropout` of the pairs go without, as some will have none.
    `batch_pieces` is the number of wordpieces in one pass; the default suits the device.
    """
    if not 0 <= context_pieces <= max_pieces // 4:
        raise ArgmineError("`context_pieces` must be from 0 to a quarter of `max_pieces`")
    shim = PretrainedShim(CrossEncoder, adapter_rank=adapter_rank, batch_pieces=batch_pieces)
    shim.source = Pretrained(name, revision, transformer_config or {})
    shim.mixed_precision = mixed_precision
    attrs = {
        "max_pieces": max_pieces,
        "topic_first": topic_first,
        "start_from": start_from or {},
        "read_states": read_states,
        "context_pieces": context_pieces,
        "context_dropout": context_dropout,
        "tokenizer": b"",
        "check_topic": _check_topic,
    }
    return Model(
        "cross_encoder", _forward, init=_init, dims={"nO": None}, shims=[shim], attrs=attrs
    )


def _fetch_classifier(shim: Any) -> tuple[Any, torch.nn.Linear]:
    from transformers import AutoModelForSequenceClassification  # slow to import

    classifier = fetch_model(AutoModelForSequenceClassification, shim.source)
    return classifier, remove_output(classifier)


def _init(model: PairModel, X: Any = None, Y: Any = None) -> None:
    shim: Any = get_shim(model)
    classifier, old_output = _fetch_classifier(shim)
    tokenizer = fetch_tokenizer(shim.source, classifier, model.attrs["max_pieces"])
    config = classifier.config.to_dict()
    config.pop("_name_or_path", None)
    sizes = {
        "config": json.dumps(config),
        "width": old_output.in_features,
        "states_width": classifier.config.hidden_size if model.attrs["read_states"] else 0,
        "labels": model.get_dim("nO"),
        "adapted": linear_shapes(classifier) if shim.settings["adapter_rank"] else {},
    }
    shim.build(sizes, transformer=classifier)
    if model.attrs["start_from"]:
        mix = _label_mix(model.attrs["start_from"], classifier.config.id2label)
        with torch.no_grad():
            shim.module.output.weight.copy_(mix @ old_output.weight)
            shim.module.output.bias.zero_()
    # Uncompressed, a large vocabulary would outweigh the adapters.
    model.attrs["tokenizer"] = zlib.compress(tokenizer.backend_tokenizer.to_str().encode())


def _label_mix(weights: Mapping[str, float], names: Mapping[int, str]) -> torch.Tensor:
    if not set(weights) <= set(names.values()):
        raise ArgmineError(f"start_from can name only {', '.join(names.values())}")
    return torch.tensor([float(weights.get(names[i], 0)) for i in range(len(names))])


def _forward(model: PairModel, batch: PairBatch, is_train: bool) -> PairOutput:
    shim = get_shim(model)
    if not shim.module.is_complete:
        shim.module.borrow(_fetch_classifier(shim)[0])
    pairs = batch.pairs
    if is_train and model.attrs["context_pieces"]:
        dropped = (torch.rand(len(pairs)) < model.attrs["context_dropout"]).tolist()
        pairs = [
            Pair(p.topic, p.text) if drop else p for p, drop in zip(pairs, dropped, strict=True)
        ]
    return shim.run(_tokenizer(model)(pairs), is_train=is_train), torch.Tensor.backward


def _check_topic(model: PairModel, topic: str) -> None:
    _tokenizer(model).encode_topic(topic)


def _tokenizer(model: PairModel) -> "_PairTokenizer":
    keys = "tokenizer", "max_pieces", "topic_first", "context_pieces"
    return _get_tokenizer(*(model.attrs[key] for key in keys))


class _PairTokenizer:
    """Reads a long text in overlapping windows, each with the whole topic."""

    def __init__(self, compressed: bytes, max_pieces: int, topic_first: bool, context: int) -> None:
        self._tokenizer = Tokenizer.from_buffer(zlib.decompress(compressed))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        self._room = max_pieces - self._tokenizer.num_special_tokens_to_add(True) - context
        self._context = context
        self._order = 1 if topic_first else -1

    def __call__(self, pairs: Sequence[Pair]) -> CrossEncoderInputs:
        windows, owners = [], []
        topics = {topic: self.encode_topic(topic) for topic in {pair.topic for pair in pairs}}
        for index, pair in enumerate(pairs):
            topic, text = topics[pair.topic], self._encode(pair.text)
            room = self._room - len(topic)
            text.truncate(room, stride=room // 4)
            rest = text.overflowing
            for part in (text, *rest):
                window = self._tokenizer.post_process(*(topic, part)[:: self._order])
                windows.append((window, self._around(pair, separator=window.ids[-1])))
                owners.append(index)
        text_part = 1 if self._order > 0 else 0
        return as_tensors(
            CrossEncoderInputs,
            pieces=[piece for window, more in windows for piece in (*window.ids, *more)],
            segments=[kind for w, more in windows for kind in w.type_ids + [0] * len(more)],
            is_text=[
                n == text_part for w, more in windows for n in w.sequence_ids + [None] * len(more)
            ],
            lengths=[len(window) + len(more) for window, more in windows],
            pair_of=owners,
        )

    def _around(self, pair: Pair, separator: int) -> list[int]:
        """How the sentence before begins, which is where it names its subject, and the next."""
        if not self._context or not any(pair.context):
            return []
        before, after = (self._encode(text).ids for text in pair.context)
        first = [*before[: self._context * 2 // 3], separator]
        return [*(first + after)[: self._context - 1], separator]

    def encode_topic(self, topic: str) -> Any:
        encoding = self._encode(topic)
        if len(encoding) > self._room // 2:
            raise ArgmineError(f"the topic is over the limit of {self._room // 2} wordpieces")
        return encoding

    def _encode(self, text: str) -> Any:
        return self._tokenizer.encode(text, add_special_tokens=False)


#: Kept outside the model, so that pickling a pipeline need not pickle a tokenizer.
_get_tokenizer = lru_cache(maxsize=4)(_PairTokenizer)

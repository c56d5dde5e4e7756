"""What Hugging Face's models call their layers and settings. No other module knows those names."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from torch import Tensor

T = TypeVar("T")
#: A model's config as plain data.
Config = Mapping[str, Any]

#: How the parameter names of pretrained models begin. No head's names begin so.
PRETRAINED_PREFIXES = (
    "transformer.",
    "embeddings.",
    "encoder.",
    "layers.",
    "final_norm.",
    "pooler.",
)
_ROBERTAS = ("roberta", "xlm-roberta", "camembert")
#: ONNX holds a model in one message of at most 2 GiB.
_MAX_WEIGHTS = 400_000_000


class Layer(NamedTuple, Generic[T]):
    """A transformer layer's linear maps and layer norms, in the order in which they apply."""

    query: T
    key: T
    value: T
    attention_output: T
    attention_norm: T
    hidden: T
    output: T
    output_norm: T


_LAYER = Layer(
    query="attention.self.query",
    key="attention.self.key",
    value="attention.self.value",
    attention_output="attention.output.dense",
    attention_norm="attention.output.LayerNorm",
    hidden="intermediate.dense",
    output="output.dense",
    output_norm="output.LayerNorm",
)


class Bert(NamedTuple, Generic[T]):
    """A BERT-like model, taken apart for a back end that runs the parts itself."""

    words: T
    positions: T
    segments: T
    norm: T
    layers: list[Layer[T]]
    width: int
    heads: int
    epsilon: float
    first_position: int
    dropout: float
    attention_dropout: float


def is_bert_like(config: Config) -> bool:
    """Whether `take_apart` describes the model in full."""
    if config["model_type"] not in ("bert", *_ROBERTAS) or config.get("is_decoder"):
        return False
    width = config["hidden_size"]
    weights = config["num_hidden_layers"] * width * (4 * width + 2 * config["intermediate_size"])
    is_plain = config.get("position_embedding_type", "absolute") == "absolute"
    return bool(is_plain and config["hidden_act"] == "gelu" and weights <= _MAX_WEIGHTS)


def take_apart(config: Config, get: Callable[[str], T]) -> Bert[T]:
    """`get` gives a part by its name in the model, as `nn.Module.get_submodule` does."""
    return Bert(
        words=get("embeddings.word_embeddings"),
        positions=get("embeddings.position_embeddings"),
        segments=get("embeddings.token_type_embeddings"),
        norm=get("embeddings.LayerNorm"),
        layers=[
            Layer(*(get(f"encoder.layer.{number}.{name}") for name in _LAYER))
            for number in range(config["num_hidden_layers"])
        ],
        width=config["hidden_size"],
        heads=config["num_attention_heads"],
        epsilon=config["layer_norm_eps"],
        first_position=_first_position(config["model_type"], config["pad_token_id"]),
        dropout=config["hidden_dropout_prob"],
        attention_dropout=config["attention_probs_dropout_prob"],
    )


def _first_position(model_type: str, padding: int) -> int:
    return padding + 1 if model_type in _ROBERTAS else 0


def layer_of(name: str) -> int:
    """The number of the layer that a module belongs to. What is in none counts with the first."""
    return next((int(part) for part in name.split(".") if part.isdecimal()), 0)


def with_dropout(config: Config, settings: Config) -> Config:
    """Of all settings, only the rates of dropout can change once there are weights."""
    return {**config, **{k: v for k, v in settings.items() if k in config and "dropout" in k}}


def width_of(config: Config) -> int:
    return int(config.get("hidden_size") or _read_config(config).hidden_size)


def longest_input(transformer: Any) -> int:
    """In wordpieces."""
    config = transformer.config
    first = _first_position(config.model_type, config.pad_token_id)
    return int(config.max_position_embeddings - first)


def last_states(transformer: Any, pieces: Tensor, mask: Tensor) -> Tensor:
    """(windows, time, width) for a padded batch. `mask` is false for padding, whatever its ids."""
    ids = pieces.where(mask, transformer.config.pad_token_id or 0)
    states: Tensor = transformer(input_ids=ids, attention_mask=mask).last_hidden_state
    return states


def train_embeddings(transformer: Any, wanted: bool) -> None:
    transformer.get_input_embeddings().requires_grad_(wanted)


def without_pooler(transformer: Any) -> Any:
    """The sentence pooler of BERT-like models is never used here."""
    if hasattr(transformer, "pooler"):
        transformer.pooler = None
    return transformer


def empty_transformer(config: Config) -> Any:
    """The architecture that a stored config describes, ready for its weights."""
    from transformers import AutoModel  # slow to import

    return without_pooler(AutoModel.from_config(_read_config(config), trust_remote_code=False))


def _read_config(config: Config) -> Any:
    from transformers import AutoConfig  # slow to import

    return AutoConfig.for_model(**config)

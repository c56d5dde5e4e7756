"""The shim of a pretrained transformer, which remembers the encoder that adapters belong to."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._bridge import LazyShim
from .adapters import Origin, sample_weights
from .hf import with_dropout
from .hub import Pretrained, fetch_model, fetch_tokenizer, pin

__all__ = ["Pretrained", "PretrainedShim", "fetch_model", "fetch_tokenizer", "pin"]


class PretrainedShim(LazyShim):
    """Adapters fit only the weights that they were trained on. So `cfg["encoder"]` stores where
    those came from and a sample of them. Pipelines from before that was stored have neither."""

    scales_gradients = True
    _named: Pretrained

    @property
    def source(self) -> Pretrained:
        """What the config names, as it was pinned in training.

        It is kept out of a model's `attrs`, which loading would overwrite, so that a config can
        name a local copy.
        """
        named, known = self._named, self.cfg.get("encoder")
        if known is None or known["name"] != named.name:
            return named
        if known["folder"] is None:
            return named._replace(revision=known["commit"]) if self._asks_as_before else named
        has_moved = not Path(known["folder"]).is_dir() and Path(named.name).is_dir()
        return named if has_moved else named._replace(name=known["folder"])

    @source.setter
    def source(self, named: Pretrained) -> None:
        self._named = named._replace(name=str(named.name))

    @property
    def _asks_as_before(self) -> bool:
        return self._named.revision in (None, self.cfg["encoder"]["revision"])

    def build(self, sizes: Mapping[str, Any], **once: Any) -> None:
        if "config" in sizes and "transformer" not in once:
            stored = json.loads(sizes["config"])
            sizes = {**sizes, "config": json.dumps(with_dropout(stored, self._named.overrides))}
        super().build(sizes, **once)
        if not self.settings["adapter_rank"]:
            return
        if "transformer" in once:
            pinned = pin(self.source)
            self.cfg["encoder"] = {
                "name": self._named.name,
                "revision": self._named.revision,
                "commit": pinned.revision,
                "folder": None if pinned.revision else pinned.name,
                "sample": sample_weights(once["transformer"]),
            }
        sample = self.cfg.get("encoder", {}).get("sample", {})
        self.module.origin = Origin(self.source.name, sample)

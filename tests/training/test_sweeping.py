from spacy.language import DEFAULT_CONFIG
from spacy.util import load_config

from spacy_argmine._tasks import sweeping

from ..helpers import ROOT
from ..pair_helpers import PAIRS

CONFIG = ROOT / "configs/laha.cfg"
SMALL = {"paths.vectors": None, "filters": 4, "training.batcher.size": 2}
FOLDS = [sweeping.Fold("", PAIRS, PAIRS, PAIRS)]


def fingerprint(config):
    results = {}
    list(sweeping.fill_in(config, {"small": SMALL}, FOLDS, results))
    return results["runs"]["small"]["fingerprint"]


def test_a_fingerprint_is_as_it_was_stored_and_ignores_spelt_out_defaults(tmp_path, monkeypatch):
    monkeypatch.setattr(sweeping, "_train", lambda config, fold: {"dev": {}, "test": {}})
    config = load_config(CONFIG)
    config["nlp"] = {**DEFAULT_CONFIG["nlp"], **config["nlp"]}
    del config["nlp"]["vectors"]
    config.to_disk(tmp_path / "longer.cfg", interpolate=False)
    assert fingerprint(CONFIG) == fingerprint(tmp_path / "longer.cfg") == "928ffb4de686e4aa"

"""The one table of published corpora. A record names its functions as `module:function`."""

from typing import NamedTuple


class Dataset(NamedTuple):
    #: From the download's path to `Outcomes`.
    reader: str
    #: From a graph to the name of its split.
    split_of: str = "splits:by_id_prefix"


DATASETS = {
    "abstrct": Dataset("abstrct:read_abstrct", "abstrct:split_of"),
    "argkp": Dataset("pair_corpora:read_argkp"),
    "argkp-points": Dataset("point_corpora:read_argkp_points"),
    "cdcp": Dataset("cdcp:read_cdcp", "splits:by_folder"),
    "essays": Dataset("essays:read_essays", "essays:split_of"),
    "genres": Dataset("genres:read_genres", "genres:split_of"),
    "ibm-argq": Dataset("point_corpora:read_argq"),
    "ibm-ce-2014": Dataset("ibm_articles:read_ce_2014"),
    "ibm-ce-2015": Dataset("ibm_articles:read_ce_2015"),
    "ibm-ce-2015-links": Dataset("ibm_articles:read_ce_2015_links"),
    "ibm-evidence": Dataset("pair_corpora:read_ibm_evidence"),
    "ibm-stance": Dataset("pair_corpora:read_ibm_stance"),
    "open-arguments": Dataset("open_arguments:read_open_arguments", "open_arguments:split_of"),
    "persuade": Dataset("persuade:read_persuade", "persuade:split_of"),
    "perspectrum": Dataset("point_corpora:read_perspectrum"),
    "polis": Dataset("point_corpora:read_polis"),
    "snli": Dataset("pair_corpora:read_snli"),
    "wikiqa": Dataset("pair_corpora:read_wikiqa"),
}

"""How sure a score is: intervals, paired tests, and means over runs. Documents are the samples."""

from collections.abc import Mapping, Sequence
from statistics import fmean, stdev
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import ArgmineError
from .graphs import count_document
from .tokens import Comparison

_F1S = ("c_f1_100", "r_f1_100", "c_f1_50", "r_f1_50")
SUMMARY = (*_F1S, "f1_100", "f1_50", "token_accuracy", "bio_macro_f1")
_RESAMPLES, _SEED = 10_000, 0


def intervals(comparisons: Sequence[Comparison], rule: str) -> dict[str, list[float]]:
    """The 95% percentile bootstrap interval of each F1."""
    from scipy.stats import bootstrap  # slow to import

    counts = _counts(comparisons, rule)
    low, high = bootstrap(
        [np.arange(len(counts))],
        lambda rows: _f1(counts[rows].sum(axis=0)),
        n_resamples=_RESAMPLES,
        batch=100,
        vectorized=False,
        method="percentile",
        rng=np.random.default_rng(_SEED),
    ).confidence_interval
    return {key: [float(a), float(b)] for key, a, b in zip(_F1S, low, high, strict=True)}


def paired_tests(
    ours: Sequence[Comparison], theirs: Sequence[Comparison], rule: str
) -> dict[str, dict[str, float]]:
    """Two-sided Wilcoxon signed-rank tests on the documents' F1s, as in Eger et al. (2017)."""
    from scipy.stats import wilcoxon  # slow to import

    # Rounded, so that differences which are equal are also ranked as equal.
    differences = (_f1(_counts(ours, rule)) - _f1(_counts(theirs, rule))).round(12)
    return {
        key: {
            "better": int((column > 0).sum()),
            "worse": int((column < 0).sum()),
            "p": float(wilcoxon(column).pvalue) if column.any() else 1.0,
        }
        for key, column in zip(_F1S, differences.T, strict=True)
    }


def over_runs(runs: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Each summary figure as its mean, with the sample standard deviation and the runs."""
    return {
        "rule": runs[0]["rule"],
        "documents": runs[0]["documents"],
        **{key: fmean(run[key] for run in runs) for key in SUMMARY},
        "deviation": {key: stdev(run[key] for run in runs) for key in SUMMARY},
        "runs": list(runs),
    }


def _counts(comparisons: Sequence[Comparison], rule: str) -> NDArray[Any]:
    """(documents, F1s, 2): true positives, and errors of both kinds."""
    if len(comparisons) < 2:
        raise ArgmineError("intervals and tests need at least two documents")
    rows = []
    for comparison in comparisons:
        found = {f"{t}_f1_{level}": v for (t, level), v in count_document(comparison, rule).items()}
        for labels in (found[key].values() for key in _F1S):
            rows.append([sum(c["tp"] for c in labels), sum(c["fp"] + c["fn"] for c in labels)])
    return np.array(rows).reshape(len(comparisons), len(_F1S), 2)


def _f1(counts: NDArray[Any]) -> NDArray[np.float64]:
    """Where there was nothing to find and nothing was found, no error was made."""
    hits, errors = 2 * counts[..., 0], counts[..., 1]
    return np.where(errors == 0, 1.0, hits / np.maximum(hits + errors, 1))

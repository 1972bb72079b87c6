"""Paired comparisons, strengths from wins, and agreement between judges."""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import stats

_RESAMPLES = 10_000


def interval(values: Sequence[float]) -> tuple[float, float] | None:
    """The 95% percentile bootstrap interval of their mean."""
    if len(values) < 2:
        return None
    found = stats.bootstrap([values], np.mean, n_resamples=_RESAMPLES, method="percentile", rng=0)
    return float(found.confidence_interval.low), float(found.confidence_interval.high)


def paired(own: Sequence[float], other: Sequence[float]) -> dict[str, Any]:
    differences = np.round(np.subtract(own, other), 9)  # so that equal scores tie
    test: Any = stats.wilcoxon(differences) if differences.any() else None
    return {
        "pairs": len(differences),
        "difference": float(differences.mean()),
        "interval": interval(differences.tolist()),
        "p": test and float(test.pvalue),
        "wins": int((differences > 0).sum()),
        "ties": int((differences == 0).sum()),
        "losses": int((differences < 0).sum()),
    }


def log_strengths(wins: Any) -> Any:
    """Bradley-Terry, by minorisation-maximisation. `wins[i][j]` counts i over j, and each gets one more."""
    smoothed = np.asarray(wins, float) + 1 - np.eye(len(wins))
    strengths = np.ones(len(smoothed))
    for _ in range(10_000):
        new = smoothed.sum(axis=1) / (
            (smoothed + smoothed.T) / np.add.outer(strengths, strengths)
        ).sum(axis=1)
        strengths, before = new / np.exp(np.log(new).mean()), strengths
        if np.allclose(strengths, before, rtol=1e-12, atol=0):
            break
    return np.log(strengths)


def scaled_strengths(wins: Any) -> list[float]:
    """The weakest is 0 and the strongest 100. If all are equal, they are 50."""
    logs = log_strengths(wins)
    return (
        (100 * (logs - logs.min()) / np.ptp(logs)).tolist()
        if np.ptp(logs) > 1e-9
        else [50.0] * len(logs)
    )


def spearman(first: Sequence[float], second: Sequence[float]) -> float | None:
    varied = len({*first}) > 1 and len({*second}) > 1
    found: Any = stats.spearmanr(first, second) if varied else None
    return found and float(found.statistic)


def icc(table: Sequence[Sequence[float]]) -> float | None:
    """ICC(2,1) of Shrout and Fleiss. Each row is a work, with a score from every judge."""
    if len(table) < 2:
        return None
    scores = np.array(table, float)
    works, judges = scores.shape
    rows, columns = (
        judges * scores.mean(axis=1).var(ddof=1),
        works * scores.mean(axis=0).var(ddof=1),
    )
    residuals = scores - scores.mean(axis=1, keepdims=True) - scores.mean(axis=0) + scores.mean()
    error = (residuals**2).sum() / ((works - 1) * (judges - 1))
    below = rows + (judges - 1) * error + judges * (columns - error) / works
    return float((rows - error) / below) if below > 1e-12 else None


def krippendorff(units: Sequence[Sequence[Any]], *, nominal: bool) -> float | None:
    """Krippendorff's alpha. Each unit holds the values that it was given, however many."""

    def disagreement(values: Sequence[Any]) -> float:
        pairs = itertools.permutations(Counter(values).items(), 2)
        return sum(m * n * (1 if nominal else (a - b) ** 2) for (a, m), (b, n) in pairs) / (
            len(values) - 1
        )

    shared = [unit for unit in units if len(unit) > 1]
    expected = disagreement([value for unit in shared for value in unit]) if shared else 0
    return 1 - sum(map(disagreement, shared)) / expected if expected else None

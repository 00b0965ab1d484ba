"""Figures of merit, with intervals from resampling people."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import roc_curve

from core.learning.arrays import Floats, Ints, Mask
from core.learning.evaluation import (
    BandCount,
    CalibrationBin,
    Confusion,
    Interval,
    MmseAccuracy,
    Performance,
)
from core.learning.people import balanced_weights, resampled_counts
from core.learning.score import Band

RESAMPLES = 1000
_ROC_POINTS = 100


@dataclass(frozen=True, eq=False)
class Truth:
    """The rows to judge. Methods take values for the whole cohort, and read these rows."""

    all_labels: Ints
    all_people: Ints
    rows: Ints
    seed: int

    @property
    def labels(self) -> Ints:
        return self.all_labels[self.rows]

    @property
    def people(self) -> Ints:
        return self.all_people[self.rows]

    def within(self, chosen: Mask) -> Truth:
        return Truth(self.all_labels, self.all_people, self.rows[chosen[self.rows]], self.seed)

    def resampled(self, statistic: Callable[[Floats], Floats]) -> tuple[Floats, Floats]:
        """The statistic's values as they are, and value x resample.

        It takes resample x row counts, and gives value x resample.
        """
        blocks = resampled_counts(self.labels, self.people, RESAMPLES, self.seed)
        observed = statistic(np.ones((1, len(self.rows))))[:, 0]
        return observed, np.hstack([statistic(counts) for counts in blocks])


def interval(resamples: Floats) -> Interval:
    low, high = np.quantile(resamples, [0.025, 0.975])
    return float(low), float(high)


def auc(labels: Ints, votes: Floats, counts: Floats) -> Floats:
    """For each row of `counts`, the AUC with recordings repeated that often. Ties count half."""
    order = np.argsort(votes)
    starts = np.unique(votes[order], return_index=True)[1]
    positives, negatives = (
        np.add.reduceat(counts[:, order] * (labels[order] == label), starts, axis=1)
        for label in (1, 0)
    )
    beaten = negatives.cumsum(axis=1) - negatives / 2
    return np.asarray((positives * beaten).sum(1) / (positives.sum(1) * negatives.sum(1)))


def cells(labels: Ints, votes: Floats) -> Floats:
    """Row x (tp, tn, fp, fn). A vote above zero flags the recording."""
    flagged, ill = votes > 0, labels == 1
    return np.array([flagged & ill, ~flagged & ~ill, flagged & ~ill, ~flagged & ill], float).T


def rates(confusions: Floats) -> Floats:
    """Accuracy, precision, recall, specificity and F1, from counts in the order of `cells`."""
    tp, tn, fp, fn = confusions.T
    hits = np.array([tp + tn, tp, tp, tn, 2 * tp])
    return np.asarray(hits / np.maximum(hits + np.array([fp + fn, fp, fn, fp, fp + fn]), 1))


def performance(truth: Truth, all_votes: Floats) -> Performance:
    labels, votes = truth.labels, all_votes[truth.rows]
    outcomes = cells(labels, votes)
    values, resamples = truth.resampled(
        lambda counts: np.vstack([auc(labels, votes, counts), rates(counts @ outcomes)])
    )
    figures: dict[str, Any] = {}
    names = ("auc", "accuracy", "precision", "recall", "specificity", "f1")
    for name, value, resampled in zip(names, values, resamples, strict=True):
        figures |= {name: float(value), f"{name}_ci": interval(resampled)}
    curve = np.column_stack(roc_curve(labels, votes)[:2]).round(4)
    shown = np.unique(np.linspace(0, len(curve) - 1, _ROC_POINTS).round().astype(int))
    return Performance(
        **figures,
        confusion=Confusion(*map(int, outcomes.sum(axis=0))),
        roc=tuple(map(tuple, curve[shown].tolist())),
    )


def brier(truth: Truth, scores: Floats) -> float:
    weights = balanced_weights(truth.labels, truth.people)
    return float(np.average((scores[truth.rows] - truth.labels) ** 2, weights=weights))


def calibration_bins(truth: Truth, all_scores: Floats) -> tuple[CalibrationBin, ...]:
    scores, weights = all_scores[truth.rows], balanced_weights(truth.labels, truth.people)
    fifth = np.digitize(scores, [0.2, 0.4, 0.6, 0.8])
    return tuple(
        CalibrationBin(
            float(np.average(scores[inside], weights=weights[inside])),
            float(np.average(truth.labels[inside], weights=weights[inside])),
            int(inside.sum()),
        )
        for inside in (fifth == index for index in np.unique(fifth))
    )


def band_counts(truth: Truth, scores: Floats) -> tuple[BandCount, ...]:
    found = list(zip(map(Band.of, scores[truth.rows]), truth.labels, strict=True))
    return tuple(BandCount(band, found.count((band, 0)), found.count((band, 1))) for band in Band)


def mmse_accuracy(truth: Truth, actual: Floats, predicted: Floats, guesses: Floats) -> MmseAccuracy:
    """`predicted` is row x (estimate, low, high); `guesses` are each row's training mean."""
    truth = truth.within(np.isfinite(actual))
    actual, (estimate, low, high) = actual[truth.rows], predicted[truth.rows].T
    errors = estimate - actual
    by_row = np.array([errors**2, np.abs(errors), (low <= actual) & (actual <= high)])
    means, resamples = truth.resampled(lambda counts: by_row @ counts.T / counts.sum(axis=1))
    return MmseAccuracy(
        recordings=len(actual),
        rmse=float(np.sqrt(means[0])),
        rmse_ci=interval(np.sqrt(resamples[0])),
        mae=float(means[1]),
        mae_ci=interval(resamples[1]),
        baseline_rmse=float(np.sqrt(np.mean((guesses[truth.rows] - actual) ** 2))),
        coverage=float(means[2]),
        coverage_ci=interval(resamples[2]),
        interval_width=float(np.mean(high - low)),
    )

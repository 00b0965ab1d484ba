"""The band within which a new value is explained by measurement noise alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import sqrt
from statistics import NormalDist, fmean, stdev

FALSE_ALARM_RATE = 0.05
"""Of each test, both directions together."""

OWN_NEEDS_VISITS = 3

# The baseline stops growing: one that took in every visit would follow a slow decline down.
BASELINE_VISITS = 3
OWN_BASELINE_VISITS = 6


class NoiseSource(StrEnum):
    PUBLISHED = "published retest reliability"
    COHORT = "repeat visits in the model's cohort"
    OWN = "the patient's own earlier visits"


@dataclass(frozen=True)
class Band:
    baseline: float
    low: float
    high: float
    visits: int
    """How many the baseline averages."""
    source: NoiseSource

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high


def known_band(earlier: Sequence[float], sem: float, source: NoiseSource) -> Band | None:
    """`sem` is the standard deviation of one person's values when nothing changes."""
    if not earlier:
        return None
    critical = NormalDist().inv_cdf(1 - FALSE_ALARM_RATE / 2)
    return _band(earlier[:BASELINE_VISITS], critical * sem, source)


def own_band(earlier: Sequence[float], least_sd: float = 0.0) -> Band | None:
    """Student's prediction interval for the next value."""
    from scipy.special import stdtrit  # Slow to import, and the patient list seldom needs it.

    if len(earlier) < OWN_NEEDS_VISITS:
        return None
    baseline = earlier[:OWN_BASELINE_VISITS]
    critical = float(stdtrit(len(baseline) - 1, 1 - FALSE_ALARM_RATE / 2))
    return _band(baseline, critical * max(stdev(baseline), least_sd), NoiseSource.OWN)


def _band(baseline: Sequence[float], reach: float, source: NoiseSource) -> Band:
    mean, margin = fmean(baseline), reach * sqrt(1 + 1 / len(baseline))
    return Band(mean, mean - margin, mean + margin, len(baseline), source)

"""The band within which a new value is explained by measurement noise alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import exp, inf, log, sqrt
from statistics import NormalDist, fmean, stdev
from sys import float_info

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


def known_band(
    earlier: Sequence[float], sem: float, source: NoiseSource, *, higher_is_worse: bool
) -> Band | None:
    """`sem` is the standard deviation of one person's values when nothing changes.

    More visits narrow the band, but join the baseline only if that hides no decline.
    """
    critical, bands = NormalDist().inv_cdf(1 - FALSE_ALARM_RATE / 2), []
    for count in range(1, min(len(earlier), BASELINE_VISITS) + 1):
        mean, margin = fmean(earlier[:count]), critical * sem * sqrt(1 + 1 / count)
        bands.append(Band(mean, mean - margin, mean + margin, count, source))
    return min(bands, key=lambda band: band.high if higher_is_worse else -band.low, default=None)


def own_band(earlier: Sequence[float], least_sd: float = 0.0, highest: float = inf) -> Band | None:
    """Student's prediction interval for the next value of a measure between 0 and `highest`.

    It is taken on the log scale, or the logit for a share. Such measures are skewed, and on
    their own scale real retests raise too many false alarms.
    """
    from scipy.special import stdtrit  # Slow to import, and the patient list seldom needs it.

    if len(earlier) < OWN_NEEDS_VISITS:
        return None
    edge = max(least_sd / 2, float_info.epsilon)
    baseline = [min(max(value, edge), highest - edge) for value in earlier[:OWN_BASELINE_VISITS]]
    scaled = [log(value / (1 - value / highest)) for value in baseline]
    count = len(baseline)
    reach = float(stdtrit(count - 1, 1 - FALSE_ALARM_RATE / 2)) * sqrt(1 + 1 / count)
    centre, low, high = (
        1 / (exp(-fmean(scaled) - side * reach * stdev(scaled)) + 1 / highest)
        for side in (0, -1, 1)
    )
    least = reach * least_sd
    return Band(centre, min(low, centre - least), max(high, centre + least), count, NoiseSource.OWN)

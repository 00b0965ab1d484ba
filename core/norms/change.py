"""Whether one patient's values have changed by more than measurement noise."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from functools import cache, partial
from math import ceil, floor

from core.norms.noise import (
    OWN_BASELINE_VISITS,
    OWN_NEEDS_VISITS,
    Band,
    NoiseSource,
    known_band,
    own_band,
)
from core.norms.primary import Primary

__all__ = ["Band", "Change", "NoiseSource", "Observation", "Point", "Trend", "follow"]


class Change(StrEnum):
    DECLINE = "Reliable decline"
    IMPROVEMENT = "Reliable improvement"
    NONE_DETECTED = "No reliable change detected"
    NOT_JUDGED = "Change can't be judged yet"


@dataclass(frozen=True)
class Observation:
    day: date
    value: float
    microphone: str | None = None
    picture: str | None = None
    analysis_version: str | None = None
    cut_short: bool = False
    """A fluency recording of less than the minute: shown, but neither judged nor a baseline."""
    visit_id: str = ""


@dataclass(frozen=True)
class Point:
    observation: Observation
    verdict: Change
    sentence: str
    band: Band | None
    """What this visit was judged against."""
    break_reason: str | None
    """What has changed since the visit before, so that the two are not compared."""


@dataclass(frozen=True)
class Trend:
    primary: Primary
    points: tuple[Point, ...]

    @property
    def latest(self) -> Point | None:
        return self.points[-1] if self.points else None

    @property
    def verdict(self) -> Change:
        return self.latest.verdict if self.latest else Change.NOT_JUDGED

    @property
    def sentence(self) -> str:
        return self.latest.sentence if self.latest else f"{self.primary.label}: not measured yet."


def follow(
    primary: Primary, observations: Iterable[Observation], retest_sd: float | None = None
) -> Trend:
    """Judge each visit against the earlier ones that were measured in the same way.

    `retest_sd` is the standard deviation within one person, in the active model's cohort.
    """
    baselines: dict[tuple[object, ...], list[float]] = defaultdict(list)
    points: list[Point] = []
    band_after = cache(partial(_band, primary, retest_sd))
    for observation in sorted(observations, key=lambda observation: observation.day):
        earlier = baselines[tuple(getattr(observation, f) for f in primary.traits.affected_by)]
        # Visits beyond these no longer move the band.
        baseline = tuple(earlier[:OWN_BASELINE_VISITS])
        band = None if observation.cut_short else band_after(baseline)
        verdict = _verdict(primary, observation.value, band)
        if band:
            sentence = _judged(primary, observation.value, verdict, band)
        else:
            sentence = _not_judged(primary, observation, len(earlier), len(points), retest_sd)
        changed = _break(primary, points[-1].observation, observation) if points else None
        points.append(Point(observation, verdict, sentence, band, changed))
        if not observation.cut_short and (band is None or band.holds(observation.value)):
            earlier.append(observation.value)
    return Trend(primary, tuple(points))


def _band(primary: Primary, retest_sd: float | None, earlier: Sequence[float]) -> Band | None:
    traits = primary.traits
    known = partial(known_band, earlier, higher_is_worse=traits.higher_is_worse)
    if traits.published_sem:
        band = known(traits.published_sem, NoiseSource.PUBLISHED)
    elif retest_sd:
        band = known(max(retest_sd, traits.least_sd), NoiseSource.COHORT)
    else:
        band = own_band(earlier, traits.least_sd, traits.highest)
    return band and replace(band, low=max(band.low, 0.0), high=min(band.high, traits.highest))


def _verdict(primary: Primary, value: float, band: Band | None) -> Change:
    if band is None:
        return Change.NOT_JUDGED
    if band.holds(value):
        return Change.NONE_DETECTED
    worse = (value > band.baseline) == primary.traits.higher_is_worse
    return Change.DECLINE if worse else Change.IMPROVEMENT


def _break(primary: Primary, before: Observation, now: Observation) -> str | None:
    changed = [f for f in primary.traits.affected_by if getattr(before, f) != getattr(now, f)]
    return f"Different {' and '.join(changed).replace('_', ' ')}" if changed else None


def _judged(primary: Primary, value: float, verdict: Change, band: Band) -> str:
    unit = primary.unit if primary.unit in ("", "%") else f" {primary.unit}"
    return (
        f"{primary.label}: {verdict.lower()}. {primary.rounded(value)}{unit} against a baseline of "
        f"{primary.rounded(band.baseline)}; measurement noise would explain "
        f"{_explained(primary, band)}."
    )


def _explained(primary: Primary, band: Band) -> str:
    """The band, rounded inwards so that a flagged count never seems to lie within it."""
    scale = 10**primary.traits.decimals
    low, high = ceil(band.low * scale) / scale, floor(band.high * scale) / scale
    return f"{primary.rounded(low)} to {primary.rounded(high)}"


def _not_judged(
    primary: Primary, now: Observation, alike: int, visits: int, retest_sd: float | None
) -> str:
    needed = 1 if primary.traits.published_sem or retest_sd else OWN_NEEDS_VISITS
    if now.cut_short:
        why = "The recording was shorter than the minute."
    elif needed == 1 and not visits:
        why = "This visit is the baseline."
    else:
        same = " measured in the same way" if alike < visits else ""
        earlier = "an earlier visit" if needed == 1 else f"{needed} earlier visits"
        why = f"It takes {earlier}{same}, and this patient has {alike or 'none'}."
    return f"{primary.label}: {Change.NOT_JUDGED.lower()}. {why}"

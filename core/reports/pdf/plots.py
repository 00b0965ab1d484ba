"""Trend plots, reduced to what the template draws: x and y from 0 to 1, from the lower left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import count, pairwise

from core.clinic.history import History
from core.clinic.sentences import day_text, trend_note, trend_title
from core.norms.change import Change, Trend

_MOST_TICKS = 5
_MARKS = {Change.DECLINE: "decline", Change.IMPROVEMENT: "improvement"}


@dataclass(frozen=True)
class Line:
    mark: str
    points: list[tuple[float, float, str]]
    """Each with its own mark."""


@dataclass(frozen=True)
class Plot:
    title: str
    verdict: str
    note: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    lines: list[Line]
    bands: list[tuple[float, float, float, float]] = field(default_factory=list)
    """Left, right, low, high."""
    breaks: list[float] = field(default_factory=list)
    attention: bool = False


def plots_of(history: History) -> list[Plot]:
    """Of whatever was measured more than once."""
    trends = [trend for trend in history.trends.values() if len(trend.points) > 1]
    totals = {name: points for name, points in _totals(history).items() if points}
    days = [point.observation.day for trend in trends for point in trend.points]
    days += [day for points in totals.values() for day, _ in points]
    if not days:
        return []
    time = _Time(min(days), max(days))
    plots = [_trend_plot(trend, history, time) for trend in trends]
    if any(len(points) > 1 for points in totals.values()):
        plots.append(_totals_plot(totals, time))
    return plots


@dataclass(frozen=True)
class _Time:
    first: date
    last: date

    def at(self, day: date) -> float:
        span = self.last - self.first
        return round(0.06 + 0.88 * ((day - self.first) / span), 4) if span else 0.5

    @property
    def ticks(self) -> list[tuple[float, str]]:
        if self.last - self.first < timedelta(days=3 * 365):
            return [(self.at(day), day_text(day)) for day in sorted({self.first, self.last})]
        years = range(self.first.year + 1, self.last.year + 1)
        shown = years[:: math.ceil(len(years) / _MOST_TICKS)]
        return [(self.at(date(year, 1, 1)), str(year)) for year in shown]


class _Scale:
    """From a round number to a round number, around the values."""

    def __init__(self, values: Sequence[float], least_step: float) -> None:
        steps = (least_step * 10**power * factor for power in count() for factor in (1, 2, 5))
        for step in steps:
            low, high = math.floor(min(values) / step), math.ceil(max(values) / step)
            if high - low < _MOST_TICKS:
                break
        self._marks: list[float] = [n * step for n in range(low, max(high, low + 1) + 1)]

    def at(self, value: float) -> float:
        return round((value - self._marks[0]) / (self._marks[-1] - self._marks[0]), 4)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        return [(self.at(mark), f"{mark:g}") for mark in self._marks]


def _trend_plot(trend: Trend, history: History, time: _Time) -> Plot:
    primary, points = trend.primary, trend.points
    edges = [edge for p in points if p.band for edge in (p.band.low, p.band.high)]
    scale = _Scale([p.observation.value for p in points] + edges, 10**-primary.traits.decimals)
    marked = [
        (time.at(p.observation.day), scale.at(p.observation.value), _MARKS.get(p.verdict, "dot"))
        for p in points
    ]
    is_stale = primary not in history.changes[history.visits[-1].visit.id]
    stale = f"Last measured on {day_text(points[-1].observation.day)}. " * is_stale
    return Plot(
        trend_title(trend, history) + (f" ({primary.unit})" if primary.unit else ""),
        trend.verdict,
        stale + trend_note(trend),
        time.ticks,
        scale.ticks,
        [Line("dot", marked)],
        _bands(trend, time, scale),
        [time.at(p.observation.day) for p in points if p.break_reason],
        trend.verdict is Change.DECLINE,
    )


def _bands(trend: Trend, time: _Time, scale: _Scale) -> list[tuple[float, float, float, float]]:
    """A box for each judged visit, from the visit before it. Equal neighbours become one."""
    boxes: list[tuple[float, float, float, float]] = []
    for before, point in pairwise(trend.points):
        if point.band:
            left = time.at(before.observation.day)
            right = 1.0 if point is trend.latest else time.at(point.observation.day)
            low, high = scale.at(point.band.low), scale.at(point.band.high)
            if boxes and boxes[-1][1:] == (left, low, high):
                left = boxes.pop()[0]
            boxes.append((left, right, low, high))
    return boxes


def _totals(history: History) -> dict[str, list[tuple[date, float]]]:
    visits = [findings.visit for findings in history.visits]
    return {
        "mmse": [(v.day, v.mmse) for v in visits if v.mmse is not None],
        "moca": [(v.day, v.moca) for v in visits if v.moca is not None],
        "predicted": [(f.visit.day, s.mmse) for f, s in history.scores if s.mmse is not None],
    }


def _totals_plot(totals: dict[str, list[tuple[date, float]]], time: _Time) -> Plot:
    scale = _Scale([30, 20, *(total for points in totals.values() for _, total in points)], 1)
    lines = [
        Line(name, [(time.at(day), scale.at(total), name) for day, total in points])
        for name, points in totals.items()
    ]
    note = "These totals are not tested for reliable change."
    return Plot("MMSE and MoCA (points)", "", note, time.ticks, scale.ticks, lines)

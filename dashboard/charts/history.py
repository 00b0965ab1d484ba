"""A patient's measures over time."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import groupby, pairwise
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.clinic.history import History
from core.measures.catalogue import Measure
from core.norms.change import Change, Trend
from core.reports.charts.style import CONDITION, NEUTRAL, PRIMARY, SERIES, figure, translucent

_HEIGHT = 230
_MOST_MARKERS = 40
"""More would hide the line, and are slow to draw."""
_FLAGS = {
    Change.DECLINE: {"symbol": "x", "color": CONDITION, "size": 13},
    Change.IMPROVEMENT: {"symbol": "star", "color": SERIES[4], "size": 14},
}


def trend_chart(trend: Trend) -> go.Figure:
    """A primary measure, with the band of measurement noise around the baseline."""
    days = [point.observation.day for point in trend.points]
    chart = _over_time(days, trend.primary.unit)
    chart.add_scatter(**_noise_band(trend))
    chart.add_scatter(**_line(days, [point.observation.value for point in trend.points]))
    for change, marker in _FLAGS.items():
        if flagged := [point.observation for point in trend.points if point.verdict is change]:
            x, y = [each.day for each in flagged], [each.value for each in flagged]
            chart.add_scatter(x=x, y=y, mode="markers", marker=marker, name=change.value)
    for point in trend.points:
        if point.break_reason:
            chart.add_vline(point.observation.day, line={"dash": "dot", "color": NEUTRAL})
    return chart


def measure_chart(measure: Measure, days: Sequence[date], values: Sequence[float]) -> go.Figure:
    return _over_time(days, measure.unit).add_scatter(**_line(days, values))


def cognition_chart(history: History) -> go.Figure | None:
    """The entered MMSE and MoCA totals, beside the predicted MMSE."""
    chart = _over_time([findings.visit.day for findings in history.visits], "points")
    if predicted := [(f.visit.day, score) for f, score in history.scores if score.mmse is not None]:
        values = [score.mmse or 0 for _, score in predicted]
        lows, highs = zip(*(s.mmse_interval or (s.mmse, s.mmse) for _, s in predicted), strict=True)
        chart.add_scatter(
            **_line(
                [day for day, _ in predicted], values, "Predicted MMSE", NEUTRAL, "circle-open"
            ),
            line_dash="dot",
            error_y={
                "array": [high - value for high, value in zip(highs, values, strict=True)],
                "arrayminus": [value - low for low, value in zip(lows, values, strict=True)],
                "thickness": 1,
                "visible": len(values) <= _MOST_MARKERS,
            },
        )
    visits = [findings.visit for findings in history.visits]
    for name, totals, colour, symbol in (
        ("MMSE", [(v.day, v.mmse) for v in visits if v.mmse is not None], PRIMARY, "circle"),
        ("MoCA", [(v.day, v.moca) for v in visits if v.moca is not None], SERIES[1], "diamond"),
    ):
        if totals:
            days, points = zip(*totals, strict=True)
            chart.add_scatter(**_line(days, points, name, colour, symbol))
    return chart.update_layout(showlegend=True) if chart.data else None


def _over_time(days: Sequence[date], unit: str) -> go.Figure:
    margin = max((days[-1] - days[0]) / 15, timedelta(days=20))
    chart = figure(y_title=unit, height=_HEIGHT)
    chart.update_xaxes(type="date", range=[days[0] - margin, days[-1] + margin], nticks=6)
    return chart.update_layout(showlegend=False, dragmode=False, margin_t=8)


def _line(
    days: Sequence[date],
    values: Sequence[float],
    name: str = "",
    colour: str = PRIMARY,
    symbol: str = "circle",
) -> dict[str, Any]:
    return {
        # Plotly checks and copies a list item by item, but an array at once.
        "x": np.array([str(day) for day in days]),
        "y": np.array(values, float),
        "name": name,
        "mode": "lines+markers" if len(days) <= _MOST_MARKERS else "lines",
        "line": {"color": colour},
        "marker": {"symbol": symbol, "size": 8},
        "hovertemplate": "%{x|%e %b %Y}: %{y:.3~r}<extra></extra>",
    }


def _noise_band(trend: Trend) -> dict[str, Any]:
    """A box for each run of visits that were judged by one band, from the visit before it."""
    corners: list[tuple[str | None, float | None]] = []
    for band, run in groupby(pairwise(trend.points), key=lambda pair: pair[1].band):
        if band:
            pairs = list(run)
            first, last = pairs[0][0], pairs[-1][1]
            beyond = timedelta(days=3650 * (last is trend.latest))
            start, end = str(first.observation.day), str(last.observation.day + beyond)
            corners += [(start, band.low), (end, band.low), (end, band.high), (start, band.high)]
            corners += [(start, band.low), (None, None)]
    return {
        "x": [day for day, _ in corners],
        "y": [value for _, value in corners],
        "mode": "none",
        "fill": "toself",
        "fillcolor": translucent(NEUTRAL, 0.18),
        "hoverinfo": "skip",
    }

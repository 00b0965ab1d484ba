"""Figures of why a recording got its score."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

import plotly.graph_objects as go

from core.clinic.reasons import Sum
from core.learning.explanation import GroupAxes, OutOfRange, Placement, VoicePlot, Vote
from core.learning.score import INDETERMINATE_FROM, INDETERMINATE_TO
from core.measures.catalogue import CATALOGUE
from core.reports.charts.style import (
    CONDITION,
    CONTROL,
    NEUTRAL,
    PRIMARY,
    SERIES,
    figure,
    plain,
    translucent,
)

_ROW_PX = 32
_LABELS_PX = 290
_GUIDE = {"color": NEUTRAL, "width": 1}
_THIS = {"color": SERIES[1], "symbol": "star", "size": 19, "line": {"width": 1.5, "color": "#222"}}
_VALUE_LABELS = {"mode": "markers+text", "cliponaxis": False, "hoverinfo": "skip"}


def signed(amount: float, decimals: int = 2) -> str:
    text = f"{amount:+.{decimals}f}".replace("-", "\u2212")
    return text if round(amount, decimals) else text[1:]


def steps_figure(labels: Sequence[str], total: Sum, positive: str) -> go.Figure:
    """A waterfall from the starting point to the score."""
    ends = list(accumulate(total.amounts, initial=total.start))
    rows = range(1, len(labels) + 1)
    chart = _score_axis(["Starting point", *map(plain, labels), "<b>Score</b>"], positive, ends)
    # Each step starts where the one above it ended.
    chart.add_scatter(
        x=[x for end in ends for x in (end, end, None)],
        y=[y for row in range(len(ends)) for y in (row, row + 1, None)],
        mode="lines",
        line=_GUIDE | {"dash": "dot"},
        hoverinfo="skip",
    )
    chart.add_bar(
        orientation="h",
        y=list(rows),
        x=total.amounts,
        base=ends[:-1],
        width=0.62,
        marker_color=[CONDITION if amount > 0 else CONTROL for amount in total.amounts],
        text=[signed(amount) for amount in total.amounts],
        textposition="outside",
        constraintext="none",
        cliponaxis=False,
        hoverinfo="skip",
    )
    chart.add_scatter(
        x=[total.start, total.score],
        y=[0, len(ends)],
        text=[f"\u2009{total.start:.2f}", f"\u2009<b>{total.score:.2f}</b>"],
        textposition="middle right",
        marker={"color": [NEUTRAL, PRIMARY], "symbol": "diamond", "size": [10, 14]},
        **_VALUE_LABELS,
    )
    return chart


def votes_figure(votes: Sequence[Vote], amounts: Sequence[float], positive: str) -> go.Figure:
    labels = [f"{plain(v.member)} ({signed(a)})" for v, a in zip(votes, amounts, strict=True)]
    chart = _score_axis(labels, positive, [], shade=False)
    chart.add_bar(
        orientation="h",
        y=list(range(len(votes))),
        x=[vote.score - 0.5 for vote in votes],
        base=0.5,
        width=0.62,
        marker_color=[CONDITION if vote.score > 0.5 else CONTROL for vote in votes],
        text=[f"{vote.score:.2f}" for vote in votes],
        textposition="outside",
        constraintext="none",
        cliponaxis=False,
        hoverinfo="skip",
    )
    return chart.add_vline(0.5, line=_GUIDE).update_xaxes(title_text="The member's own vote")


def errors_figure(voice: VoicePlot, positive: str) -> go.Figure:
    chart = figure("Error with the control axes", f"Error with the {plain(positive)} axes", 380)
    points = _scatter(chart, voice, positive, lambda p: (p.control_error, p.condition_error))
    end = 1.08 * max(max(point) for point in points) or 1
    chart.add_shape(type="line", x0=0, y0=0, x1=end, y1=end, line=_GUIDE, layer="below")
    return chart.update_xaxes(range=[0, end]).update_yaxes(range=[0, end])


def plane_figure(voice: VoicePlot, positive: str) -> go.Figure:
    chart = figure("XPC1", "XPC2", 380)
    _scatter(chart, voice, positive, lambda p: (p.xpc1, p.xpc2))
    return chart


def loadings_figure(voice: VoicePlot, positive: str, axis: int) -> go.Figure:
    chart = figure(f"Weight on axis {axis + 1}", height=400)
    for name, axes, colour, pattern in _groups(voice, positive):
        chart.add_bar(
            name=name,
            orientation="h",
            y=[CATALOGUE[key].name for key in axes.loadings],
            x=[weights[axis] for weights in axes.loadings.values()],
            marker={"color": colour, "pattern_shape": pattern},
            hovertemplate="%{y}: %{x:.2f}<extra></extra>",
        )
    chart.add_vline(0, line=_GUIDE)
    return chart.update_yaxes(autorange="reversed", showgrid=False)


def variance_figure(voice: VoicePlot, positive: str) -> go.Figure:
    chart = figure("Axis", "Share of the variation", 260)
    for name, axes, colour, pattern in _groups(voice, positive):
        chart.add_bar(
            name=name,
            x0=1,
            y=axes.explained_variance,
            marker={"color": colour, "pattern_shape": pattern},
            hovertemplate="Axis %{x}: %{y:.1%}<extra></extra>",
        )
    chart.add_vrect(0.5, 2.5, fillcolor=translucent(NEUTRAL, 0.14), line_width=0, layer="below")
    return chart.update_xaxes(dtick=1).update_yaxes(tickformat=".0%")


def out_of_range_figure(measures: Sequence[OutOfRange]) -> go.Figure:
    """Each measure has a scale of its own, on which the accepted span runs from 0 to 1."""
    rows = [CATALOGUE[each.key] for each in measures]
    pairs = list(zip(rows, measures, strict=True))
    chart = figure(height=50 + (_ROW_PX + 4) * len(rows))
    chart.add_bar(
        name="Accepted by the model",
        orientation="h",
        y=[row.name for row in rows],
        x=[1] * len(rows),
        width=0.7,
        marker_color=translucent(PRIMARY, 0.25),
        hoverinfo="skip",
    )
    chart.add_scatter(
        x=[0.5] * len(rows),
        y=[row.name for row in rows],
        text=[f"{each.low:,.{row.decimals}f} to {row.format(each.high)}" for row, each in pairs],
        mode="text",
        showlegend=False,
        hoverinfo="skip",
    )
    chart.add_scatter(
        name="This recording",
        x=[1.15 if each.value > each.high else -0.15 for each in measures],
        y=[row.name for row in rows],
        text=[f"\u2002{row.format(each.value)}\u2002" for row, each in pairs],
        textposition=[f"middle {'right' if m.value > m.high else 'left'}" for m in measures],
        marker=_THIS,
        **_VALUE_LABELS,
    )
    chart.update_xaxes(range=[-0.7, 1.7], visible=False)
    return chart.update_yaxes(autorange="reversed", showgrid=False)


def _score_axis(
    labels: list[str], positive: str, reached: Sequence[float], shade: bool = True
) -> go.Figure:
    chart = figure("Score", height=max(150, 90 + _ROW_PX * len(labels)))
    if shade:
        middle = translucent(NEUTRAL, 0.12)
        chart.add_vrect(
            INDETERMINATE_FROM, INDETERMINATE_TO, fillcolor=middle, line_width=0, layer="below"
        )
    for x, anchor, text in (
        (0, "left", "\u2190 control"),
        (1, "right", f"{plain(positive)} \u2192"),
    ):
        place = {"x": x, "xanchor": anchor, "y": 1, "yref": "paper", "yanchor": "bottom"}
        chart.add_annotation(text=text, showarrow=False, **place)
    # The running total may pass 0 or 1 before later steps bring it back.
    span = [min([0, *reached]) - 0.08, max([1, *reached]) + 0.08]
    chart.update_xaxes(range=span, tickvals=[tick / 10 for tick in range(11)])
    chart.update_yaxes(
        tickvals=list(range(len(labels))),
        ticktext=labels,
        tickfont_size=14,
        range=[len(labels) - 0.4, -0.6],
        showgrid=False,
    )
    # One margin for every such chart, so that their scales line up.
    return chart.update_layout(showlegend=False, dragmode=False, margin_l=_LABELS_PX)


def _groups(voice: VoicePlot, positive: str) -> Iterator[tuple[str, GroupAxes, str, str]]:
    yield "Control", voice.control, CONTROL, ""
    yield plain(positive[:1].upper() + positive[1:]), voice.condition, CONDITION, "/"


def _scatter(
    chart: go.Figure,
    voice: VoicePlot,
    positive: str,
    place: Callable[[Placement], tuple[float, float]],
) -> list[tuple[float, float]]:
    """Draw both groups and the recording, and return every point."""
    series: list[tuple[str, Sequence[Placement], dict[str, object]]] = [
        (name, axes.points, {"color": translucent(colour, 0.6), "symbol": symbol, "size": 7})
        for (name, axes, colour, _), symbol in zip(
            _groups(voice, positive), ("circle", "triangle-up"), strict=True
        )
    ]
    if voice.placement:
        series.append(("This recording", [voice.placement], _THIS))
    everyone = []
    for name, placements, marker in series:
        points = [place(each) for each in placements]
        chart.add_scatter(
            name=name,
            x=[x for x, _ in points],
            y=[y for _, y in points],
            mode="markers",
            marker=marker,
            cliponaxis=False,
            hovertemplate="%{x:.2f}, %{y:.2f}<extra></extra>",
        )
        everyone += points
    return everyone

"""Figures of how well a model did on people that it never saw."""

from itertools import cycle

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from core.learning.evaluation import (
    CONTROL_LABELS,
    Confusion,
    Evaluation,
    LearningCurve,
    MethodResult,
    Performance,
)
from core.reports.charts.style import (
    DASHES,
    NEUTRAL,
    PRIMARY,
    SERIES,
    figure,
    plain,
    styled,
    translucent,
)

_UNIT = {"range": [-0.02, 1.02], "dtick": 0.2}
_CHANCE = {"color": NEUTRAL, "width": 1}
_LEGEND_BELOW = {"yref": "container", "y": 0, "font_size": 12}


def auc_figure(evaluation: Evaluation) -> go.Figure:
    """Every method's AUC and interval, above those of the controls."""
    methods: dict[str, Performance] = {m.value: found for m, found in evaluation.methods.items()}
    controls = {CONTROL_LABELS[name]: found for name, found in evaluation.controls.items()}
    chart = figure("AUC, with its 95% interval", height=110 + 30 * (len(methods) + len(controls)))
    for name, rows, colour, symbol in (
        ("Method", methods, PRIMARY, "circle"),
        ("Control", controls, NEUTRAL, "diamond"),
    ):
        chart.add_scatter(
            name=name,
            x=[found.auc for found in rows.values()],
            y=list(rows),
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": 10},
            error_x={
                "array": [found.auc_ci[1] - found.auc for found in rows.values()],
                "arrayminus": [found.auc - found.auc_ci[0] for found in rows.values()],
                "color": colour,
                "width": 0,
            },
            hovertemplate="%{y}: %{x:.2f}<extra></extra>",
        )
    chart.add_vline(0.5, line=_CHANCE)
    chart.add_annotation(x=0.5, y=1, yref="paper", yanchor="bottom", text="chance", showarrow=False)
    chart.update_xaxes(range=[0, 1.01], dtick=0.1)
    return chart.update_yaxes(autorange="reversed", showgrid=False).update_layout(showlegend=False)


def roc_figure(result: MethodResult, controls: dict[str, Performance]) -> go.Figure:
    chart = _unit_square("False positive rate (1 - specificity)", "Recall")
    curves: list[tuple[str, Performance, dict[str, object]]] = [
        ("This method", result, {"color": PRIMARY, "width": 3})
    ]
    if len(result.members) > 1:
        looks = zip(result.members.items(), cycle(SERIES[1:]), cycle(DASHES[1:]))
        curves += [(n, found, {"color": c, "dash": d, "width": 1.5}) for (n, found), c, d in looks]
    for name, dash in (("age_sex", "dot"), ("silence", "2px,7px")):
        if name in controls:
            line: dict[str, object] = {"color": NEUTRAL, "dash": dash, "width": 2}
            curves.append((CONTROL_LABELS[name], controls[name], line))
    for name, found, line in curves:
        x, y = zip(*found.roc, strict=True)
        chart.add_scatter(name=f"{plain(name)}, {found.auc:.2f}", x=x, y=y, mode="lines", line=line)
    return chart.update_layout(legend=_LEGEND_BELOW, showlegend=True, height=380 + 19 * len(curves))


def calibration_figure(result: MethodResult, positive: str) -> go.Figure:
    chart = _unit_square("Score", f"Share labelled {plain(positive)}")
    bins = result.calibration
    largest = max((found.recordings for found in bins), default=1)
    chart.add_scatter(
        x=[found.score for found in bins],
        y=[found.observed for found in bins],
        customdata=[found.recordings for found in bins],
        mode="lines+markers",
        line={"color": PRIMARY},
        marker={"size": [5 + 11 * (found.recordings / largest) ** 0.5 for found in bins]},
        hovertemplate="Score %{x:.2f}, share %{y:.2f}, %{customdata} recordings<extra></extra>",
    )
    return chart.update_layout(showlegend=False)


def confusion_figure(confusion: Confusion, positive: str) -> go.Figure:
    counts = [[confusion.tn, confusion.fp], [confusion.fn, confusion.tp]]
    shares = [[count / max(1, sum(row)) for count in row] for row in counts]
    groups = {"tickvals": [0, 1], "ticktext": ["control", plain(positive)], "showgrid": False}
    chart = figure("Predicted", "Labelled", height=260)
    chart.add_heatmap(
        z=shares,
        zmin=0,
        zmax=1,
        # Clear enough throughout for the page's own text colour.
        colorscale=[translucent(PRIMARY, 0.04), translucent(PRIMARY, 0.5)],
        showscale=False,
        xgap=3,
        ygap=3,
        hoverinfo="skip",
    )
    for y, x in ((0, 0), (0, 1), (1, 0), (1, 1)):
        text = f"<b>{counts[y][x]:,}</b><br>{shares[y][x]:.0%}"
        chart.add_annotation(x=x, y=y, text=text, showarrow=False, font_size=15)
    return chart.update_xaxes(**groups).update_yaxes(**groups, autorange="reversed")


def learning_curve_figure(curve: LearningCurve) -> go.Figure:
    chart = make_subplots(cols=2, horizontal_spacing=0.1)
    panels = (
        ("Loss", curve.training_loss, curve.validation_loss),
        ("Accuracy", curve.training_accuracy, curve.validation_accuracy),
    )
    for column, (title, training, validation) in enumerate(panels, 1):
        for name, values, line in (
            ("Training", training, {"color": PRIMARY}),
            ("Validation", validation, {"color": SERIES[1], "dash": "dash"}),
        ):
            trace = {"name": name, "legendgroup": name, "showlegend": column == 1, "line": line}
            chart.add_scatter(x0=1, y=values, mode="lines", row=1, col=column, **trace)
        chart.update_yaxes(title_text=title, col=column)
    return styled(chart, height=240).update_xaxes(title_text="Epoch")


def _unit_square(x_title: str, y_title: str) -> go.Figure:
    chart = figure(x_title, y_title, height=380)
    chart.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line=_CHANCE, layer="below")
    return chart.update_xaxes(**_UNIT).update_yaxes(**_UNIT)

"""Models side by side."""

from collections.abc import Mapping
from itertools import cycle

import plotly.graph_objects as go

from core.learning.card import Card
from core.reports.charts.style import DASHES, NEUTRAL, SERIES, figure, plain


def compared_roc_figure(cards: Mapping[str, Card]) -> go.Figure:
    chart = figure("False positive rate (1 - specificity)", "Recall", height=440)
    chart.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line={"color": NEUTRAL, "width": 1})
    for (name, card), colour, dash in zip(cards.items(), cycle(SERIES), cycle(DASHES)):
        x, y = zip(*card.result.roc, strict=True)
        line = {"color": colour, "dash": dash}
        chart.add_scatter(name=plain(name), x=x, y=y, mode="lines", line=line)
    unit = {"range": [-0.02, 1.02], "dtick": 0.2}
    chart.update_xaxes(**unit, domain=[0, 0.6]).update_yaxes(**unit)
    beside = {"orientation": "v", "x": 0.63, "y": 1, "yanchor": "top"}
    return chart.update_layout(showlegend=True, legend=beside)

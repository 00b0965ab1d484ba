"""The one palette and figure layout.

The hues are Okabe and Ito's, which stay apart under the common forms of colour blindness. Colour
never carries meaning alone: pair it with a dash, a symbol or a label.
"""

import html

import plotly.graph_objects as go

PRIMARY = "#0F6B7A"
CONTROL = "#0072B2"
CONDITION = "#D55E00"
NEUTRAL = "#77828A"
GRID = "rgba(119, 130, 138, 0.2)"

SERIES = (PRIMARY, "#E69F00", "#CC79A7", "#56B4E9", "#009E73", "#8C6BB1", "#A6761D", "#B5A800")
"""For things that are not the two groups, whose colours are kept for them."""
DASHES = ("solid", "dash", "dashdot", "longdash", "longdashdot")

FONT = "'Source Sans', 'Source Sans Pro', system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"

# Backgrounds are clear and text keeps the page's colour, so a dark page works too.
_LAYOUT = {
    "template": "none",
    "colorway": SERIES,
    "font": {"family": FONT, "size": 13},
    "paper_bgcolor": "rgba(0, 0, 0, 0)",
    "plot_bgcolor": "rgba(0, 0, 0, 0)",
    "margin": {"l": 8, "r": 12, "t": 28, "b": 8},
    "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
}
_AXIS = {"gridcolor": GRID, "zeroline": False, "automargin": True}
_AXIS_TITLE = {"standoff": 8}


def translucent(colour: str, alpha: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red}, {green}, {blue}, {alpha})"


def plain(text: str) -> str:
    """Keep a user's text as text: Plotly reads tags, links included, in every label."""
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def figure(x_title: str = "", y_title: str = "", height: int = 340) -> go.Figure:
    # Made in one call, as each update of a figure costs as much as making it.
    axes = {
        name: {**_AXIS, "title": {**_AXIS_TITLE, "text": title}}
        for name, title in (("xaxis", x_title), ("yaxis", y_title))
    }
    return go.Figure(layout={**_LAYOUT, **axes, "height": height})


def styled(chart: go.Figure, height: int = 340) -> go.Figure:
    """The same look, for a figure of several plots."""
    axis = {**_AXIS, "title": _AXIS_TITLE}
    return chart.update_layout(_LAYOUT, height=height).update_xaxes(axis).update_yaxes(axis)

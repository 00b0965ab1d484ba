"""Drawing a figure, the same way on every page."""

import plotly.graph_objects as go
import streamlit as st

from dashboard.views.text import plain


def show_chart(figure: go.Figure, description: str) -> None:
    """`description` names the chart for screen readers, and must be unique on its page."""
    st.plotly_chart(figure, key=description, alt=description, config={"displayModeBar": False})


def read_chart(title: str, figure: go.Figure, reading: str) -> None:
    """A chart with its title above it, and how to read it below."""
    st.subheader(plain(title), anchor=False)
    show_chart(figure, title)
    st.caption(plain(reading))

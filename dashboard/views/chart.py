"""Drawing a figure, the same way on every page."""

import plotly.graph_objects as go
import streamlit as st


def show_chart(figure: go.Figure, description: str) -> None:
    """`description` names the chart for screen readers, and must be unique on its page."""
    st.plotly_chart(figure, key=description, alt=description, config={"displayModeBar": False})

"""Tabs of which only the open one is drawn."""

from collections.abc import Callable, Mapping

import streamlit as st


def open_tab(views: Mapping[str, Callable[..., None]], key: str, *arguments: object) -> None:
    tabs = st.tabs([*views], key=key, on_change="rerun")
    for tab, draw in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                draw(*arguments)

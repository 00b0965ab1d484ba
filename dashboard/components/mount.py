"""Loading a component's files."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

_FOLDER = Path(__file__).parent


@cache
def _component(name: str, parts: tuple[str, ...]) -> Any:
    def joined(suffix: str, *names: str) -> str:
        return "\n".join((_FOLDER / f"{each}.{suffix}").read_text("utf-8") for each in names)

    return st.components.v2.component(
        f"cogvox_{name}", js=joined("js", "base", *parts, name), css=joined("css", "base", name)
    )


def mount(name: str, key: str, data: dict[str, Any], *parts: str) -> None:
    """Draw `name`.js, which may use base.js and `parts`."""

    def keep_event() -> None:
        st.session_state[f"event-{key}"] = st.session_state[key].get("event")

    _component(name, parts)(key=key, data=data, on_event_change=keep_event)


def take_event(key: str) -> Any:
    """What the component just sent, if anything. It can be taken before the component is drawn."""
    return st.session_state.pop(f"event-{key}", None)

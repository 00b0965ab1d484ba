"""Putting text on a page. Most of Streamlit reads Markdown, so users' text goes through here."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.clinic.sentences import count_text, day_text
from core.errors import CogvoxError

__all__ = ["answer", "count_text", "day_text", "errors_shown", "plain"]

_WORD_JOINER = "\u2060"


def plain(text: str) -> str:
    """Markdown that shows as exactly `text`."""
    # Links, emoji and arrows are found after escapes are undone; an invisible joiner parts them.
    parted = re.sub(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", _WORD_JOINER, text)
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(parted.split()))


def answer(sentence: str) -> None:
    """The sentence that a page leads with."""
    st.html(f'<p class="answer">{html.escape(sentence)}</p>')


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show a refusal where it happened, and carry on with the page."""
    try:
        yield
    except CogvoxError as error:
        st.error(plain(str(error)))

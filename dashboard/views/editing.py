"""Keeping two people's edits of one record apart."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.errors import CogvoxError, ConflictError
from dashboard.views.text import plain


def revision_shown[Revision](record_id: str, stored: Revision) -> Revision:
    """The revision that the user last saw, which is the one that a submitted edit was made to.

    Call it once in each run of a page that edits the record.
    """
    key = f"revision-{record_id}"
    shown: Revision = st.session_state.get(key, stored)
    st.session_state[key] = stored
    return shown


@contextmanager
def saving(confirmation: str | None = None) -> Iterator[None]:
    """Draw the page afresh after the change, or show why it was refused."""
    try:
        yield
    except ConflictError as error:
        st.session_state.refusal = str(error)
    except CogvoxError as error:
        st.error(plain(str(error)))
        return
    else:
        st.session_state.confirmation = confirmation
    st.rerun()


def show_last_save() -> None:
    if refusal := st.session_state.pop("refusal", None):
        st.error(plain(refusal))
    if confirmation := st.session_state.pop("confirmation", None):
        st.toast(plain(confirmation))

"""What every page has: the menu, the demo's notice and the footer."""

from pathlib import Path

import streamlit as st

from core.clinic.sentences import NOT_A_DEVICE
from core.errors import CogvoxError, NotFoundError
from core.faults import log_fault
from dashboard import running
from dashboard.components.mount import mount
from dashboard.navigation import ADMINISTRATORS_MENU, CLINICIANS_MENU, Page, link
from dashboard.views.editing import show_last_save
from dashboard.views.text import plain

_ASSETS = Path(__file__).with_name("assets")


def main() -> None:
    st.set_page_config("Cogvox", page_icon=_ASSETS / "icon.svg", layout="wide")
    st.logo(_ASSETS / "logo.svg", size="large")
    st.html(_ASSETS / "page.css")
    clinic = running.clinic()
    menu = ADMINISTRATORS_MENU if clinic.is_administrator else CLINICIANS_MENU
    page = st.navigation([page.declared(menu) for page in Page], position="top")
    # The body comes second, but is filled last, as a page may stop early.
    notice, body = st.container(), st.container(key="body")
    st.caption(NOT_A_DEVICE)
    if clinic.is_demo:
        notice.caption(
            "**Demo clinic.** Its patients and its model are synthetic, and nothing that you enter "
            "is kept. For a real clinic, run `cogvox serve`."
        )
    with notice:
        if clinic.signed_in:
            mount("account", "account", {"name": clinic.actor})
        show_last_save()
    with body:
        try:
            page.run()
        except CogvoxError as error:
            show_error(error)


def show_error(error: Exception) -> bool:
    if isinstance(error, CogvoxError):
        st.error(plain(str(error)))
    else:
        log_fault(error)
        st.error("Cogvox met a fault on this page. What was saved is safe. Reload the page.")
    if isinstance(error, NotFoundError):
        link(Page.PATIENTS, "All patients", ":material/arrow_back:")
    return True

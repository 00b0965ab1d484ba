"""The pages and their addresses. A page finds its patient or visit in the address alone, so
nothing of one patient can be left over for the next."""

from collections.abc import Collection
from enum import Enum
from pathlib import Path
from typing import NoReturn

import streamlit as st
from streamlit.navigation.page import Page as StreamlitPage


class Page(Enum):
    """Each value is the page's title; its script and address follow from its name."""

    PATIENTS = "Patients"
    MODELS = "Models"
    AUDIT = "Audit log"
    SETTINGS = "Settings"
    REGISTER = "Register a patient"
    IMPORT_PATIENTS = "Import patients"
    HISTORY = "History"
    NEW_VISIT = "New visit"
    DETAILS = "Details"
    VISIT = "Visit"
    RESULT = "Result"
    EXPLANATION = "Explanation"
    REPORT = "Report"
    VISIT_DETAILS = "Visit details"

    @property
    def address(self) -> str:
        return self.name.lower().replace("_", "-")

    def declared(self, menu: Collection[Page] = ()) -> StreamlitPage:
        return st.Page(
            Path(__file__).with_name("app_pages") / f"{self.name.lower()}.py",
            title=self.value,
            url_path=self.address,
            default=self is Page.PATIENTS,
            visibility="visible" if self in menu else "hidden",
        )


CLINICIANS_MENU = (Page.PATIENTS, Page.MODELS)
ADMINISTRATORS_MENU = (*CLINICIANS_MENU, Page.AUDIT, Page.SETTINGS)


def go(page: Page, **address: str) -> NoReturn:
    st.switch_page(page.declared(), query_params=address)


def link(page: Page, label: str | None = None, icon: str | None = None, **address: str) -> None:
    st.page_link(page.declared(), label=label, icon=icon, query_params=address)


def from_address(name: str) -> str:
    return st.query_params.get(name, "")

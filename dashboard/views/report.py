"""A visit's report: the draft to read and sign, and those that were signed."""

import streamlit as st

from core.clinic.audit import note_export
from core.clinic.clinic import UNNAMED
from core.clinic.signed_reports import signed_pdf
from core.errors import InputError
from core.reports.pdf.draft import Draft
from core.reports.pdf.signing import LONGEST_INTERPRETATION, sign
from core.reports.pdf.typeset import moment_text, page_images, report_pdf
from dashboard import running
from dashboard.views.editing import saving
from dashboard.views.text import answer, plain

_COLUMNS = (1, 2)


def draft_view(draft: Draft, file_name: str, writing_another: str) -> None:
    # What is signed is the draft that was on the screen, never one that has since replaced it.
    shown = st.session_state.get(f"draft-{draft.visit_id}", draft)
    st.session_state[f"draft-{draft.visit_id}"] = draft
    controls, paper = st.columns(_COLUMNS, gap="medium")
    with controls:
        answer(draft.obstacle or "Read the report, add your interpretation, and sign it.")
        interpretation = st.text_area(
            "Your interpretation",
            draft.signed[-1].interpretation if draft.signed else "",
            height=220,
            max_chars=LONGEST_INTERPRETATION,
            key=f"interpretation-{draft.visit_id}",
            persist_state="session",
        )
        _sign_off(shown, interpretation, can_sign=not draft.obstacle)
        actions = st.container(horizontal=True)
    try:
        pdf = report_pdf(draft, interpretation)
    except InputError as error:
        paper.error(plain(str(error)))
    else:
        with actions:
            _download("Download the draft", draft, pdf, f"{file_name}-draft.pdf")
        with paper:
            _pages(pdf)
    if draft.signed:
        actions.button("Back to the signed report", on_click=_set, args=[writing_another, False])


def signed_view(draft: Draft, file_name: str, writing_another: str) -> None:
    controls, paper = st.columns(_COLUMNS, gap="medium")
    with controls:
        head, report = st.container(), draft.signed[-1]
        if len(draft.signed) > 1:
            number = st.radio(
                "Reports of this visit",
                range(len(draft.signed))[::-1],
                format_func=lambda n: f"Report {n + 1}, {moment_text(draft.signed[n].signed_at)}",
            )
            report = draft.signed[number]
        with head:
            answer(f"Signed by {report.signed_by} on {moment_text(report.signed_at)}.")
        if report is not draft.signed[-1]:
            st.info("A later report follows this one.")
        elif not draft.says_the_same_as(report):
            st.info(
                "The record has changed since this was signed. To report it as it stands now, "
                "write a new report."
            )
        pdf = signed_pdf(running.clinic(), report.id)
        with st.container(horizontal=True):
            _download("Download the PDF", draft, pdf, f"{file_name}.pdf", primary=True)
            st.button("Write a new report", on_click=_set, args=[writing_another, True])
        st.caption("A signed report never changes. A new one is kept beside it.")
    with paper:
        _pages(pdf)


def _sign_off(shown: Draft, interpretation: str, can_sign: bool) -> None:
    clinic = running.clinic()
    with st.form(f"sign-{shown.visit_id}", border=False, enter_to_submit=False):
        name = "" if clinic.actor == UNNAMED else clinic.actor
        signer = st.text_input("Signed by", name, disabled=clinic.signed_in)
        has_read = st.checkbox("I have read the report. Once signed, it can't be changed.")
        if st.form_submit_button("Sign the report", type="primary", disabled=not can_sign):
            with saving("Signed"):
                if not has_read:
                    raise InputError("Read the report, and tick the box.")
                sign(clinic, shown, signer, interpretation)


def _download(label: str, draft: Draft, pdf: bytes, file_name: str, primary: bool = False) -> None:
    clinic = running.clinic()

    def audited() -> bytes:
        note_export(clinic, "report", draft.patient_id)
        return pdf

    st.download_button(
        label,
        audited,
        file_name,
        "application/pdf",
        on_click="ignore",
        type="primary" if primary else "secondary",
        icon=":material/download:",
    )


def _pages(pdf: bytes) -> None:
    for number, image in enumerate(page_images(pdf), 1):
        with st.container(border=True):
            alt = f"Page {number} of the report. The PDF holds its text."
            st.image(image, width="stretch", output_format="PNG", alt=alt)


def _set(key: str, value: bool) -> None:
    st.session_state[key] = value

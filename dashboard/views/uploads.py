"""Uploading one recording, or many older ones with their dates."""

from datetime import date

import streamlit as st
from streamlit.typing import UploadedFile

from core.clinic.file_names import day_in_name, task_in_name
from core.clinic.patients import EARLIEST_BIRTH
from core.clinic.pictures import picture_names
from core.clinic.schema import Patient, Recording
from core.clinic.uploads import Upload, add_upload
from core.errors import CogvoxError, InputError
from core.tasks import Task
from dashboard import running
from dashboard.navigation import Page, go, link
from dashboard.views.text import count_text, plain


def upload_form(patient: Patient, clinician: str) -> None:
    # The key holds the patient, so that a chosen file can't follow to another's page.
    files = st.file_uploader(
        "Audio or video files of up to 30 minutes, one task in each",
        accept_multiple_files=True,
        key=f"upload-{patient.id}",
    )
    if not files:
        return
    with st.form(f"uploads-{patient.id}", border=False):
        described = [_describe(file, alone=len(files) == 1) for file in files]
        picture = picture_choice(None)
        if not st.form_submit_button("Save and analyse", type="primary"):
            return

    saved: list[Recording] = []
    filed: set[str] = st.session_state.setdefault(f"filed-{patient.id}", set())
    progress = st.progress(0.0, "Saving")
    for number, (file, (day, task, examiner)) in enumerate(zip(files, described, strict=True), 1):
        try:
            if day is None:
                raise InputError("Give the date on which it was recorded.")
            if file.file_id not in filed:
                upload = Upload(file.getvalue(), day, task, examiner, picture, clinician)
                saved.append(
                    add_upload(running.clinic(), patient.id, upload, in_backlog=number > 1)
                )
                filed.add(file.file_id)
        except CogvoxError as error:
            st.error(plain(f"{file.name} was not saved. {error}"))
        progress.progress(number / len(files), "Saving")
    progress.empty()
    if all(file.file_id in filed for file in files):
        if len({recording.visit_id for recording in saved}) == 1:
            go(Page.RESULT, visit=saved[0].visit_id, task=saved[0].task)
        go(Page.HISTORY, patient=patient.id)
    if saved:
        link(Page.HISTORY, f"See the {count_text(len(saved), 'saved file')}", patient=patient.id)


def picture_choice(chosen: str | None) -> str | None:
    names = {"": "Another picture, or not known"} | picture_names(running.clinic())
    choice = st.selectbox(
        "The picture that was described",
        names,
        [*names].index(chosen or ""),
        format_func=names.__getitem__,
        help="Content units are counted only where the picture is known.",
    )
    return choice or None


def task_choice(chosen: Task, key: str) -> Task:
    names = {task: task.protocol.name for task in Task}
    return st.selectbox("Task", [*Task], [*Task].index(chosen), names.__getitem__, key=key)


def _describe(file: UploadedFile, alone: bool) -> tuple[date | None, Task, bool]:
    name, when, what, who = st.columns([3, 2, 2.4, 2.4], vertical_alignment="bottom")
    name.text(file.name)
    day = when.date_input(
        "Date of the visit",
        day_in_name(file.name) or (date.today() if alone else None),
        EARLIEST_BIRTH,
        date.today(),
        format="YYYY-MM-DD",
        key=f"day-{file.file_id}",
    )
    with what:
        task = task_choice(task_in_name(file.name), f"task-{file.file_id}")
    return day, task, who.checkbox("An examiner speaks too", key=f"examiner-{file.file_id}")

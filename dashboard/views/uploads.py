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

_WIDTHS = (3, 2, 2.4, 2.4)


def upload_form(patient: Patient, clinician: str) -> None:
    # The key holds the patient, so that a chosen file can't follow to another's page.
    files = st.file_uploader(
        "Audio or video files of up to 30 minutes, one task in each",
        accept_multiple_files=True,
        key=f"upload-{patient.id}",
    )
    if not files:
        st.caption("The date and the task are read from a name such as 2021-03-27 animals.m4a.")
        return
    filed: set[str] = st.session_state.setdefault(f"filed-{patient.id}", set())
    refusals: dict[str, str] = st.session_state.setdefault(f"refusals-{patient.id}", {})
    waiting = [file for file in files if file.file_id not in filed]
    if saved_count := len(files) - len(waiting):
        label = f"{count_text(saved_count, 'file')} saved. See the history"
        link(Page.HISTORY, label, ":material/check:", patient=patient.id)
    if not waiting:
        return
    with st.form(f"uploads-{patient.id}", border=False):
        described = [
            _describe(file, refusals.get(file.file_id), file is waiting[0], alone=len(files) == 1)
            for file in waiting
        ]
        picture = picture_choice(None)
        if not st.form_submit_button("Save and analyse", type="primary"):
            return

    saved: list[Recording] = []
    progress = st.progress(0.0, "Saving")
    for number, (file, (day, task, examiner)) in enumerate(zip(waiting, described, strict=True), 1):
        try:
            if day is None:
                raise InputError("Give the date on which it was recorded.")
            upload = Upload(file.getvalue(), day, task, examiner, picture, clinician)
            saved.append(add_upload(running.clinic(), patient.id, upload, in_backlog=number > 1))
            filed.add(file.file_id)
        except CogvoxError as error:
            refusals[file.file_id] = str(error)
        progress.progress(number / len(waiting), "Saving")
    if len(saved) < len(waiting):
        st.rerun()
    if not saved_count and len({recording.visit_id for recording in saved}) == 1:
        go(Page.RESULT, visit=saved[0].visit_id, task=saved[0].task)
    go(Page.HISTORY, patient=patient.id)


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


def task_choice(chosen: Task, key: str, labelled: bool = True) -> Task:
    task: Task = st.selectbox(
        "Task",
        [*Task],
        [*Task].index(chosen),
        {task: task.protocol.name for task in Task}.__getitem__,
        key=key,
        label_visibility="visible" if labelled else "collapsed",
    )
    return task


def _describe(
    file: UploadedFile, refusal: str | None, labelled: bool, alone: bool
) -> tuple[date | None, Task, bool]:
    name, when, what, who = st.columns(_WIDTHS, vertical_alignment="bottom")
    name.text(file.name)
    day = when.date_input(
        "Date of the visit",
        day_in_name(file.name) or (date.today() if alone else None),
        EARLIEST_BIRTH,
        date.today(),
        format="YYYY-MM-DD",
        key=f"day-{file.file_id}",
        label_visibility="visible" if labelled else "collapsed",
    )
    with what:
        task = task_choice(task_in_name(file.name), f"task-{file.file_id}", labelled)
    examiner = who.checkbox("An examiner speaks too", key=f"examiner-{file.file_id}")
    if refusal:
        st.error(plain(f"{file.name} was not saved. {refusal}"))
    return day, task, examiner

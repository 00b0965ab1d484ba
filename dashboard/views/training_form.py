"""Asking for a model to be trained."""

from dataclasses import replace

import streamlit as st

from core.clinic.training import request_training
from core.clinic.training_request import Source, TrainingRequest
from core.clinic.training_set import TrainingSet, count_patients, get_training_set
from core.clinic.vocabulary import Diagnosis
from core.cohorts.cohort import CONTROL
from core.learning.methods import Method
from core.tables.grids import MAX_BYTES
from core.tasks import Task
from dashboard import running
from dashboard.components.table import Cell, Row, table
from dashboard.views.editing import saving
from dashboard.views.text import answer, count_text

_SOURCES = {
    Source.PATIENTS: "This clinic's patients",
    Source.PATH: "A cohort on this computer",
    Source.UPLOAD: "An uploaded table",
}
_CONDITIONS = {
    "Dementia": (Diagnosis.DEMENTIA,),
    "Dementia or mild cognitive impairment": (Diagnosis.DEMENTIA, Diagnosis.MILD_IMPAIRMENT),
    "Mild cognitive impairment": (Diagnosis.MILD_IMPAIRMENT,),
}
_METHODS = sorted(Method, key=lambda method: method is not Method.COMBINED)
_NAMED_PATIENTS = 8
_COUNTED_UNASKED = 500


def training_form(*, busy: bool) -> None:
    clinic = running.clinic()
    offered = [each for each in _SOURCES if not (clinic.is_demo and each is Source.PATH)]
    source = st.segmented_control(
        "Learn from",
        offered,
        default=Source.PATIENTS,
        format_func=lambda each: _SOURCES[each],
        required=True,
    )
    request, upload = TrainingRequest(source), None
    if request.source is Source.PATH:
        request = _cohort_path(request)
    elif request.source is Source.UPLOAD:
        request, upload = _uploaded_table(request)
    request = _method(_groups(request))
    ready = True
    # Judging every recording of a large clinic takes seconds, too long to repeat at each click.
    if request.source is Source.PATIENTS and (
        count_patients(clinic) <= _COUNTED_UNASKED or st.button("See who can be learnt from")
    ):
        chosen = get_training_set(clinic, request)
        ready = chosen.shortfall is None
        _who_is_in(chosen)
    if st.button("Start training", type="primary", disabled=busy or not ready):
        with saving():
            request_training(clinic, request, upload)


def _cohort_path(request: TrainingRequest) -> TrainingRequest:
    location = st.text_input("Path of the folder or table", autocomplete="off")
    st.caption(
        "A Pitt, ADReSS or ADReSSo folder as downloaded, or a CSV or xlsx table with the columns "
        "`participant`, `label` and either `audio` or measures. Measuring a corpus can take hours."
    )
    with st.container(horizontal=True):
        examiner = st.checkbox("An examiner also speaks in the table's audio")
        voice_only = st.checkbox("Measure the voice only, which is much faster")
    return replace(request, location=location, examiner=examiner, voice_only=voice_only)


def _uploaded_table(request: TrainingRequest) -> tuple[TrainingRequest, bytes | None]:
    file = st.file_uploader(
        "Table of measures", ["csv", "tsv", "xlsx"], max_upload_size=MAX_BYTES // 10**6
    )
    st.caption(
        "One row for each recording, with `participant`, `label` and measures, as `cogvox extract` "
        "writes it. Add `age`, `sex` and `mmse` where known. It is deleted once training ends."
    )
    return (replace(request, location=file.name), file.getvalue()) if file else (request, None)


def _groups(request: TrainingRequest) -> TrainingRequest:
    left, right = st.columns(2)
    if request.source is Source.PATIENTS:
        task = left.selectbox("Task", [*Task], format_func=lambda each: each.protocol.name)
        condition = right.selectbox("Set against no cognitive impairment", _CONDITIONS)
        return replace(request, task=task, positive=tuple(map(str, _CONDITIONS[condition])))
    tabled = left.selectbox(
        "Task",
        [*Task],
        None,
        lambda each: each.protocol.name,
        placeholder="As the cohort says, or else picture description",
    )
    labels = right.text_input(
        "Condition labels",
        placeholder="Dementia, or the cohort's only condition",
        help="The labels to set against `control`, with commas between them.",
    )
    positive = tuple(filter(None, map(str.strip, labels.split(","))))
    return replace(request, task=tabled, positive=positive)


def _method(request: TrainingRequest) -> TrainingRequest:
    left, right = st.columns(2)
    method = left.selectbox(
        "Method",
        _METHODS,
        format_func=lambda each: each.label,
        help="The first suits most cohorts. The others are those of Tay et al. and Sarawgi et al.",
    )
    name = right.text_input(
        "Name, if you like",
        max_chars=60,
        autocomplete="off",
        help="It goes with the model when that is exported, so name no patient.",
    )
    without_sound = st.checkbox(
        "Leave out the members that listen to sound",
        help="For groups that were recorded in different rooms or with different microphones.",
    )
    return replace(request, method=method, name=name, without_sound=without_sound)


def _who_is_in(chosen: TrainingSet) -> None:
    answer(
        f"{count_text(chosen.people(CONTROL), 'patient')} with no cognitive impairment and "
        f"{chosen.people(chosen.positive):,} with {chosen.positive} can be learnt from, in "
        f"{count_text(len(chosen.entries), 'recording')}."
    )
    st.write(
        chosen.shortfall
        or "Every visit counts under the patient's present diagnosis. The fewer the patients, the "
        "clearer a difference must be for the model to be activated."
    )
    rows = []
    for reason, patients in chosen.left_out.items():
        named = ", ".join(f"{p.name} ({p.record_number})" for p in patients[:_NAMED_PATIENTS])
        more = len(patients) - _NAMED_PATIENTS
        rows.append(
            Row([reason, f"{len(patients):,}", Cell(named, f"and {more:,} more" * (more > 0))])
        )
    if rows:
        table("left-out", "Patients left out", ["Left out because", "Patients", "Who"], rows)

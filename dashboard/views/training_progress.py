"""The background work on models, and drawing the page again when it ends."""

import streamlit as st

from core.clinic.schema import Training
from core.clinic.scores import rescoring_progress
from core.clinic.training import discard_training, get_training
from dashboard import running
from dashboard.navigation import Page, go
from dashboard.views.editing import saving
from dashboard.views.text import plain


def follow_rescoring() -> None:
    done, patients = rescoring_progress(running.clinic())
    # Always there, so that what follows keeps its place when this goes.
    with st.container():
        if done < patients:
            _rescoring()


def follow_training(training: Training | None) -> None:
    with st.container():
        if training:
            with st.container(border=True):
                if training.is_pending:
                    _training(training.id)
                else:
                    _outcome(training)


@st.fragment(run_every=0.5)
def _rescoring() -> None:
    done, patients = rescoring_progress(running.clinic())
    if done == patients:
        st.rerun()
    st.progress(done / patients, f"Updating the patients' histories: {done:,} of {patients:,}.")


@st.fragment(run_every=1)
def _training(training_id: str) -> None:
    clinic = running.clinic()
    training = get_training(clinic)
    if training is None or training.id != training_id or not training.is_pending:
        st.rerun()
    st.progress(training.done, plain(f"Training a model. {training.step}."))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("You can leave this page and see patients. It resumes if Cogvox is restarted.")
        if st.button("Cancel training"):
            with saving("Cancelled"):
                discard_training(clinic, training_id)


def _outcome(training: Training) -> None:
    st.write("**No model was trained.**" if training.failure else "**The new model is trained.**")
    for line in training.failure.splitlines() if training.failure else training.notes:
        st.write(plain(line))
    with st.container(horizontal=True):
        if training.model_id and st.button("Read its card", type="primary"):
            if not training.notes:
                discard_training(running.clinic(), training.id)
            go(Page.MODELS, model=training.model_id)
        if st.button("Dismiss"):
            with saving():
                discard_training(running.clinic(), training.id)

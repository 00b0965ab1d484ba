"""One task of a guided visit: its recorder, and whether the take is good."""

import streamlit as st

from core.clinic.pictures import picture_image, picture_names
from core.clinic.preferences import get_preferences
from core.clinic.recordings import open_recording
from core.clinic.schema import Visit
from core.clinic.takes import discard_take, finish_take, received_bytes, require_interrupted
from core.clinic.vocabulary import Route, Stage
from core.tasks import FLUENCY_TASKS, Task
from dashboard import running
from dashboard.components.recorder import recorder
from dashboard.views.editing import saving
from dashboard.views.text import plain


def task_step(visit: Visit, task: Task) -> None:
    clinic, take = running.clinic(), visit.chosen.get(task)
    picture = get_preferences(clinic).picture if task is Task.PICTURE else None
    on_screen = bool(picture and picture_image(clinic, picture))
    # Always there, so that the recorder keeps its place on the page, and with it its take.
    above = st.container()
    with above:
        interrupted_takes(visit, task)
        if picture and not on_screen:
            st.caption(
                plain(f"Show the patient your printed card: {picture_names(clinic)[picture]}.")
            )
        if task in FLUENCY_TASKS and not take:
            st.caption(
                "Read the instruction aloud, and then start. Let the minute run out even if the "
                "patient gives up, as the norms need all of it."
            )
    recorder(visit.id, task, take.id if take else None, picture, on_screen)
    if take:
        with above:
            st.fragment(_verdict, run_every=1 if take.stage is Stage.VOICE else None)(take.id)


def interrupted_takes(visit: Visit, task: Task | None = None) -> None:
    """Offer each take that stopped arriving, as after a reload or a closed tab."""
    clinic = running.clinic()
    for take in visit.recordings:
        arriving = take.stage is Stage.RECEIVING and take.route is Route.BROWSER
        if not arriving or task not in (None, take.task) or not received_bytes(clinic, take):
            continue
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.write(
                f"{take.task.protocol.name}: a take was interrupted. What was recorded is safe."
            )
            if st.button("Keep it", key=f"keep-{take.id}", type="primary"):
                with saving():
                    require_interrupted(clinic, take)
                    finish_take(clinic, take.id)
            if st.button("Discard it", key=f"discard-{take.id}"):
                with saving():
                    require_interrupted(clinic, take)
                    discard_take(clinic, take.id)


def _verdict(take_id: str) -> None:
    take = open_recording(running.clinic(), take_id).recording
    quality = take.result.voice.quality if take.result else None
    if problem := take.failure or (quality and quality.problem):
        st.warning(plain(f"Saved, but not usable. {problem}"))
    elif quality:
        st.caption(f"Saved. {quality.advice or 'The sound is good.'}")
    else:
        st.caption("Saved. Checking the sound.")

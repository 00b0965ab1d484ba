"""One recording: hearing it, correcting it, and its measures."""

from functools import partial

import streamlit as st

from core.analysis.assemble import fluency_sheet
from core.analysis.result import ANALYSIS_VERSION, Analysis
from core.clinic import recordings
from core.clinic.audit import note_export
from core.clinic.recordings import OpenRecording, open_recording
from core.clinic.schema import Recording
from core.learning.card import Card
from core.measures.pictures.content import find_units
from core.speech.corrections import Corrections, SwapSpeakers
from core.speech.formats import to_chat, to_textgrid
from core.speech.transcript import Speaker
from dashboard import running
from dashboard.components.player import pending_change, player
from dashboard.components.table import Row, table
from dashboard.views.editing import revision_shown, saving
from dashboard.views.measures import measure_tables
from dashboard.views.text import count_text, day_text, errors_shown, plain


def apply_pending_change() -> None:
    """Save what was just done in the player, before the page reads anything that it changes."""
    recording_id = st.session_state.get("playing")
    if not recording_id or not (change := pending_change(recording_id)):
        return
    clinic = running.clinic()
    with errors_shown():
        if change.edit:
            corrections = recordings.corrections_of(clinic, recording_id).adding(change.edit)
            recordings.save_corrections(clinic, recording_id, change.revision, corrections)
        if change.decisions:
            recordings.decide_words(clinic, recording_id, change.decisions)


def recording_view(recording_id: str, card: Card | None) -> None:
    opened = open_recording(running.clinic(), recording_id)
    recording, analysis = opened.recording, opened.analysis
    with st.container():
        _state(recording, analysis)
    if analysis is None:
        return
    sheet = fluency_sheet(analysis.hearing, recording.task, recording.review)
    st.session_state.playing = recording.id
    player(recording, analysis, sheet)
    with st.container():
        if analysis.hearing and analysis.hearing.transcript:
            _actions(recording, analysis, len(sheet.undecided) if sheet else 0)
            _content(opened, analysis)
    measure_tables(recording.task, analysis.measured, card)
    st.caption(plain(_provenance(recording, analysis)))


def _state(recording: Recording, analysis: Analysis | None) -> None:
    if recording.failure:
        st.error(plain(f"This recording could not be analysed. {recording.failure}"))
        if not recording.audio_name:
            st.caption("Its audio has been erased, so it can't be tried again.")
        elif st.button("Try again"):
            with saving():
                recordings.retry(running.clinic(), recording.id)
    elif analysis and analysis.problem:
        st.warning(plain(analysis.problem))
    elif analysis and analysis.hearing and not analysis.hearing.english:
        st.info("The speech is not English, so only the voice and the pauses are measured.")
    if recording.result and recording.result.version != ANALYSIS_VERSION:
        later = "It is being analysed again." if recording.audio_name else "Its audio is gone."
        st.info(f"An earlier version of Cogvox measured this recording. {later}")


def _actions(recording: Recording, analysis: Analysis, undecided: int) -> None:
    clinic, corrections = running.clinic(), recording.review.corrections
    revision = revision_shown(recording.id, recording.revision)

    def correct(changed: Corrections) -> None:
        with saving():
            recordings.save_corrections(clinic, recording.id, revision, changed)

    has_examiner = any(word.speaker is Speaker.EXAMINER for word in analysis.words)
    if recording.examiner and not recording.reviewed_at:
        st.caption(
            "The speakers are a suggestion. Listen, and swap them if the patient is the other one."
            if has_examiner
            else "Only one voice was found. Select any words that the examiner said."
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        if recording.reviewed_at:
            when = day_text(recording.reviewed_at.astimezone())
            st.caption(plain(f"Reviewed by {recording.reviewed_by} on {when}."), width="content")
        else:
            label = f"Decide {count_text(undecided, 'word')} first" if undecided else None
            if st.button(label or "Mark as reviewed", type="primary", disabled=bool(undecided)):
                with saving():
                    recordings.mark_reviewed(clinic, recording.id, revision)
        if (has_examiner or recording.examiner) and st.button("Swap the speakers"):
            correct(corrections.adding(SwapSpeakers()))
        if corrections.edits and st.button("Undo", icon=":material/undo:"):
            correct(corrections.undone())
        _downloads(recording, analysis)
    if corrections.edits and recording.result and (automatic := recording.result.hearing):
        title = f"As recognised, before {count_text(len(corrections.edits), 'correction')}"
        with st.expander(title, type="compact"):
            words = automatic.transcript.words if automatic.transcript else ()
            st.text(" ".join(word.text + word.punctuation for word in words))


def _downloads(recording: Recording, analysis: Analysis) -> None:
    clinic, hearing = running.clinic(), analysis.hearing
    assert hearing is not None and hearing.transcript is not None
    transcript = hearing.transcript

    def exported(suffix: str) -> str:
        note_export(clinic, "transcript", recording.visit.patient_id)
        return to_chat(transcript) if suffix == "cha" else to_textgrid(hearing)

    with st.popover("Download the transcript", icon=":material/download:"):
        for name, suffix in (("CHAT", "cha"), ("TextGrid", "TextGrid")):
            file_name = f"{recording.visit.day}-{recording.task}.{suffix}"
            st.download_button(name, partial(exported, suffix), file_name, on_click="ignore")


def _content(opened: OpenRecording, analysis: Analysis) -> None:
    if not opened.content_units:
        return
    content = find_units(analysis.words, opened.content_units)
    mentioned = ", ".join(mention.unit.name for mention in content.mentioned)
    missed = ", ".join(unit.name for unit in content.missed)
    rows = [
        Row([f"Mentioned ({len(content.mentioned)})", mentioned or "None"]),
        Row([f"Missed ({len(content.missed)})", missed or "None"]),
    ]
    table("content", "Content units", ["Content units", "In the picture"], rows)


def _provenance(recording: Recording, analysis: Analysis) -> str:
    assert analysis.voice is not None and recording.result is not None
    quality, capture = analysis.voice.quality, recording.capture
    facts = [f"{quality.duration_s:.0f} s", recording.microphone]
    if quality.speech_over_noise_db is not None:
        facts.append(f"speech {quality.speech_over_noise_db:.0f} dB over the noise")
    if capture:
        facts.append(f"browser processing {'could not be turned ' * capture.processed}off")
    facts.append(f"analysis version {recording.result.version}")
    return f"{' · '.join(facts)}. {quality.advice or ''}"

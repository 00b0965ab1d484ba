import streamlit as st

from core.clinic.history import History, VisitFindings
from core.clinic.schema import Recording
from core.clinic.scores import earlier_scores, explain_result
from core.learning.card import Card
from core.learning.explanation import Explanation
from core.learning.score import Score
from dashboard import running
from dashboard.navigation import Page, link
from dashboard.views import explanation as views
from dashboard.views.headers import visit_page
from dashboard.views.progress import follow_analysis
from dashboard.views.score import score_answer
from dashboard.views.tabs import open_tab
from dashboard.views.text import answer


def without_model() -> None:
    answer("There is no score to explain, as this clinic has no active model.")
    st.write("The measures, norms and history need none.")
    link(Page.MODELS, "Train, import or activate a model", ":material/arrow_forward:")


def without_task(findings: VisitFindings, card: Card) -> None:
    task = card.task.protocol.name.lower()
    answer(f"There is no score to explain: the model needs a task that this visit lacks, {task}.")
    if findings.visit.in_progress:
        link(Page.VISIT, "Continue the visit", ":material/arrow_forward:", visit=findings.visit.id)
    else:
        link(Page.NEW_VISIT, "Record or upload it", ":material/mic:", patient=findings.patient.id)


def without_outcome(take: Recording) -> None:
    if take.failure:
        answer(f"There is no score, as the recording could not be analysed. {take.failure}")
        listen(take, "Open the recording to try again")
    else:
        answer("The score is not ready yet. Its explanation will appear here by itself.")


def explained(history: History, findings: VisitFindings, card: Card, take: Recording) -> None:
    explanation = explain_result(clinic, card.id, findings.results[card.task].id)
    score_answer(history, findings)
    if not isinstance(explanation.outcome, Score):
        unscored(explanation, take)
    elif explanation.outcome.voice_only:
        voice_only(findings, take)
    elif take.awaits_review and card.transcript_source:
        listen(take, "Review the transcript: corrections can change the score")
    tabs = {}
    if explanation.contributions:
        tabs = {"Reasons": views.measures_view, "Every measure": views.table_view}
    if explanation.voice:
        tabs["The voice"] = views.voice_view
    if tabs:
        open_tab(tabs, "why", explanation, card)
    link(Page.MODELS, "How well this model did in testing", ":material/fact_check:", model=card.id)


def unscored(explanation: Explanation, take: Recording) -> None:
    if explanation.voice and explanation.voice.out_of_range:
        views.out_of_range_view(explanation.voice)
    if take.is_pending:
        st.write("The analysis is not finished, so a score may still follow.")
        return
    with st.container(horizontal=True):
        listen(take, "Listen, and see what was measured")
        link(Page.NEW_VISIT, "Record again", ":material/mic:", patient=history.patient.id)


def voice_only(findings: VisitFindings, take: Recording) -> None:
    if take.is_pending:
        st.caption("The score will change once the transcript is written and the words count too.")
    elif not findings.patient.tested_in_english:
        st.caption("Only English is transcribed, so the model's other members have no vote.")
        link(
            Page.DETAILS, "Check the test language", ":material/edit:", patient=findings.patient.id
        )
    else:
        st.caption("There is no transcript, so the model's other members have no vote.")
        listen(take, "Open the recording to analyse it again")


def listen(take: Recording, label: str) -> None:
    link(Page.RESULT, label, ":material/play_circle:", visit=take.visit_id, task=take.task.value)


clinic = running.clinic()
history, findings = visit_page()
visit, card = findings.visit, history.card
follow_analysis(visit.patient_id, [visit], rescoring=history.patient.standing_is_stale)

with st.container():
    if card is None:
        without_model()
    elif (take := visit.chosen.get(card.task)) is None:
        without_task(findings, card)
    elif findings.outcome is None:
        without_outcome(take)
    else:
        explained(history, findings, card, take)

if earlier := earlier_scores(clinic, visit, card):
    views.earlier_view(earlier)

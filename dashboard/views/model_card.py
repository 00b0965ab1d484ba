"""One model's card: whether it can be trusted, what to do with it, and the evidence."""

from functools import partial

import streamlit as st

from core.analysis.result import ANALYSIS_VERSION
from core.clinic.audit import note_export
from core.clinic.clinic import Clinic
from core.clinic.models import ClinicModel, activate, deactivate, export_model, remove_model
from core.cohorts.cohort import Cohort
from core.learning.card import Card
from core.learning.evaluation import CONTROL_LABELS
from core.reports.charts import evaluation as charts
from core.reports.evaluation import tables
from dashboard import running
from dashboard.components.table import Cell, Row, table
from dashboard.navigation import Page, go
from dashboard.views.chart import read_chart
from dashboard.views.editing import saving
from dashboard.views.model_text import model_name
from dashboard.views.tabs import open_tab
from dashboard.views.text import answer, count_text, errors_shown, plain

_ACOUSTIC_SETS = {"cogvox": "Cogvox's own", "compare": "ComParE 2013, which needs openSMILE"}


def model_card(model: ClinicModel) -> None:
    card = model.card
    st.title(plain(model_name(card)), anchor=False)
    described = tables.describe_cohort(card.evaluation)
    st.caption(plain(f"{card.method.label}. {card.task.protocol.name}. {described}"))
    standing, _, why = _standing(model).partition(". ")
    answer(f"{standing.removesuffix('.')}.")
    for paragraph in filter(None, [why, card.verdict * (card.verdict not in why)]):
        st.write(plain(paragraph))
    for caveat in _caveats(model):
        st.write(plain(caveat))
    if running.clinic().is_administrator:
        _actions(model)
    views = {
        "Results": _results,
        "In this clinic": _in_a_clinic,
        "By sex and age": _subgroups,
        "How it was made": _making,
    }
    open_tab(views, "card", card)


def _standing(model: ClinicModel) -> str:
    if model.refusal:
        return model.refusal
    text = "This model is active." if model.is_active else "This model can be activated."
    if model.card.synthetic:
        text += " It learnt from synthetic voices, so its figures say nothing about health."
    return text


def _caveats(model: ClinicModel) -> list[str]:
    card, found = model.card, model.card.caveats
    if card.analysis_version not in (None, ANALYSIS_VERSION):
        found.append(
            "It learnt from another version of the analysis, whose measures may differ from "
            "today's. Train it again."
        )
    if model.trainees is not None and (gone := card.evaluation.participants - model.trainees):
        found.append(
            f"It learnt from {count_text(gone, 'patient')} whose consent or record has since been "
            "withdrawn. Train it again to leave them out."
        )
    return found


def _actions(model: ClinicModel) -> None:
    clinic, card = running.clinic(), model.card
    with st.container(horizontal=True):
        switch = False
        if model.is_active:
            switch = st.button("Deactivate", help="No new scores. Earlier ones stay on record.")
        elif model.refusal is None:
            helping = "Every patient's history is scored again. Earlier scores stay on record."
            switch = st.button("Activate", type="primary", help=helping)
        for label, build, name, mime in (
            ("Export", partial(export_model, clinic, card.id), "model.zip", "application/zip"),
            ("Full report", partial(_report, clinic, card), "report.html", "text/html"),
        ):
            file_name = f"cogvox-{card.id}-{name}"
            icon = ":material/download:"
            st.download_button(label, build, file_name, mime, on_click="ignore", icon=icon)
        remove = False
        if not (model.is_active or model.has_scored):
            with st.popover("Remove"):
                st.write("It has scored nobody. Export it first if you may want it again.")
                remove = st.button("Remove this model")
    if switch:
        with saving("Deactivated" if model.is_active else "Activated"):
            (deactivate if model.is_active else activate)(clinic, card.id)
    if remove:
        with errors_shown():
            remove_model(clinic, card.id)
            go(Page.MODELS)


def _report(clinic: Clinic, card: Card) -> str:
    from core.reports.evaluation.page import evaluation_html

    note_export(clinic, "model report", None)
    return evaluation_html(card.evaluation, card, Cohort(card.cohort, ()))


def _results(card: Card) -> None:
    result, evaluation = card.result, card.evaluation
    _text_table(tables.results_table(evaluation), {card.method: "This model"})
    st.caption(
        "The rows below the model are its controls, which are given no speech or no true labels. "
        "A model that does not add to them may have learnt age, sex or the recording room."
    )
    left, right = st.columns(2)
    with left:
        read_chart(
            "ROC curve",
            charts.roc_figure(result, evaluation.controls),
            "The nearer a curve bends to the top left, the better. The diagonal is chance, and "
            "the legend gives each AUC.",
        )
    with right:
        read_chart(
            "Calibration",
            charts.calibration_figure(result, card.positive),
            "On the diagonal, a score means what it says, with the two groups weighted equally. "
            "Larger dots hold more recordings.",
        )
    _text_table(tables.confusion_table(evaluation), {card.method: "This model"})
    _text_table(tables.mmse_table(evaluation), {card.method: "This model"})


def _in_a_clinic(card: Card) -> None:
    percent = st.slider(
        plain(f"Of 100 patients tested here, how many have {card.positive}?"), 1, 99, 20
    )
    values = card.result.predictive_values(percent / 100)
    flagged, cleared = "Nobody would be flagged.", "Everybody would be flagged."
    if values.positive is not None:
        flagged = f"Of 100 flagged, about {100 * values.positive:.0f} would have {card.positive}."
    if values.negative is not None:
        cleared = f"Of 100 not flagged, about {100 * (1 - values.negative):.0f} would have it."
    answer(f"{flagged} {cleared}")
    st.caption(
        "Flagged means placed on the condition's side with no indeterminate band. The figures "
        "hold only for patients and recordings like the cohort's."
    )
    _text_table(
        tables.predictive_table(card.evaluation, [percent / 100]), {card.method: "This model"}
    )
    _text_table(tables.band_table(card.result, card.positive))


def _subgroups(card: Card) -> None:
    if card.result.subgroups:
        _text_table(tables.subgroup_table(card.result))
        st.caption("Trust the model less for patients of a kind that the cohort has few of.")
    else:
        st.write("The cohort gives neither sex nor age. Add those columns, and train again.")


def _making(card: Card) -> None:
    source = card.transcript_source
    facts = {
        "Members": ", ".join(card.members),
        "Transcripts": source.capitalize() if source else "It reads no words",
        **({"Acoustic features": _ACOUSTIC_SETS[card.acoustic_set]} if card.acoustic_set else {}),
        "Predicts an MMSE": "Yes" if card.gives_mmse else "No",
        "Analysis version": card.analysis_version or "Not given: the measures came from a table",
        "Identifier": card.id,
    }
    rows = [Row([*fact]) for fact in facts.items()]
    rows += [
        Row([f"Not run: {CONTROL_LABELS.get(name, name)}", reason])
        for name, reason in card.evaluation.not_run.items()
    ]
    table("making", "How it was made", ["", "This model"], rows)
    _text_table(tables.members_table(card.result))
    for member, curve in card.result.learning_curves.items():
        read_chart(
            f"Learning curves: {member}",
            charts.learning_curve_figure(curve),
            "Where validation parts from training, the network is learning its rows by heart.",
        )


def _text_table(found: tables.TextTable, renamed: dict[str, str] | None = None) -> None:
    def cell(text: str) -> Cell:
        value, _, interval = (renamed or {}).get(text, text).partition("\n")
        return Cell(value, interval.replace("-", "\u2013"))

    if found.rows:
        st.subheader(found.title, anchor=False)
        rows = [Row([*map(cell, row)]) for row in found.rows]
        table(found.title, found.title, found.columns, rows)
        if found.note:
            st.caption(plain(found.note))

"""The clinic's models: listed, side by side, and one more from a file."""

from collections.abc import Callable, Sequence

import streamlit as st

from core.clinic.models import ClinicModel, import_model
from core.learning.card import Card
from core.learning.evaluation import CONTROL_LABELS
from dashboard import running
from dashboard.charts.models import compared_roc_figure
from dashboard.components.table import Cell, Row, table
from dashboard.navigation import Page, go
from dashboard.views.chart import read_chart
from dashboard.views.model_text import model_name, people_cell, state_cell, with_interval
from dashboard.views.text import day_text, errors_shown

_MOST_COMPARED = 4
_BUNDLE_LIMIT_MB = 64


def model_list(models: Sequence[ClinicModel]) -> None:
    rows = [
        Row(
            [
                Cell(model_name(model.card), model.card.method.label),
                model.card.task.protocol.name,
                people_cell(model.card),
                with_interval(model.card.result.auc, model.card.result.auc_ci),
                day_text(model.added_at.astimezone().date()),
                state_cell(model),
            ],
            model.card.id,
        )
        for model in models
    ]
    columns = ["Model", "Task", "People", "AUC", "Added", "State"]
    if chosen := table("models", "Models", columns, rows):
        go(Page.MODELS, model=chosen)
    st.caption(
        "Open a model to read its card and activate it. The AUC, with its 95% interval, is 0.5 "
        "for guessing and 1 for telling the groups apart without fail."
    )


def comparison(models: Sequence[ClinicModel]) -> None:
    by_name = {model_name(model.card): model for model in models}
    names = st.multiselect(
        "Models to compare", by_name, [*by_name][:_MOST_COMPARED], max_selections=_MOST_COMPARED
    )
    if not names:
        st.write("Choose the models to set side by side.")
        return
    cards = {name: by_name[name].card for name in names}
    if len({(c.cohort, c.task, c.positive, c.evaluation.recordings) for c in cards.values()}) > 1:
        st.write(
            "These models were tested on different people or tasks, so a higher figure may only "
            "mean an easier cohort."
        )
    rows = [Row([fact, *map(cell, cards.values())]) for fact, cell in _FACTS.items()]
    rows.append(Row(["State", *(state_cell(by_name[name]) for name in names)]))
    table("comparison", "Models side by side", ["", *names], rows)
    st.caption(
        "Below each figure is its 95% interval. Where two overlap widely, neither is better."
    )
    read_chart(
        "ROC curves",
        compared_roc_figure(cards),
        "The nearer a curve bends to the top left, the better. The diagonal is chance.",
    )


def import_form() -> None:
    st.write(
        "Import a model that another Cogvox exported, or the zipped folder that `cogvox train` "
        "wrote. Opening it runs no code, and it scores nobody until you activate it."
    )
    file = st.file_uploader("The model's zip file", ["zip"], max_upload_size=_BUNDLE_LIMIT_MB)
    if st.button("Import", type="primary", disabled=file is None) and file:
        with errors_shown():
            go(Page.MODELS, model=import_model(running.clinic(), file.getvalue()))


def _rate(name: str) -> Callable[[Card], Cell]:
    return lambda card: with_interval(
        getattr(card.result, name), getattr(card.result, f"{name}_ci")
    )


def _control(name: str) -> Callable[[Card], Cell]:
    def cell(card: Card) -> Cell:
        found = card.evaluation.controls.get(name)
        return (
            with_interval(found.auc, found.auc_ci) if found else Cell("Not checked", tone="quiet")
        )

    return cell


def _mmse_error(card: Card) -> Cell:
    mmse = card.result.mmse
    return with_interval(mmse.rmse, mmse.rmse_ci) if mmse else Cell("Not predicted", tone="quiet")


_FACTS: dict[str, Callable[[Card], Cell | str]] = {
    "Method": lambda card: Cell(card.method.label, ", ".join(card.members)),
    "Task": lambda card: card.task.protocol.name,
    "People": people_cell,
    "AUC": _rate("auc"),
    "Accuracy": _rate("accuracy"),
    "Recall": _rate("recall"),
    "Specificity": _rate("specificity"),
    **{f"AUC: {label.lower()}": _control(name) for name, label in CONTROL_LABELS.items()},
    "MMSE error (RMSE)": _mmse_error,
}

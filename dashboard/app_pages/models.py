from collections.abc import Callable
from functools import partial

import streamlit as st

from core.clinic.models import ClinicModel, list_models
from core.clinic.training import get_training
from dashboard import running
from dashboard.navigation import Page, from_address, link
from dashboard.views.model_card import model_card
from dashboard.views.model_list import comparison, import_form, model_list
from dashboard.views.model_text import model_name
from dashboard.views.tabs import open_tab
from dashboard.views.text import answer
from dashboard.views.training_form import training_form
from dashboard.views.training_progress import follow_rescoring, follow_training


def status(models: list[ClinicModel]) -> str:
    if not models:
        return (
            "This clinic has no model, so visits get measures and norms but no screening score. "
            "Cogvox comes with none for real patients: train one, or import one."
        )
    card = models[0].card
    if not models[0].is_active:
        return "No model is active, so visits get no screening score. Open one to activate it."
    text = f"{card.task.protocol.name} is scored by the model {model_name(card)}."
    return text + " Its scores say nothing about health." * card.synthetic


def overview(models: list[ClinicModel]) -> None:
    st.title("Models", anchor=False)
    answer(status(models))
    follow_rescoring()
    views: dict[str, Callable[[], None]] = {}
    if models:
        views["All models"] = partial(model_list, models)
    if len(models) > 1:
        views["Compare"] = partial(comparison, models)
    if running.clinic().is_administrator:
        training = get_training(running.clinic())
        follow_training(training)
        views["Train"] = partial(training_form, busy=bool(training and training.is_pending))
        views["Import"] = import_form
    else:
        st.caption("An administrator trains, imports and activates models.")
    if views:
        open_tab(views, "models-view")


models = list_models(running.clinic())
if model_id := from_address("model"):
    link(Page.MODELS, "All models", ":material/arrow_back:")
    follow_rescoring()
    if shown := next((model for model in models if model.card.id == model_id), None):
        model_card(shown)
    else:
        answer("This model has been removed, or its address is mistyped.")
else:
    overview(models)

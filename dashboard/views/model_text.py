"""How a model is named and described, the same on every page."""

from core.clinic.models import ClinicModel
from core.learning.card import Card
from core.learning.evaluation import Interval
from dashboard.components.table import Cell


def model_name(card: Card) -> str:
    """Two models of one cohort differ in the start of their ids."""
    return f"{card.cohort} ({card.id[:6]}{', synthetic' * card.synthetic})"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def with_interval(value: float, interval: Interval) -> Cell:
    return Cell(f"{value:.2f}", f"{interval[0]:.2f} to {interval[1]:.2f}")


def people_cell(card: Card) -> Cell:
    found = card.evaluation
    groups = (
        f"{found.control_participants:,} control, {found.condition_participants:,} {card.positive}"
    )
    return Cell(f"{found.participants:,}", groups)


def state_cell(model: ClinicModel) -> Cell:
    verdict = model.card.result.verdict
    if model.is_active or model.refusal is None:
        unchecked = "Background noise not checked" * model.card.may_hear_the_room
        return Cell("Active" if model.is_active else "Can be activated", unchecked)
    why = ""
    if not verdict.passes and not model.card.synthetic:
        why = "May be age, sex or noise" if verdict.beats_chance else "Does not beat chance"
    return Cell("Can't be activated", why, "quiet")

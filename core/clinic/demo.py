"""The throwaway clinic of `cogvox demo`."""

from datetime import date, timedelta
from pathlib import Path

from sqlalchemy import func, select

from core.clinic.clinic import Clinic
from core.clinic.restore import restore_backup
from core.clinic.schema import Patient, Recording, Visit
from core.learning.shipped import MODELS_FOLDER

DEMO_CLINIC = MODELS_FOLDER / "demo-clinic.zip"
_LATEST_VISIT_AGO = timedelta(days=3)


def open_demo(folder: Path) -> Clinic:
    """Every date moves by the same amount, so that nobody has aged or become overdue."""
    restore_backup(DEMO_CLINIC, folder, is_demo=True)
    clinic = Clinic.open(folder, is_demo=True)
    with clinic.writing() as session:
        shift = (
            date.today() - _LATEST_VISIT_AGO - session.scalars(select(func.max(Visit.day))).one()
        )
        for patient in session.scalars(select(Patient)):
            patient.born = patient.born and patient.born + shift
            patient.last_visit_on = patient.last_visit_on and patient.last_visit_on + shift
        for visit in session.scalars(select(Visit)):
            visit.day += shift
        for take in session.scalars(select(Recording)):
            take.reviewed_at = take.reviewed_at and take.reviewed_at + shift
    return clinic

"""Patients with whole visits on record, and reading back the PDFs made of them."""

import io
from dataclasses import replace
from datetime import date
from functools import cache

from pypdf import PdfReader

from core.clinic.models import install
from core.clinic.scores import rescore_some
from core.clinic.visits import VisitDetails, get_visit, update_visit
from core.learning.dataset import Dataset
from core.learning.methods import Method, Protocol
from core.learning.train import train
from core.tasks import Task
from tests.support.clinics import analysed, naming
from tests.support.cohorts import cohort_table

CHECK_DAY = date(2024, 6, 1)
"""`new_patient` is then 75, so that her 12 animals have z = -1.27."""


def whole_visit(clinic, patient, day=CHECK_DAY, animals=12, **details):
    """All five tasks, with five words for F and four for L. Returns the visit's id."""
    hearings = {
        Task.ANIMALS: naming(animals),
        Task.LETTER_F: naming(["fish", "farm", "fire", "food", "fox"]),
        Task.LETTER_L: naming(["lamp", "lake", "leg", "lion"]),
    }
    takes = [analysed(clinic, patient, day, task, hearings.get(task)) for task in Task]
    amend(clinic, takes[0].visit_id, **details)
    return takes[0].visit_id


def animals_visit(clinic, patient, day=CHECK_DAY, animals=12):
    return analysed(clinic, patient, day, Task.ANIMALS, naming(animals)).visit_id


def amend(clinic, visit_id, **details):
    visit = get_visit(clinic, visit_id)
    update_visit(clinic, visit.id, visit.revision, replace(VisitDetails.of(visit), **details))


def with_demo_model(clinic):
    demo = replace(clinic, is_demo=True)
    install(demo, _synthetic_model())
    while rescore_some(demo):
        pass
    return demo


@cache
def _synthetic_model():
    table = cohort_table(40, 2, {"voice": 3.5}, inputs=("voice",))
    return train(
        Dataset(table, name="generated", synthetic=True), Method("cpca-lr"), Protocol(folds=2)
    )


def pages_of(pdf):
    """The text of each page, with plain spaces and without the marks that steer its direction."""
    unmarked = dict.fromkeys(map(ord, "\u2068\u2069\u200b"))
    texts = (page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages)
    return [" ".join(text.translate(unmarked).split()) for text in texts]

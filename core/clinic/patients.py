"""Registering, editing and finding patients."""

import unicodedata
from dataclasses import dataclass, fields, replace
from datetime import date, timedelta
from typing import Self

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from core.clinic.clinic import Clinic, find, find_to_change
from core.clinic.erasure import doom_unconsented_audio
from core.clinic.results import requeue
from core.clinic.schema import Patient, Recording, Visit
from core.clinic.standing import refresh_standing
from core.clinic.text import one_line
from core.clinic.vocabulary import Action, Diagnosis, Sex
from core.errors import InputError

EARLIEST_BIRTH = date(1900, 1, 1)
MOST_EDUCATION_YEARS = 30
OVERDUE_AFTER = timedelta(days=365)


@dataclass(frozen=True)
class PatientDetails:
    record_number: str
    name: str
    born: date | None = None
    sex: Sex | None = None
    education_years: int | None = None
    language: str = "English"
    consent_to_record: bool = False
    consent_to_keep_audio: bool = False
    consent_to_train: bool = False
    diagnosis: Diagnosis | None = None

    @classmethod
    def of(cls, patient: Patient) -> Self:
        return cls(**{field.name: getattr(patient, field.name) for field in fields(cls)})

    def checked(self) -> Self:
        """With tidy spacing; an InputError if a field can't be right."""
        if self.born and not EARLIEST_BIRTH <= self.born <= date.today():
            raise InputError("The date of birth must lie between 1900 and today.")
        if not 0 <= (self.education_years or 0) <= MOST_EDUCATION_YEARS:
            raise InputError(f"Years of education must lie between 0 and {MOST_EDUCATION_YEARS}.")
        return replace(
            self,
            record_number=one_line(self.record_number, "record number"),
            name=one_line(self.name, "name"),
            language=one_line(self.language, "test language"),
        )


def register(clinic: Clinic, details: PatientDetails) -> Patient:
    with clinic.writing() as session:
        return add_patient(clinic, session, details)


def add_patient(clinic: Clinic, session: Session, details: PatientDetails) -> Patient:
    patient = Patient()
    _fill(session, patient, details.checked())
    session.add(patient)
    session.flush()
    clinic.audit(session, Action.CREATED, "patient", patient.id)
    return patient


def update_patient(clinic: Clinic, patient_id: str, revision: int, details: PatientDetails) -> None:
    with clinic.writing() as session:
        patient = find_to_change(session, Patient, patient_id, revision)
        was_english = patient.tested_in_english
        _fill(session, patient, details.checked())
        first_visit = session.scalar(select(func.min(Visit.day)).filter_by(patient_id=patient_id))
        if patient.born and first_visit and first_visit < patient.born:
            raise InputError("The date of birth is after the first visit. Check both dates.")
        doom_unconsented_audio(session, patient)
        if patient.tested_in_english != was_english:
            theirs = select(Recording).join(Visit).where(Visit.patient_id == patient_id)
            for recording in session.scalars(theirs):
                requeue(session, recording)
        refresh_standing(session, patient_id)
        clinic.audit(session, Action.CHANGED, "patient", patient_id)
    clinic.delete_doomed_files()


def get_patient(clinic: Clinic, patient_id: str) -> Patient:
    with clinic.reading() as session:
        return find(session, Patient, patient_id)


def search(
    clinic: Clinic, query: str = "", *, limit: int = 25, offset: int = 0
) -> tuple[list[Patient], int]:
    """A page of the matching patients, those who need attention first; and how many match."""
    matches = [Patient.search_text.contains(word, autoescape=True) for word in fold(query).split()]
    urgency = case(
        (Patient.declined_in != "", 0),
        (Patient.awaiting_review, 1),
        (Patient.last_visit_on < date.today() - OVERDUE_AFTER, 2),
        else_=3,
    )
    page = select(Patient).where(*matches).order_by(urgency, Patient.search_text)
    with clinic.reading() as session:
        count = session.scalar(select(func.count(Patient.id)).where(*matches)) or 0
        return list(session.scalars(page.limit(limit).offset(offset))), count


def is_overdue(patient: Patient) -> bool:
    return bool(patient.last_visit_on and patient.last_visit_on < date.today() - OVERDUE_AFTER)


def record_key(record_number: str) -> str:
    """Record numbers that differ only in case or spacing are the same."""
    return "".join(record_number.casefold().split())


def _fill(session: Session, patient: Patient, details: PatientDetails) -> None:
    key = record_key(details.record_number)
    if session.scalar(select(Patient.id).filter_by(record_key=key)) not in (None, patient.id):
        raise InputError("Another patient has this record number. Search for it, or correct it.")
    for name, value in column_values(details).items():
        setattr(patient, name, value)


def column_values(details: PatientDetails) -> dict[str, object]:
    search_text = fold(f"{details.name} {details.record_number} {details.born or ''}")
    derived = {"record_key": record_key(details.record_number), "search_text": search_text}
    return vars(details) | derived


def fold(text: str) -> str:
    """Without case, accents or commas, so that "garcia, jose" finds José García."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace(",", " "))
    return "".join(c for c in letters if c.isprintable() and not unicodedata.combining(c))

"""Starting, editing, moving and finishing visits."""

from dataclasses import asdict, dataclass, fields, replace
from datetime import date
from typing import Self

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from core.clinic.clinic import Clinic, find, find_to_change
from core.clinic.erasure import doom_unconsented_audio
from core.clinic.history import WITH_RESULTS
from core.clinic.results import requeue
from core.clinic.schema import Patient, SignedReport, StoredModel, Trainee, Visit
from core.clinic.standing import refresh_standing
from core.clinic.text import one_line, paragraphs
from core.clinic.vocabulary import Action, Sense
from core.errors import InputError
from core.tasks import Task

HIGHEST_TOTAL = 30


@dataclass(frozen=True)
class VisitDetails:
    day: date
    clinician: str = ""
    notes: str = ""
    mmse: int | None = None
    moca: int | None = None
    hearing: Sense | None = None
    vision: Sense | None = None

    @classmethod
    def of(cls, visit: Visit) -> Self:
        return cls(**{field.name: getattr(visit, field.name) for field in fields(cls)})

    def checked(self, patient: Patient) -> Self:
        if self.day > date.today():
            raise InputError("The visit's date is in the future. Correct it.")
        if patient.born and self.day < patient.born:
            raise InputError("The visit's date is before the patient's birth. Correct it.")
        for name, total in (("MMSE", self.mmse), ("MoCA", self.moca)):
            if not 0 <= (total or 0) <= HIGHEST_TOTAL:
                raise InputError(f"The {name} total must lie between 0 and {HIGHEST_TOTAL}.")
        clinician = one_line(self.clinician, "clinician's name", required=False)
        return replace(self, clinician=clinician, notes=paragraphs(self.notes, "note"))


def start_visit(clinic: Clinic, patient_id: str, details: VisitDetails) -> Visit:
    """Begin a guided visit, or return the one that is already under way that day."""
    with clinic.writing() as session:
        patient = find_to_change(session, Patient, patient_id)
        require_consent(patient)
        under_way = select(Visit).filter_by(
            patient_id=patient_id, day=details.day, in_progress=True
        )
        return session.scalar(under_way) or add_visit(clinic, session, patient, details, True)


def add_visit(
    clinic: Clinic, session: Session, patient: Patient, details: VisitDetails, in_progress: bool
) -> Visit:
    visit = Visit(patient=patient, in_progress=in_progress, **asdict(details.checked(patient)))
    session.add(visit)
    session.flush()
    clinic.audit(session, Action.CREATED, "visit", patient.id)
    return visit


def require_consent(patient: Patient) -> None:
    if not patient.consent_to_record:
        raise InputError(
            "This patient has not consented to being recorded. Ask, and note it in their details."
        )


def get_visit(clinic: Clinic, visit_id: str) -> Visit:
    """With its patient, recordings, their results and scores."""
    with clinic.reading() as session:
        return find(session, Visit, visit_id, joinedload(Visit.patient), WITH_RESULTS)


def update_visit(
    clinic: Clinic, visit_id: str, revision: int, details: VisitDetails, *, finish: bool = False
) -> None:
    with clinic.writing() as session:
        visit = find_to_change(session, Visit, visit_id, revision)
        for name, value in asdict(details.checked(visit.patient)).items():
            setattr(visit, name, value)
        visit.in_progress &= not finish
        doom_unconsented_audio(session, visit.patient)
        refresh_standing(session, visit.patient_id)
        clinic.audit(session, Action.CHANGED, "visit", visit.patient_id)
    clinic.delete_doomed_files()


def skip_task(clinic: Clinic, visit_id: str, task: Task) -> None:
    with clinic.writing() as session:
        visit = find_to_change(session, Visit, visit_id)
        visit.skipped = tuple(each for each in Task if each in (*visit.skipped, task))


def move_visit(clinic: Clinic, visit_id: str, revision: int, patient_id: str) -> None:
    """File a visit under the patient it belongs to."""
    with clinic.writing() as session:
        visit = find_to_change(session, Visit, visit_id, revision)
        wrong, right = visit.patient, find(session, Patient, patient_id)
        if session.scalar(select(SignedReport.id).filter_by(visit_id=visit_id)):
            raise InputError(
                "This visit has a signed report, which names the present patient and can't change. "
                "Download the whole record from the patient's details, upload this visit's "
                "recordings from it for the right patient, and only then delete this visit."
            )
        VisitDetails.of(visit).checked(right)
        if visit.recordings:
            require_consent(right)
        if not right.consent_to_keep_audio and any(take.audio_name for take in visit.recordings):
            raise InputError(
                "That patient has not consented to audio being kept. Note their consent, or erase "
                "this visit's audio, before you move it."
            )
        visit.patient = right
        # A model that learnt from the one patient may have learnt from this visit.
        learnt = select(Trainee.model_id).join(StoredModel, StoredModel.id == Trainee.model_id)
        learnt = learnt.where(
            Trainee.patient_id == wrong.id, StoredModel.added_at > visit.created_at
        )
        for model_id in session.scalars(learnt).all():
            session.merge(Trainee(model_id=model_id, patient_id=right.id))
        if wrong.tested_in_english != right.tested_in_english:
            for recording in visit.recordings:
                requeue(session, recording)
        for patient in (wrong, right):
            refresh_standing(session, patient.id)
            clinic.audit(session, Action.CHANGED, "visit, moved between patients", patient.id)


def unfinished_visits(clinic: Clinic, patient_id: str) -> list[Visit]:
    query = select(Visit).filter_by(patient_id=patient_id, in_progress=True).order_by(Visit.day)
    with clinic.reading() as session:
        return list(session.scalars(query))

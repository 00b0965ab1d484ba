"""Which of the clinic's patients and recordings a model may learn from."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import and_, func, null, select
from sqlalchemy.orm import Session

from core.analysis.result import ANALYSIS_VERSION
from core.clinic.clinic import Clinic
from core.clinic.schema import Patient, Recording, Result, Visit
from core.clinic.training_request import TrainingRequest
from core.clinic.vocabulary import Diagnosis, Stage
from core.cohorts.cohort import CONTROL, Cohort, Entry, Measurement, Sources
from core.learning.methods import ENSEMBLES, MIN_PEOPLE_PER_GROUP, Method
from core.measures.catalogue import Group, measures_for
from core.measures.input_names import COMPARE_PREFIX
from core.norms.expected import age_on, is_cut_short
from core.tasks import FLUENCY_TASKS, SPOKEN_TASKS, Task

# A card doesn't record its picture, so a count of content would be misread on any other.
_OF_ONE_PICTURE = {m.key for m in measures_for(Task.PICTURE) if m.group is Group.TASK_SCORE}


@dataclass(frozen=True)
class TrainingSet:
    positive: str
    entries: tuple[Entry, ...]
    """Without their measurements. `participant` is a patient's id, and `place` a result's."""
    left_out: dict[str, list[Patient]]
    """The patients of whom nothing is used, by the reason."""

    def people(self, label: str) -> int:
        return len({entry.participant for entry in self.entries if entry.label == label})

    @property
    def shortfall(self) -> str | None:
        """How many more patients are needed, in a sentence."""
        groups = {CONTROL: Diagnosis.NO_IMPAIRMENT.value, self.positive: self.positive}
        lacking = [
            f"{more} more with {diagnosis}"
            for label, diagnosis in groups.items()
            if (more := MIN_PEOPLE_PER_GROUP - self.people(label)) > 0
        ]
        if not lacking:
            return None
        return (
            f"A model needs at least {MIN_PEOPLE_PER_GROUP} patients in each group: "
            f"{' and '.join(lacking)}. Enter the diagnosis and the consent to train under each "
            "patient's Details, and record the task."
        )

    def is_within(self, other: TrainingSet) -> bool:
        """Whether `other` has each of these recordings, under the same patient and label."""
        own, theirs = (
            {(e.place, e.participant, e.label) for e in s.entries} for s in (self, other)
        )
        return own <= theirs


def count_patients(clinic: Clinic) -> int:
    with clinic.reading() as session:
        return session.scalars(select(func.count(Patient.id))).one()


def get_training_set(clinic: Clinic, request: TrainingRequest) -> TrainingSet:
    clinic.require_administrator()
    with clinic.reading() as session:
        return read_training_set(session, request)


def read_training_set(session: Session, request: TrainingRequest) -> TrainingSet:
    task = request.task or Task.PICTURE
    conditions = [*map(Diagnosis, request.positive)] or [Diagnosis.DEMENTIA]
    positive = " or ".join(conditions)
    labels = dict.fromkeys(conditions, positive) | {Diagnosis.NO_IMPAIRMENT: CONTROL}
    reads_words = task in SPOKEN_TASKS and request.method in (Method.COMBINED, *ENSEMBLES)
    takes, copied = _chosen_takes(session, task, labels), _filed_under_several(session)
    entries: list[Entry] = []
    left_out = defaultdict(list)
    for patient in session.scalars(select(Patient).order_by(Patient.search_text)):
        if reason := _against_patient(patient, labels, reads_words):
            left_out[reason].append(patient)
            continue
        assert patient.diagnosis is not None
        judged = [(take, _against_take(take, copied)) for take in takes[patient.id]]
        usable = [take for take, against in judged if not against]
        entries += [_entry(take, patient, labels[patient.diagnosis], task) for take in usable]
        if not usable:
            absent = f"No recording of the task \u201c{task.protocol.name.lower()}\u201d"
            left_out[(judged and judged[-1][1]) or absent].append(patient)
    return TrainingSet(positive, tuple(entries), dict(left_out))


def as_cohort(session: Session, chosen: TrainingSet) -> Cohort:
    """With every input that the model may read."""

    def completed(entry: Entry) -> Entry:
        columns = select(Result.measured, Result.model_inputs, Result.transcript_source)
        measured, model_inputs, source = session.execute(columns.filter_by(id=entry.place)).one()
        # ComParE is taken only while a model that reads it is active, so only some visits have it.
        inputs = {
            key: value
            for key, value in (measured.values | model_inputs).items()
            if key not in _OF_ONE_PICTURE and not key.startswith(COMPARE_PREFIX)
        }
        return replace(entry, measurement=Measurement(inputs, source, ANALYSIS_VERSION))

    return Cohort("Clinic patients", tuple(map(completed, chosen.entries)))


def _chosen_takes(
    session: Session, task: Task, diagnoses: Iterable[Diagnosis]
) -> defaultdict[str, list[Any]]:
    """By patient, oldest first. A take with no result of this version has None in its columns."""
    # Reading every result's measures would be slow, and only a timed task is judged by them.
    timed = Result.measured if task in FLUENCY_TASKS else null()
    current = and_(Result.recording_id == Recording.id, Result.version == ANALYSIS_VERSION)
    columns = (
        *(Visit.patient_id, Visit.day, Visit.mmse, Recording.stage, Recording.audio_sha256),
        *(Result.id, Result.is_complete, Result.problem, timed.label("timed")),
    )
    query = select(*columns).select_from(Patient).join(Visit).join(Recording)
    query = query.outerjoin(Result, current).where(Patient.diagnosis.in_(diagnoses))
    query = query.where(Patient.consent_to_train, Recording.is_chosen, Recording.task == task)
    takes = defaultdict(list)
    for take in session.execute(query.order_by(Visit.day, Visit.created_at)):
        takes[take.patient_id].append(take)
    return takes


def _filed_under_several(session: Session) -> set[str | None]:
    digests = select(Recording.audio_sha256).join(Visit).where(Recording.audio_sha256.is_not(None))
    several = func.count(Visit.patient_id.distinct()) > 1
    return set(session.scalars(digests.group_by(Recording.audio_sha256).having(several)))


def _against_patient(
    patient: Patient, labels: dict[Diagnosis, str], reads_words: bool
) -> str | None:
    if not patient.consent_to_train:
        return "No consent to train on their measures"
    if patient.diagnosis is None:
        return "No diagnosis entered"
    if patient.diagnosis not in labels:
        return f"In neither group: {patient.diagnosis}"
    if reads_words and not patient.tested_in_english:
        return "Not tested in English, and this method reads words"
    return None


def _against_take(take: Any, copied: set[str | None]) -> str | None:
    if take.stage is Stage.FAILED:
        return "The recording could not be analysed"
    if take.stage is not Stage.DONE:
        return "The recording is still being analysed"
    if not take.is_complete:
        return "Measured by an earlier version of the analysis, and the audio is erased"
    if take.problem:
        return "The recording is of poor quality"
    if take.timed and is_cut_short(take.timed.values.get("fluency_time_s")):
        return "The recording was shorter than the minute"
    if take.audio_sha256 in copied:
        return "The same recording is filed under another patient"
    return None


def _entry(take: Any, patient: Patient, label: str, task: Task) -> Entry:
    return Entry(
        take.id,
        patient.id,
        label,
        Sources(),
        task,
        age=age_on(patient.born, take.day) if patient.born else None,
        sex=patient.sex.value if patient.sex else None,
        mmse=take.mmse,
    )

"""What a clinic stores. A change here, or in a type kept as JSON, needs a migration."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, ClassVar

from sqlalchemy import ForeignKey, Index, MetaData, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from core.analysis.result import VoiceResult
from core.analysis.setup import Review
from core.audio.sound import Span
from core.clinic.columns import Json, Moment, choice, new_id, now
from core.clinic.training_request import TrainingRequest
from core.clinic.vocabulary import Action, Diagnosis, Route, Sense, Sex, Stage
from core.learning.score import Score, Unscored
from core.measures.measured import Measured
from core.measures.pictures.units import ContentUnit
from core.norms.expected import is_english
from core.speech.hearing import Hearing
from core.speech.transcript import TranscriptSource
from core.tasks import Task

DETAIL = "detail"
"""The group of a result's large columns, which lists and histories don't load."""


@dataclass(frozen=True)
class Capture:
    """What the browser reported of the microphone."""

    microphone: str
    rate: int | None = None
    echo_cancellation: bool = False
    noise_suppression: bool = False
    auto_gain_control: bool = False

    @property
    def processed(self) -> bool:
        return self.echo_cancellation or self.noise_suppression or self.auto_gain_control


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(column_0_label)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        datetime: Moment,
        **{
            kind: choice(kind)
            for kind in (Action, Diagnosis, Route, Sense, Sex, Stage, Task, TranscriptSource)
        },
    }


def _owner(column: str) -> Mapped[str]:
    return mapped_column(ForeignKey(column, ondelete="CASCADE"), index=True)


class Patient(Base):
    __tablename__ = "patient"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    revision: Mapped[int] = mapped_column(default=1)
    record_number: Mapped[str]
    record_key: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    search_text: Mapped[str]
    born: Mapped[date | None]
    sex: Mapped[Sex | None]
    education_years: Mapped[int | None]
    language: Mapped[str]
    consent_to_record: Mapped[bool]
    consent_to_keep_audio: Mapped[bool]
    consent_to_train: Mapped[bool]
    diagnosis: Mapped[Diagnosis | None]

    # Derived from the visits, so that the patient list is one query.
    last_visit_on: Mapped[date | None]
    latest_result: Mapped[str] = mapped_column(default="")
    declined_in: Mapped[str] = mapped_column(default="")
    awaiting_review: Mapped[bool] = mapped_column(default=False)
    standing_is_stale: Mapped[bool] = mapped_column(default=False, index=True)
    """Another model became active, and has yet to score this patient's history."""

    @property
    def tested_in_english(self) -> bool:
        return is_english(self.language)


class Visit(Base):
    __tablename__ = "visit"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    revision: Mapped[int] = mapped_column(default=1)
    patient_id: Mapped[str] = _owner("patient.id")
    created_at: Mapped[datetime] = mapped_column(default=now)
    day: Mapped[date]
    clinician: Mapped[str]
    notes: Mapped[str]
    mmse: Mapped[int | None]
    moca: Mapped[int | None]
    hearing: Mapped[Sense | None]
    vision: Mapped[Sense | None]
    in_progress: Mapped[bool]
    """A guided visit that has not been finished, and can be resumed."""
    skipped: Mapped[tuple[Task, ...]] = mapped_column(Json(tuple[Task, ...]), default=())

    patient: Mapped[Patient] = relationship()
    recordings: Mapped[list[Recording]] = relationship(
        back_populates="visit", order_by="Recording.created_at", passive_deletes="all"
    )

    @property
    def chosen(self) -> dict[Task, Recording]:
        """The take that counts for each task, in the order of the tasks."""
        takes = {take.task: take for take in self.recordings if take.is_chosen}
        return {task: takes[task] for task in Task if task in takes}


class Recording(Base):
    __tablename__ = "recording"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    revision: Mapped[int] = mapped_column(default=1)
    visit_id: Mapped[str] = _owner("visit.id")
    created_at: Mapped[datetime] = mapped_column(default=now)
    task: Mapped[Task]
    is_chosen: Mapped[bool] = mapped_column(default=False)
    """False while it is being received, and once a retake has replaced it."""
    route: Mapped[Route]
    capture: Mapped[Capture | None] = mapped_column(Json(Capture))
    audio_name: Mapped[str | None]
    """The file in the audio folder; None once the audio is erased."""
    audio_sha256: Mapped[str | None] = mapped_column(index=True)
    picture: Mapped[str | None]
    examiner: Mapped[bool] = mapped_column(default=False)
    examiner_turns: Mapped[tuple[Span, ...] | None] = mapped_column(Json(tuple[Span, ...]))
    review: Mapped[Review] = mapped_column(Json(Review), default=Review(), deferred_group=DETAIL)
    reviewed_by: Mapped[str | None]
    reviewed_at: Mapped[datetime | None]
    stage: Mapped[Stage] = mapped_column(default=Stage.RECEIVING, index=True)
    in_backlog: Mapped[bool] = mapped_column(default=False)
    """Nobody is waiting for it, so newer work goes first."""
    failure: Mapped[str | None]

    visit: Mapped[Visit] = relationship(back_populates="recordings")
    results: Mapped[list[Result]] = relationship(
        back_populates="recording", order_by="Result.created_at", passive_deletes="all"
    )

    @property
    def result(self) -> Result | None:
        """The newest complete result or, before there is one, what is known so far."""
        complete = [result for result in self.results if result.is_complete]
        return (complete or self.results)[-1] if self.results else None

    @property
    def is_pending(self) -> bool:
        return self.stage in (Stage.VOICE, Stage.WORDS)

    @property
    def awaits_review(self) -> bool:
        return bool(self.result and self.result.transcript_source and not self.reviewed_at)

    @property
    def microphone(self) -> str:
        return self.capture.microphone if self.capture else "Uploaded file"


class Result(Base):
    __tablename__ = "result"
    __table_args__ = (UniqueConstraint("recording_id", "version"),)

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    revision: Mapped[int] = mapped_column(default=0)
    recording_id: Mapped[str] = mapped_column(ForeignKey("recording.id", ondelete="CASCADE"))
    created_at: Mapped[datetime] = mapped_column(default=now)
    version: Mapped[str]
    is_complete: Mapped[bool]
    transcript_source: Mapped[TranscriptSource | None]
    problem: Mapped[str | None]
    measured: Mapped[Measured] = mapped_column(Json(Measured))
    model_inputs: Mapped[dict[str, float]] = mapped_column(
        Json(dict[str, float]), deferred_group=DETAIL
    )
    voice: Mapped[VoiceResult] = mapped_column(Json(VoiceResult), deferred_group=DETAIL)
    hearing: Mapped[Hearing | None] = mapped_column(Json(Hearing), deferred_group=DETAIL)
    """As recognised. The recording's review holds the corrections."""
    first_turns: Mapped[tuple[Span, ...]] = mapped_column(
        Json(tuple[Span, ...]), deferred_group=DETAIL
    )
    """The examiner's turns before any correction."""

    recording: Mapped[Recording] = relationship(back_populates="results")
    scores: Mapped[list[StoredScore]] = relationship(passive_deletes="all")

    def outcome(self, model_id: str) -> Score | Unscored | None:
        """None until the model has seen this result as it now stands."""
        for score in self.scores:
            if (score.model_id, score.result_revision) == (model_id, self.revision):
                return score.outcome
        return None


class StoredScore(Base):
    __tablename__ = "score"

    result_id: Mapped[str] = mapped_column(
        ForeignKey("result.id", ondelete="CASCADE"), primary_key=True
    )
    model_id: Mapped[str] = mapped_column(ForeignKey("model.id"), primary_key=True, index=True)
    result_revision: Mapped[int]
    outcome: Mapped[Score | Unscored] = mapped_column(Json(Score | Unscored))


class StoredModel(Base):
    __tablename__ = "model"

    id: Mapped[str] = mapped_column(primary_key=True)
    added_at: Mapped[datetime] = mapped_column(default=now)
    is_active: Mapped[bool] = mapped_column(default=False)
    bundle: Mapped[bytes] = mapped_column(deferred=True)


class Trainee(Base):
    """A patient whom a model learnt from. The bundle itself names nobody."""

    __tablename__ = "trainee"

    model_id: Mapped[str] = mapped_column(primary_key=True)
    """No foreign key: the mark outlives a removed model, which may be imported again."""
    patient_id: Mapped[str] = mapped_column(
        ForeignKey("patient.id", ondelete="CASCADE"), primary_key=True, index=True
    )


class Training(Base):
    """A model that was asked for and, once it is no longer pending, what came of that."""

    __tablename__ = "training"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    created_at: Mapped[datetime] = mapped_column(default=now)
    request: Mapped[TrainingRequest] = mapped_column(Json(TrainingRequest))
    upload: Mapped[bytes | None] = mapped_column(deferred=True)
    is_pending: Mapped[bool] = mapped_column(default=True)
    done: Mapped[float] = mapped_column(default=0.0)
    """The share of the present step."""
    step: Mapped[str] = mapped_column(default="Waiting to start")
    model_id: Mapped[str | None] = mapped_column(ForeignKey("model.id"))
    notes: Mapped[tuple[str, ...]] = mapped_column(Json(tuple[str, ...]), default=())
    failure: Mapped[str | None]


class OwnPicture(Base):
    """A picture that the clinic added. It never changes, so that visits stay comparable."""

    __tablename__ = "picture"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    name: Mapped[str] = mapped_column(unique=True)
    units: Mapped[tuple[ContentUnit, ...]] = mapped_column(Json(tuple[ContentUnit, ...]))
    png: Mapped[bytes | None] = mapped_column(deferred=True)


class SignedReport(Base):
    __tablename__ = "report"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    visit_id: Mapped[str] = _owner("visit.id")
    signed_by: Mapped[str]
    signed_at: Mapped[datetime]
    interpretation: Mapped[str]
    findings_digest: Mapped[str]
    """Of what it reports, to tell whether the record has changed since."""
    pdf: Mapped[bytes] = mapped_column(deferred=True)


class AuditEntry(Base):
    __tablename__ = "audit"
    __table_args__ = tuple(
        Index(f"ix_audit_{'_'.join(columns)}", *columns, "at")
        for columns in (["patient_id"], ["actor"], ["action"], ["actor", "action"])
    )

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    at: Mapped[datetime] = mapped_column(default=now, index=True)
    actor: Mapped[str]
    action: Mapped[Action]
    subject: Mapped[str]
    patient_id: Mapped[str | None]
    """No foreign key: the entry outlives an erased patient, of whom it then says nothing."""


class DoomedFile(Base):
    """Audio whose record is gone. Listed until it is deleted, so that a crash can't leave it."""

    __tablename__ = "doomed_file"

    name: Mapped[str] = mapped_column(primary_key=True)


class Preference(Base):
    __tablename__ = "preference"

    key: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]

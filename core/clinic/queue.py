"""The queue of analysis, which is the recordings' own stages: taking work, and handing it in."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import exists, select, update
from sqlalchemy.orm import Session

from core.analysis.result import ANALYSIS_VERSION, VoiceResult
from core.analysis.setup import Setup
from core.clinic.clinic import Clinic
from core.clinic.results import fail, remeasure, result_in_work, setup_of, store_voice, unmeasurable
from core.clinic.schema import Recording, Result
from core.clinic.vocabulary import Stage
from core.errors import CogvoxError, InputError
from core.speech.hearing import Hearing


@dataclass(frozen=True)
class Job:
    recording_id: str
    stage: Stage
    path: Path
    setup: Setup
    in_backlog: bool


def next_job(clinic: Clinic, stage: Stage, leave_out: Collection[str] = ()) -> Job | None:
    waiting = select(Recording).filter_by(stage=stage).where(Recording.id.not_in(leave_out))
    with clinic.reading() as session:
        take = session.scalar(waiting.order_by(Recording.in_backlog, Recording.created_at).limit(1))
        return job_of(clinic, session, take) if take else None


def job_of(clinic: Clinic, session: Session, take: Recording) -> Job:
    path = clinic.audio_path(take.audio_name or "erased")
    return Job(take.id, take.stage, path, setup_of(session, take), take.in_backlog)


def hand_in(clinic: Clinic, job: Job, outcome: VoiceResult | Hearing | CogvoxError) -> None:
    """Store what came of `job`, unless its recording was changed or deleted meanwhile."""
    with clinic.writing() as session:
        take = session.get(Recording, job.recording_id, with_for_update=True)
        if take is None or (take.stage, setup_of(session, take)) != (job.stage, job.setup):
            return
        result = result_in_work(take)
        if isinstance(outcome, VoiceResult):
            store_voice(session, take, outcome)
        elif isinstance(outcome, Hearing):
            assert result is not None
            result.hearing = outcome
            remeasure(session, result)
        elif result and result.hearing and isinstance(outcome, InputError) and job.path.is_file():
            # A correction gave all the speech to the examiner, and can still be undone.
            store_voice(session, take, unmeasurable(result, "no speech is left to the patient"))
        else:
            fail(session, take, str(outcome))
    clinic.delete_doomed_files()


def queue_outdated(clinic: Clinic) -> None:
    """After an upgrade, analyse stored audio again, so that old and new visits compare."""
    current = exists().where(
        Result.recording_id == Recording.id, Result.version == ANALYSIS_VERSION
    )
    outdated = update(Recording).where(
        Recording.stage.in_([Stage.WORDS, Stage.DONE]), Recording.audio_name.is_not(None), ~current
    )
    with clinic.writing() as session:
        session.execute(outdated.values(stage=Stage.VOICE, in_backlog=True))

"""Audio on its way in. The row is written before the file, so no file is ever without an owner."""

import hashlib
import os
import time
from datetime import timedelta
from pathlib import Path

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from core.audio.decode import MAX_MEGABYTES, decode
from core.audio.encode import encode
from core.audio.sound import Span
from core.audio.spans import merged
from core.clinic.clinic import Clinic, find, find_to_change
from core.clinic.columns import new_id, now
from core.clinic.erasure import doom_audio
from core.clinic.pictures import content_units
from core.clinic.schema import Capture, DoomedFile, Recording, Visit
from core.clinic.standing import refresh_standing
from core.clinic.visits import require_consent
from core.clinic.vocabulary import Action, Route, Stage
from core.errors import ConflictError, InputError, NotFoundError
from core.tasks import Task

ABANDONED_AFTER = timedelta(hours=1)
_QUIET_S = 2.0
"""The recorder sends a piece every half second."""


def begin_take(
    clinic: Clinic, visit_id: str, task: Task, capture: Capture, picture: str | None = None
) -> str:
    """Open a take from the browser. It belongs to this visit for good."""
    take_id = new_id()
    with clinic.writing() as session:
        require_consent(find(session, Visit, visit_id).patient)
        content_units(session, picture)
        session.add(
            Recording(
                id=take_id,
                visit_id=visit_id,
                task=task,
                route=Route.BROWSER,
                capture=capture,
                picture=picture if task is Task.PICTURE else None,
                audio_name=f"{take_id}.part",
                examiner_turns=(),
            )
        )
    return take_id


def add_piece(
    clinic: Clinic, take_id: str, offset: int, piece: bytes, examiner_turns: tuple[Span, ...] = ()
) -> None:
    """Put `piece` on disk at `offset`. Sending a piece twice does no harm."""
    if offset + len(piece) > MAX_MEGABYTES * 1_000_000:
        raise InputError(f"The recording has reached {MAX_MEGABYTES} MB. Stop it.")
    with clinic.writing() as session:
        take = find_to_change(session, Recording, take_id)
        if take.stage is not Stage.RECEIVING or not take.audio_name:
            raise ConflictError("This take was closed in another window. Record it again.")
        path = clinic.audio_path(take.audio_name)
        if not 0 <= offset <= received_bytes(clinic, take):
            raise ConflictError("A piece of the recording went missing. Record it again.")
        write_durably(path, piece, offset)
        take.examiner_turns = tuple(merged(examiner_turns))


def finish_take(clinic: Clinic, take_id: str, *, replace_chosen: bool = True) -> None:
    """Repack what has arrived as FLAC and queue it. Finishing twice saves it once."""
    with clinic.reading() as session:
        take = find(session, Recording, take_id)
    if take.stage is not Stage.RECEIVING or not take.audio_name:
        return
    try:
        flac = encode(decode(clinic.audio_path(take.audio_name)), "flac")
    except InputError:
        flac = None  # The pieces are kept as they came, and the analysis says what is wrong.
    with clinic.writing() as session:
        take = find_to_change(session, Recording, take_id)
        if take.stage is not Stage.RECEIVING or not take.audio_name:
            return
        if flac:
            session.add(DoomedFile(name=take.audio_name))
            take.audio_name = f"{take_id}.flac"
            write_durably(clinic.audio_path(take.audio_name), flac)
            take.audio_sha256 = hashlib.sha256(flac).hexdigest()
        other = take.visit.chosen.get(take.task)
        replaces = other is None or (replace_chosen and other.created_at <= take.created_at)
        accept(clinic, session, take, chosen=replaces)
    clinic.delete_doomed_files()


def require_interrupted(clinic: Clinic, take: Recording) -> None:
    """Refuse a take whose pieces still arrive, which it may take a moment to see."""
    size, path = received_bytes(clinic, take), clinic.audio_path(take.audio_name or "")
    if size:
        time.sleep(min(_QUIET_S, max(0.0, path.stat().st_mtime + _QUIET_S - time.time())))
    if received_bytes(clinic, take) > size:
        raise InputError("This take is still being recorded in another window. Stop it there.")


def accept(clinic: Clinic, session: Session, take: Recording, *, chosen: bool = True) -> None:
    """Queue a recording whose audio is safely on disk."""
    take.stage = Stage.VOICE
    take.in_backlog |= not chosen
    if chosen:
        choose(take)
    clinic.audit(session, Action.CREATED, "recording", take.visit.patient_id)
    refresh_standing(session, take.visit.patient_id)


def choose(take: Recording) -> None:
    for other in take.visit.recordings:
        if other.task is take.task:
            other.is_chosen = other is take


def discard_take(clinic: Clinic, take_id: str) -> None:
    with clinic.writing() as session:
        take = find_to_change(session, Recording, take_id)
        patient_id = take.visit.patient_id
        doom_audio(session, [take])
        session.execute(delete(Recording).filter_by(id=take_id))
        refresh_standing(session, patient_id)
        clinic.audit(session, Action.ERASED, "recording", patient_id)
    clinic.delete_doomed_files()


def close_abandoned(clinic: Clinic) -> None:
    """Save the takes whose browser never came back, and drop uploads that never arrived."""
    old = select(Recording).where(
        Recording.stage == Stage.RECEIVING, Recording.created_at < now() - ABANDONED_AFTER
    )
    with clinic.reading() as session:
        takes = session.scalars(old).all()
    for take in takes:
        try:
            if take.route is Route.BROWSER and received_bytes(clinic, take):
                finish_take(clinic, take.id, replace_chosen=False)
            else:
                discard_take(clinic, take.id)
        except NotFoundError:
            continue


def received_bytes(clinic: Clinic, take: Recording) -> int:
    path = clinic.audio_path(take.audio_name or "")
    return path.stat().st_size if path.is_file() else 0


def write_durably(path: Path, content: bytes, offset: int = 0) -> None:
    path.touch(mode=0o600)
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())

import os
import stat
from datetime import date, timedelta
from threading import Timer

import numpy as np
import pytest

from core.audio.decode import decode
from core.audio.encode import encode
from core.audio.sound import Span
from core.clinic import takes
from core.clinic.history import get_history
from core.clinic.recordings import choose_take
from core.clinic.schema import Capture
from core.clinic.uploads import Upload, add_upload
from core.clinic.visits import VisitDetails, get_visit, start_visit
from core.errors import ConflictError, InputError
from core.tasks import Task
from tests.support.clinics import new_patient, some_audio
from tests.support.sounds import vowel

DAY = date(2024, 6, 1)


@pytest.fixture
def visit(clinic):
    return start_visit(clinic, new_patient(clinic).id, VisitDetails(DAY))


def take_with_audio(clinic, visit):
    take_id = takes.begin_take(clinic, visit.id, Task.VOWEL, Capture("Desk"))
    takes.add_piece(clinic, take_id, 0, some_audio())
    return take_id


def chosen(clinic, visit):
    return get_visit(clinic, visit.id).chosen[Task.VOWEL]


def audio_files(clinic):
    return [*(clinic.folder / "audio").iterdir()]


def test_pieces_sent_twice_and_finished_twice_make_one_lossless_recording(clinic, visit):
    sound = vowel()
    wav = encode(sound, "wav")
    take_id = takes.begin_take(clinic, visit.id, Task.VOWEL, Capture("Desk"))
    for offset in (0, 0, 40_000, 0, 80_000):
        takes.add_piece(clinic, take_id, offset, wav[offset : offset + 40_000], (Span(0, 1),))
    takes.finish_take(clinic, take_id)
    takes.finish_take(clinic, take_id)
    (path,) = audio_files(clinic)
    np.testing.assert_allclose(decode(path).channels, sound.channels, atol=2**-15)
    assert chosen(clinic, visit).examiner_turns == (Span(0, 1),)
    assert len(get_visit(clinic, visit.id).recordings) == 1


def test_a_gap_or_a_late_piece_is_refused(clinic, visit):
    take_id = take_with_audio(clinic, visit)
    with pytest.raises(ConflictError, match="missing"):
        takes.add_piece(clinic, take_id, 10**6, b"x")
    takes.finish_take(clinic, take_id)
    with pytest.raises(ConflictError, match="closed"):
        takes.add_piece(clinic, take_id, 0, b"x")


def test_a_retake_counts_once_it_is_saved_and_can_be_undone(clinic, visit):
    first, second = take_with_audio(clinic, visit), take_with_audio(clinic, visit)
    takes.finish_take(clinic, first)
    assert chosen(clinic, visit).id == first
    takes.finish_take(clinic, second)
    assert chosen(clinic, visit).id == second
    choose_take(clinic, first)
    assert chosen(clinic, visit).id == first


def test_an_abandoned_take_is_saved_but_replaces_nothing(clinic, visit, monkeypatch):
    good, _abandoned = take_with_audio(clinic, visit), take_with_audio(clinic, visit)
    takes.begin_take(clinic, visit.id, Task.VOWEL, Capture("Never heard"))
    takes.finish_take(clinic, good)
    monkeypatch.setattr(takes, "ABANDONED_AFTER", timedelta(0))
    takes.close_abandoned(clinic)
    assert chosen(clinic, visit).id == good
    assert [path.suffix for path in audio_files(clinic)] == [".flac", ".flac"]
    assert len(get_visit(clinic, visit.id).recordings) == 2


def test_keeping_an_interrupted_take_does_not_displace_its_retake(clinic, visit):
    fragment, retake = take_with_audio(clinic, visit), take_with_audio(clinic, visit)
    takes.finish_take(clinic, retake)
    takes.finish_take(clinic, fragment)
    assert chosen(clinic, visit).id == retake


def test_a_take_that_still_arrives_is_not_interrupted(clinic, visit):
    take_id = take_with_audio(clinic, visit)
    (take,) = get_visit(clinic, visit.id).recordings
    Timer(
        0.3, takes.add_piece, [clinic, take_id, takes.received_bytes(clinic, take), b"00"]
    ).start()
    with pytest.raises(InputError, match="still being recorded"):
        takes.require_interrupted(clinic, take)
    takes.require_interrupted(clinic, take)


def test_nobody_is_recorded_without_consent(clinic):
    patient = new_patient(clinic, consent_to_record=False)
    with pytest.raises(InputError, match="not consented"):
        start_visit(clinic, patient.id, VisitDetails(DAY))
    with pytest.raises(InputError, match="not consented"):
        add_upload(clinic, patient.id, Upload(some_audio(), DAY))


def test_uploads_of_one_day_share_a_visit_and_keep_their_bytes(clinic):
    patient, content = new_patient(clinic), some_audio()
    first = add_upload(clinic, patient.id, Upload(content, DAY))
    other_task = add_upload(clinic, patient.id, Upload(some_audio(), DAY, Task.VOWEL))
    same_task = add_upload(clinic, patient.id, Upload(some_audio(), DAY))
    assert first.visit_id == other_task.visit_id != same_task.visit_id
    assert clinic.audio_path(first.audio_name).read_bytes() == content
    with pytest.raises(InputError, match="already in the visit of 01 Jun 2024"):
        add_upload(clinic, patient.id, Upload(content, date(2024, 7, 1)))


def test_a_refused_upload_leaves_nothing_behind(clinic):
    patient = new_patient(clinic)
    with pytest.raises(InputError, match="not audio"):
        add_upload(clinic, patient.id, Upload(b"A letter" * 99, DAY))
    assert get_history(clinic, patient.id).visits == audio_files(clinic) == []


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_owner_can_read_the_clinic(clinic, visit):
    takes.finish_take(clinic, take_with_audio(clinic, visit))
    for path in [clinic.folder, *clinic.folder.rglob("*")]:
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path.name

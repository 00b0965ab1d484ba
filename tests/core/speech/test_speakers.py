import numpy as np
import pytest

from core.audio.decode import decode
from core.audio.sound import SPEECH_RATE, Span
from core.audio.spans import overlap_s, total_s
from core.speech.speakers import suggest_examiner_turns
from tests.support.sounds import as_sound, noise

EXAMINER = (Span(0, 3), Span(11, 14))
"""The patient speaks from 3 to 11 s, and from 14 to 22 s."""


def reader(shared, name):
    clips = sorted((shared / "read-speech" / name).glob("*.flac"))
    samples = np.concatenate([decode(clip, SPEECH_RATE).mono for clip in clips])[: 22 * SPEECH_RATE]
    return as_sound(0.05 * samples / samples.std())


def turns_taken(patient, examiner):
    """Each one's own speech, silent while the other speaks."""
    theirs = examiner.mono - examiner.without(EXAMINER).mono
    return patient.without(EXAMINER).mono, theirs, noise(22, level=0.002, slope=1).mono


def assert_found(turns):
    within_s = sum(overlap_s(turn, EXAMINER) for turn in turns)
    assert within_s > 4.5
    assert total_s(turns) - within_s < 0.5


@pytest.mark.parametrize("names", [("1998", "367"), ("2414", "2033")], ids=["women", "men"])
def test_two_voices_on_one_channel_are_told_apart(shared, names):
    assert_found(
        suggest_examiner_turns(as_sound(sum(turns_taken(*(reader(shared, n) for n in names)))))
    )


def test_channels_decide_where_each_person_has_one_even_if_they_sound_alike(shared):
    voice = reader(shared, "1998")
    patient, examiner, room = turns_taken(voice, voice)
    channels = [0.2 * patient + examiner + room, patient + 0.2 * examiner + room]
    assert_found(suggest_examiner_turns(as_sound(np.array(channels))))


def test_one_speaker_is_not_split_even_beside_a_dead_channel(shared):
    voice = decode(shared / "spontaneous/cold_corpus.wav", SPEECH_RATE)
    dead = noise(voice.duration_s, level=0.002).mono
    assert suggest_examiner_turns(as_sound(np.array([voice.mono, dead]))) == ()


def test_noise_and_a_single_word_have_no_examiner(shared):
    assert suggest_examiner_turns(noise()) == ()
    assert suggest_examiner_turns(reader(shared, "1998").cut(Span(1, 1.8))) == ()

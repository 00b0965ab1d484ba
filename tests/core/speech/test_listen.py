import jiwer
import numpy as np
import pytest

from core.audio.decode import decode
from core.audio.sound import SPEECH_RATE, Span
from core.speech.listen import Listener, hear
from core.speech.transcript import Speaker
from core.tasks import Task
from tests.support.sounds import as_sound, noise


@pytest.fixture(scope="module")
def spontaneous(shared):
    return decode(shared / "spontaneous/acoustic_corpus.wav", SPEECH_RATE)


def test_words_and_fillers_are_written_down_and_marked_turns_are_the_examiners(shared, spontaneous):
    listener = Listener(Task.PICTURE)
    listener.feed(spontaneous.mono)
    words = listener.finish([Span(0, 7.9)]).transcript.words
    said = (shared / "spontaneous/acoustic_corpus.lab").read_text().lower()
    assert jiwer.wer(said, " ".join(word.form for word in words)) < 0.15
    assert sum(word.is_filler for word in words) >= 3
    assert all((word.speaker is Speaker.EXAMINER) == (word.start_s < 7.9) for word in words)


@pytest.mark.parametrize("sound", [as_sound(np.zeros(80_000)), noise(), noise(slope=1)])
def test_noise_and_silence_have_no_words(sound):
    hearing = hear(sound, Task.PICTURE)
    assert hearing.transcript.words == hearing.speech == ()


def test_another_language_keeps_its_pauses_and_has_no_transcript(shared):
    hearing = hear(decode(shared / "containers/13697_11991_000000.opus", SPEECH_RATE), Task.PICTURE)
    assert not hearing.english
    assert hearing.transcript is None
    assert len(hearing.silences) > 2

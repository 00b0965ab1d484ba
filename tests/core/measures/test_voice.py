import numpy as np
import pytest

from benchmarks.plain_praat import plain_voice_measures
from core.analysis.setup import Setup
from core.analysis.voice import measure_voice
from core.audio.decode import decode
from core.audio.sound import Span
from core.measures.catalogue import Group, keys_of
from core.tasks import Task
from tests.support.sounds import as_sound, noise, saved, syllables, vowel


def measures(source, **setup):
    return measure_voice(source, Setup(**setup)).measured.values


def test_a_vowel_of_known_pitch():
    steady, rough = (measures(vowel(jitter=size), task=Task.VOWEL) for size in (0.002, 0.02))
    assert set(steady) == set(keys_of(Group.VOICE))
    assert steady["f0_mean_hz"] == pytest.approx(120, abs=0.2)
    assert rough["jitter_local_pct"] > 4 * steady["jitter_local_pct"]
    assert rough["hnr_db"] < steady["hnr_db"] - 5


def test_real_vowels_equal_plain_praat(shared):
    for path in sorted((shared / "parkinson-vowels").rglob("*.wav"))[::8]:
        assert measures(path, task=Task.VOWEL) == pytest.approx(plain_voice_measures(path), 0.001)


def test_a_stereo_vowel_equals_plain_praat(tmp_path):
    voice = vowel(2, rate=44_100).mono
    stereo = as_sound([voice, 0.5 * voice + noise(2, 44_100, level=0.01).mono], 44_100)
    path = saved(stereo, tmp_path / "a.wav")
    assert measures(path, task=Task.VOWEL) == pytest.approx(plain_voice_measures(path), 0.001)


@pytest.mark.parametrize(
    "name",
    [
        "transcoded/acoustic_corpus_opus.webm",
        "transcoded/acoustic_corpus_mulaw8k.wav",
        "13697_11991_000000.opus",
    ],
)
def test_connected_speech_is_within_3_percent_of_plain_praat(shared, tmp_path, name):
    path = saved(decode(shared / "containers" / name), tmp_path / "a.wav", "FLOAT")
    assert measures(path) == pytest.approx(plain_voice_measures(path), rel=0.03)


def test_a_file_and_its_samples_measure_alike(tmp_path):
    sound = syllables(4, rate=48_000)
    assert measures(saved(sound, tmp_path / "a.wav", "FLOAT")) == pytest.approx(measures(sound))


def test_the_examiners_voice_is_left_out():
    interview = as_sound(np.concatenate([syllables(4, 220).mono, syllables(8, 110).mono]))
    assert measures(interview)["f0_mean_hz"] > 140
    patient = measures(interview, examiner_turns=(Span(0, 4),))
    assert patient["f0_mean_hz"] == pytest.approx(110, abs=1)

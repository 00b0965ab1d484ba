import numpy as np
import pytest

from core.analysis.setup import Setup
from core.analysis.voice import measure_voice
from core.audio.decode import decode
from core.errors import InputError
from core.tasks import Task
from tests.support.sounds import as_sound, noise, syllables, vowel


@pytest.mark.parametrize("task", [Task.PICTURE, Task.VOWEL])
@pytest.mark.parametrize(
    ("sound", "reason"),
    [
        (as_sound(np.zeros(80_000)), "silent"),
        (as_sound(np.full(80_000, 0.3)), "silent"),
        (vowel(0.1), "too short"),
        *((noise(12, slope=slope), "only noise") for slope in (0, 1, 2)),
    ],
)
def test_nothing_to_measure_gets_its_reason(sound, reason, task):
    with pytest.raises(InputError, match=reason):
        measure_voice(sound, Setup(task))


def test_clipping_below_full_scale_withholds_amplitude_but_not_pitch():
    voice = measure_voice(as_sound(syllables().mono.clip(-0.1, 0.1)), Setup())
    assert "clipped" in voice.quality.problem
    assert voice.measured.withheld["shimmer_local_pct"] == "the recording is clipped"
    assert voice.measured.values["f0_mean_hz"] == pytest.approx(120, abs=1)


def test_loud_noise_withholds_perturbation():
    voice = measure_voice(as_sound(syllables().mono + noise(12, level=0.075).mono), Setup())
    assert "noise" in voice.quality.problem
    assert set(voice.measured.values) == {"f0_mean_hz", "f0_sd_hz"}


def test_a_patient_who_says_very_little_is_not_a_bad_recording():
    room = noise(60, level=0.002).mono
    room[160_000:184_000] += syllables(1.5).mono
    assert measure_voice(as_sound(room), Setup()).quality.problem is None


def test_a_whisper_has_no_voice_measures_but_is_not_refused():
    breath = noise(12).mono * (0.02 + (np.arange(192_000) // 4000) % 2)
    voice = measure_voice(as_sound(breath), Setup())
    assert not voice.measured.values
    assert "Too little voice" in voice.quality.problem


def test_a_short_clip_is_measured_but_not_scored():
    voice = measure_voice(syllables(3), Setup())
    assert len(voice.measured.values) == 14
    assert "a score needs 10 s" in voice.quality.problem


def test_a_vowel_filed_as_speech_is_pointed_out():
    assert "sustained vowel" in measure_voice(vowel(11), Setup()).quality.problem
    assert measure_voice(vowel(), Setup(Task.VOWEL)).quality.problem is None


@pytest.mark.parametrize("name", ["spontaneous/cold_corpus.wav", "meetings/dev00.wav"])
def test_ordinary_speech_passes(shared, name):
    assert measure_voice(decode(shared / name), Setup()).quality.problem is None

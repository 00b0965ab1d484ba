import sys
import tracemalloc

import numpy as np
import pytest

from core.audio.sound import SPEECH_RATE, Sound, Span
from core.errors import InputError
from core.measures.acoustic import acoustic_inputs
from core.measures.compare import compare_inputs
from core.measures.silence import silence_inputs

TIME_S = np.arange(4 * SPEECH_RATE) / SPEECH_RATE
WHOLE = [Span(0, 4)]
LEVEL_PITCH = np.full(400, 200.0)


def sound(samples):
    return Sound(np.asarray(samples, np.float32)[None], SPEECH_RATE)


def tone(hz):
    return 0.3 * np.sin(2 * np.pi * hz * TIME_S)


def noise(rms, seed=0):
    return np.random.default_rng(seed).normal(0, rms, len(TIME_S))


def syllables(rate_hz=5):
    return (tone(200) + tone(1400) / 3 + noise(0.01)) * (1.1 + np.sin(2 * np.pi * rate_hz * TIME_S))


def test_a_tone_has_its_frequency_as_centroid():
    inputs = acoustic_inputs(sound(tone(1000)), WHOLE, LEVEL_PITCH)
    assert inputs["acoustic_centroid_mean"] == pytest.approx(1000, abs=5)
    assert inputs["acoustic_pitch_mean"] == pytest.approx(12)
    assert np.isfinite(list(inputs.values())).all()


@pytest.mark.parametrize(("rate_hz", "edge_hz"), [(1, 2), (3, 4), (6, 8), (12, 16)])
def test_rhythm_finds_the_rate_of_syllables(rate_hz, edge_hz):
    inputs = acoustic_inputs(sound(syllables(rate_hz)), WHOLE, LEVEL_PITCH)
    assert inputs[f"acoustic_rhythm_to_{edge_hz}hz"] > 0.9


def test_voiced_runs_are_counted_and_octave_errors_are_not_intonation():
    pitch = np.tile([*[100.0] * 10, *[200.0] * 10, *[0.0] * 20], 10)
    inputs = acoustic_inputs(sound(syllables()), WHOLE, pitch)
    assert inputs["acoustic_voiced_run_mean_s"] == pytest.approx(0.2)
    assert inputs["acoustic_voiced_share"] == pytest.approx(0.5, abs=0.01)
    assert inputs["acoustic_pitch_change_mean"] == 0


@pytest.mark.parametrize("gain", [0.003, 4])
def test_gain_changes_nothing(gain):
    plain = acoustic_inputs(sound(syllables()), WHOLE, LEVEL_PITCH)
    scaled = acoustic_inputs(sound(gain * syllables()), WHOLE, LEVEL_PITCH)
    assert scaled == pytest.approx(plain, rel=1e-3, abs=1e-3)


def test_sound_outside_the_patients_speech_changes_nothing():
    speech, interrupted = [Span(0, 2)], np.where(TIME_S < 2, syllables(), noise(0.5))
    assert acoustic_inputs(sound(interrupted), speech, LEVEL_PITCH) == acoustic_inputs(
        sound(syllables()), speech, LEVEL_PITCH
    )


@pytest.mark.parametrize("speech", [[], [Span(0, 0.5)], [Span(1, 1.01)], [Span(9, 12)]])
def test_too_little_speech_gives_no_inputs(speech):
    assert acoustic_inputs(sound(syllables()), speech, LEVEL_PITCH) == {}


def test_digital_silence_gives_no_inputs_and_a_whisper_no_pitch():
    assert acoustic_inputs(sound(0 * TIME_S), WHOLE, LEVEL_PITCH) == {}
    whisper = acoustic_inputs(sound(noise(0.1)), WHOLE, 0 * LEVEL_PITCH)
    assert "acoustic_centroid_mean" in whisper
    assert "acoustic_pitch_mean" not in whisper


def test_a_long_recording_needs_less_memory_than_twice_its_samples():
    long = sound(np.tile(syllables(), 75))
    tracemalloc.start()
    acoustic_inputs(long, [Span(0, 300)], np.tile(LEVEL_PITCH, 75))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2 * long.channels.nbytes


def test_silence_measures_the_room_and_not_the_speech():
    speaking = (TIME_S > 1) & (TIME_S < 3)
    inputs = silence_inputs(sound(noise(0.001) + speaking * syllables()), [Span(1, 3)])
    assert inputs["silence_level_db"] == pytest.approx(-60, abs=0.5)
    assert inputs == silence_inputs(sound(noise(0.001)), [Span(2, 2.5), Span(1, 3)])


def test_silence_hears_a_hum():
    quiet = silence_inputs(sound(noise(0.001)), [])
    hum = silence_inputs(sound(noise(0.001) + tone(150) / 100), [])
    assert hum["silence_band01_db"] > quiet["silence_band01_db"] + 10


def test_unbroken_speech_has_no_silence_and_a_noise_gate_is_finite():
    assert silence_inputs(sound(syllables()), [Span(0.05, 2), Span(2.1, 4)]) == {}
    assert silence_inputs(sound(0 * TIME_S), [])["silence_level_db"] == pytest.approx(-140)


def test_compare_gives_all_its_features_also_beyond_full_scale():
    pytest.importorskip("opensmile")
    inputs = compare_inputs(sound(syllables()), WHOLE)
    assert len(inputs) == 6373
    assert compare_inputs(sound(4 * syllables()), WHOLE) == inputs
    assert compare_inputs(sound(0 * TIME_S), WHOLE) == {}


def test_compare_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "opensmile", None)
    with pytest.raises(InputError, match=r'pip install "opensmile'):
        compare_inputs(sound(syllables()), WHOLE)

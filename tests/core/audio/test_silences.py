import numpy as np
import pytest

from core.audio.detection import band_power
from core.audio.silences import find_silences

RATE = 16_000


def silences(bursts, noise=0.001, muted_s=0):
    """Buzzes of (start, end, amplitude) in 12 s of noise, all of it passed by the detector."""
    time_s = np.arange(12 * RATE) / RATE
    samples = noise * np.random.default_rng(0).standard_normal(len(time_s))
    for start_s, end_s, amplitude in bursts:
        samples += amplitude * (time_s * 120 % 1 - 0.5) * ((time_s >= start_s) & (time_s < end_s))
    samples[: muted_s * RATE] = 0
    power = band_power(samples.astype(np.float32))
    found = find_silences(np.ones(len(power), bool), power, 12.0)
    return [time_s for span in found for time_s in (span.start_s, span.end_s)]


@pytest.mark.parametrize("noise", [0, 0.0005, 0.02])
def test_a_pause_is_found_in_any_noise_and_a_short_gap_is_not(noise):
    found = silences([(1, 4, 0.3), (4.15, 6, 0.3), (6.4, 11, 0.3)], noise)
    assert found == pytest.approx([0, 1, 6, 6.4, 11, 12], abs=0.04)


def test_a_soft_voice_after_a_loud_one_is_not_a_pause():
    assert silences([(1, 5, 0.8), (6.5, 11, 0.008)], 0.0002) == pytest.approx(
        [0, 1, 5, 6.5, 11, 12], abs=0.04
    )


def test_a_click_does_not_split_a_pause():
    assert silences([(1, 4, 0.3), (5, 5.005, 0.3), (6, 11, 0.3)]) == pytest.approx(
        [0, 1, 4, 6, 11, 12], abs=0.04
    )


def test_a_muted_start_does_not_pass_for_the_rooms_noise():
    assert silences([(3, 6, 0.3), (8, 11, 0.3)], 0.02, muted_s=2) == pytest.approx(
        [0, 3, 6, 8, 11, 12], abs=0.04
    )

"""A spectrogram as a picture, which the player stretches under its pitch line."""

import io

import numpy as np
from PIL import Image

from core.audio.sound import Sound

HIGHEST_HZ = 5000
_WINDOW = 256
_COLUMNS = 2400
_RANGE_DB = 55


def spectrogram_png(sound: Sound) -> bytes:
    """Grey whose opacity is the level, so that it suits a light and a dark page."""
    samples = np.pad(np.diff(sound.mono), _WINDOW // 2)
    starts = np.linspace(0, len(samples) - _WINDOW, _COLUMNS).astype(int)
    frames = samples[starts[:, np.newaxis] + np.arange(_WINDOW)] * np.hanning(_WINDOW)
    spectra = np.abs(np.fft.rfft(frames))[:, : _WINDOW * HIGHEST_HZ // sound.rate]
    levels_db = 20 * np.log10(spectra.T[::-1] + 1e-9)
    opacity = np.clip(1 + (levels_db - np.percentile(levels_db, 99.7)) / _RANGE_DB, 0, 1) ** 1.5
    pixels = np.stack([np.full_like(opacity, 105), 255 * opacity], axis=-1).astype(np.uint8)
    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "PNG", compress_level=1)
    return png.getvalue()

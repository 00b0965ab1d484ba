"""pyannote's segmentation model: who of up to three voices speaks, within ten seconds."""

from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from core.audio.sound import SPEECH_RATE, Samples

FRAME_S = 0.01
FRAME = round(FRAME_S * SPEECH_RATE)
"""Samples in a frame, the unit of time for detection, levels and chunks."""

WINDOW_FRAMES = 1000

_STEP, _FIELD = 270, 991  # the model's own frames, in samples
# The model's seven classes: nobody, each voice alone, then each pair.
_VOICES_OF_CLASS = np.array(
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32
)


class Segmenter:
    def __init__(self, model: Path) -> None:
        self._session = _session(model)

    def speech(self, window: Samples) -> Samples:
        """For each frame of `window`, the probability that anyone speaks."""
        return 1 - self._classes(window)[:, 0]

    def voices(self, window: Samples) -> Samples:
        """The same for each of three voices, whose order holds within this window only."""
        voices: Samples = self._classes(window) @ _VOICES_OF_CLASS
        return voices

    def _classes(self, window: Samples) -> Samples:
        padded = np.pad(window, (0, max(0, SPEECH_RATE - len(window))))
        log_classes = self._session.run(None, {"input_values": padded[None, None]})[0][0]
        centres = (np.arange(len(window) // FRAME) + 0.5) * FRAME
        nearest = np.rint((centres - _FIELD / 2) / _STEP).astype(int).clip(0, len(log_classes) - 1)
        classes: Samples = np.exp(log_classes[nearest])
        return classes


@cache
def _session(model: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])

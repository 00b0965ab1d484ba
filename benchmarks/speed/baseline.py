"""What a capable user would script: Praat at its defaults, then faster-whisper at its own."""

import sys
from pathlib import Path

from faster_whisper import WhisperModel

from benchmarks.plain_praat import plain_voice_measures
from core.audio.decode import decode


def load(folder):
    return WhisperModel(str(folder), compute_type="int8")


def plain_analysis(model, path):
    measures = plain_voice_measures(path)
    segments, _ = model.transcribe(decode(Path(path), 16_000).mono, word_timestamps=True)
    return measures, [word for segment in segments for word in segment.words]


if __name__ == "__main__":
    plain_analysis(load(sys.argv[1]), sys.argv[2])

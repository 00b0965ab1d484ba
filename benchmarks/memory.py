"""Peak memory of hearing a 30-minute recording, from the file to the measures. Unix only."""

import resource
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.speech_material import arguments, noise, read_speech
from core.audio.decode import decode
from core.audio.sound import SPEECH_RATE
from core.measures.speech import speech_measures
from core.speech.listen import hear
from core.tasks import Task

MINUTES = 30


def write_recording(path, data, speech_share):
    """Read speech, with room noise between the clips."""
    clips = cycle(clip for reader in read_speech(data).values() for clip in reader)
    left = MINUTES * 60 * SPEECH_RATE
    with soundfile.SoundFile(path, "w", SPEECH_RATE, 1) as file:
        while left:
            samples = next(clips).samples
            gap = 0.001 * noise(SPEECH_RATE, left)
            gap = np.resize(gap, round(len(samples) * (1 / speech_share - 1)))
            piece = np.concatenate([samples, gap])[:left]
            file.write(piece)
            left -= len(piece)


def main():
    parser = arguments(__doc__)
    parser.add_argument("--speech-share", type=float, default=1.0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "long.wav"
        write_recording(path, options.data, options.speech_share)
        started = time.process_time()
        hearing = hear(decode(path, SPEECH_RATE), Task.PICTURE)
    words = speech_measures(hearing, Task.PICTURE).values["word_count"]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{words:.0f} words; peak {megabytes:.0f} MB; {time.process_time() - started:.0f} CPU s")


if __name__ == "__main__":
    main()

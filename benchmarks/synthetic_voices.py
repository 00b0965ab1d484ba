"""Whether the synthetic voices span the voice measures of ordinary real speech."""

import numpy as np
import soxr

from benchmarks.speech_material import arguments, joined, read_speech, spontaneous
from core.audio.sound import SPEECH_RATE, Sound, Span
from core.measures.voice import voice_measures
from tools.voices.takes import describe_picture
from tools.voices.voice import random_voice

VOICES = 60
MEASURED = Span(0, 20)


def real(data):
    readers = [joined(name, clips) for name, clips in read_speech(data).items()]
    return [clip.sound.cut(Span(0, 40)) for clip in (*spontaneous(data), *readers)]


def synthetic():
    for seed in range(VOICES):
        sound = describe_picture(random_voice(seed), severity=0.0, seed=0).sound.cut(MEASURED)
        yield Sound(soxr.resample(sound.mono, sound.rate, SPEECH_RATE)[np.newaxis], SPEECH_RATE)


def measured(sounds):
    return [voice_measures(sound)[0].values for sound in sounds]


def report(people, made):
    inside = []
    for key in made[0]:
        theirs, ours = (np.array([values[key] for values in group]) for group in (people, made))
        inside.append((ours.min() <= theirs) & (theirs <= ours.max()))
        print(
            f"{key:20} real {theirs.min():7.2f} to {theirs.max():7.2f}   "
            f"synthetic {ours.min():7.2f} to {ours.max():7.2f}, median {np.median(ours):.2f}"
        )
    print(f"{np.sum(inside)} of {np.size(inside)} real values lie within the synthetic range")


if __name__ == "__main__":
    report(measured(real(arguments(__doc__).parse_args().data)), measured(synthetic()))

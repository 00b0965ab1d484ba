"""Word error, fillers and CPU time of Cogvox, beside faster-whisper at its defaults."""

import time

import jiwer
import numpy as np
from faster_whisper import WhisperModel

from benchmarks.speech_material import (
    FILLERS,
    Clip,
    arguments,
    joined,
    noise,
    plain_words,
    read_speech,
    spontaneous,
)
from core.audio.sound import SPEECH_RATE
from core.speech.listen import hear, warm_up
from core.speech.models import whisper_folder
from core.tasks import Task


def cogvox():
    warm_up()

    def recognise(clip):
        transcript = hear(clip.sound, Task.PICTURE).transcript
        return " ".join(word.text for word in transcript.words) if transcript else ""

    return recognise


def defaults():
    model = WhisperModel(str(whisper_folder()), compute_type="int8")

    def recognise(clip):
        segments, _ = model.transcribe(clip.sound.mono, word_timestamps=True)
        return " ".join(segment.text for segment in segments)

    return recognise


def without_speech():
    count = 20 * SPEECH_RATE
    time_s = np.arange(count) / SPEECH_RATE
    hum = sum(np.sin(2 * np.pi * 50 * harmonic * time_s) / harmonic for harmonic in range(1, 9))
    knocks = noise(count, 3) * np.exp(-30 * (time_s % 1.3))
    return [
        Clip("silence", np.zeros(count)),
        Clip("white noise", 0.05 * noise(count, 0, slope=0)),
        Clip("pink noise", 0.05 * noise(count, 1)),
        Clip("mains hum", 0.03 * hum + 0.002 * noise(count, 2)),
        Clip("knocks", 0.2 * knocks + 0.002 * noise(count, 4)),
    ]


def report(label, clips, recognise):
    started = time.process_time()
    heard = [plain_words(recognise(clip)) for clip in clips]
    cpu_s = time.process_time() - started
    said = [plain_words(clip.text) for clip in clips]
    if not any(said):
        print(f"  {label:12} {sum(map(len, heard))} words invented", flush=True)
        return
    result = jiwer.process_words(list(map(" ".join, said)), list(map(" ".join, heard)))
    kept = sum(
        word in FILLERS and other in FILLERS
        for truth, guess, steps in zip(said, heard, result.alignments, strict=True)
        for step in steps
        for word, other in zip(
            truth[step.ref_start_idx : step.ref_end_idx],
            guess[step.hyp_start_idx : step.hyp_end_idx],
            strict=False,
        )
    )
    spoken, written = (sum(w in FILLERS for words in side for w in words) for side in (said, heard))
    audio_s = sum(len(clip.samples) for clip in clips) / SPEECH_RATE
    print(
        f"  {label:12} word error {result.wer:.1%} of {sum(map(len, said))}; fillers kept {kept} "
        f"of {spoken}, {written - kept} invented; {cpu_s:.0f} CPU s for {audio_s:.0f} s",
        flush=True,
    )


def main():
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=["cogvox", "defaults"])
    options = parser.parse_args()
    sets = {
        "spontaneous": spontaneous(options.data),
        "read": [joined(*reader) for reader in read_speech(options.data).items()],
    }
    for load in (cogvox, defaults):
        if options.only in (None, load.__name__):
            print(load.__name__)
            recognise = load()
            for label, clips in sets.items():
                report(label, clips, recognise)
            if load is cogvox:  # At its defaults, Whisper retries noise for many minutes.
                report("no speech", without_speech(), recognise)


if __name__ == "__main__":
    main()

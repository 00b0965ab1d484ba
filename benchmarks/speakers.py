"""The share of words given to the right speaker, and whether one speaker is ever split."""

from itertools import permutations

import numpy as np

from benchmarks.interviews import in_a_room, interview
from benchmarks.speech_material import Clip, arguments, joined, read_speech, samples_of, spontaneous
from core.audio.sound import Span
from core.audio.spans import overlap_s, total_s
from core.speech.listen import hear
from core.speech.speakers import suggest_examiner_turns
from core.speech.transcript import Speaker
from core.speech.turns import lies_in
from core.tasks import Task

FIRST_SEED = 100
"""The method was chosen on interviews with seeds below this."""


def timed_words(clip):
    return list(hear(clip.sound, Task.PICTURE).transcript.words)


def right(words, is_examiner, clip):
    turns = suggest_examiner_turns(clip.sound)
    return [lies_in(word, turns) == is_examiner(word) for word in words]


def interviews(readers, examiner_turns):
    marks = []
    for seed, pair in enumerate(permutations(readers, 2), FIRST_SEED * examiner_turns):
        made = interview(*pair, seed, examiner_turns)
        marks.append(right(made.words, lambda word: word.speaker is Speaker.EXAMINER, made.clip))
    shares = sorted(map(np.mean, marks))
    print(
        f"{len(marks)} interviews, the examiner speaking {examiner_turns} times: "
        f"{np.concatenate(marks).mean():.1%} of words right; the worst interview {shares[0]:.1%}; "
        f"{sum(share >= 0.95 for share in shares)} at 95% or more",
        flush=True,
    )


def meeting(folder):
    rows = [line.split() for line in (folder / "turns.rttm").read_text().splitlines()]
    spans = {}
    for row in rows:
        if row[1] == "dev00":
            spans.setdefault(row[7], []).append(Span(float(row[3]), float(row[3]) + float(row[4])))
    less, more = sorted(spans.values(), key=total_s)
    clip = Clip("dev00", samples_of(folder / "dev00.wav"))
    marks = right(
        timed_words(clip), lambda w: overlap_s(w.span, less) > overlap_s(w.span, more), clip
    )
    print(f"dev00: {np.mean(marks):.1%} of {len(marks)} words right")


def alone(clips):
    clips = [*clips, *(Clip(f"{c.name} in a room", in_a_room(c.samples, 1)) for c in clips)]
    split = {c.name: turns for c in clips if (turns := suggest_examiner_turns(c.sound))}
    print(f"One speaker, though two were declared: {len(split)} of {len(clips)} split", split or "")


def main():
    data = arguments(__doc__).parse_args().data
    clips = [joined(*reader) for reader in read_speech(data).items()]
    alone([*clips, *spontaneous(data)])
    meeting(data / "meetings")
    readers = [(clip, timed_words(clip)) for clip in clips]
    for examiner_turns in (4, 1):
        interviews(readers, examiner_turns)


if __name__ == "__main__":
    main()

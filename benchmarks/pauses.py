"""Pauses of 250 ms or more against word-aligned TextGrids, clean and with noise added."""

from praatio import textgrid

from benchmarks.speech_material import Clip, arguments, samples_of, with_noise
from core.audio.silences import MIN_PAUSE_S
from core.audio.sound import Span
from core.audio.spans import merged, overlap_s, total_s, without
from core.speech.listen import hear
from core.tasks import Task

UNWRITTEN_FILLER = Span(14.51, 14.87)
"""acoustic_corpus.TextGrid leaves this "uh" blank; its time is from overlapped.TextGrid."""

NOISES = {"clean": None, "pink noise, 20 dB": 1.0, "white noise, 20 dB": 0.0}
SEEDS = 3


def reference_pauses(path):
    tiers = textgrid.openTextgrid(str(path), includeEmptyIntervals=False).tiers
    words = [
        Span(entry.start, entry.end)
        for tier in tiers
        if "word" in tier.name
        for entry in tier.entries
        if entry.label != "sil"
    ]
    spoken = merged([*words, UNWRITTEN_FILLER] if path.stem == "acoustic_corpus" else words)
    gaps = without([Span(spoken[0].start_s, spoken[-1].end_s)], spoken)
    return [gap for gap in gaps if gap.duration_s >= MIN_PAUSE_S]


def inner(silences, duration_s):
    return [span for span in silences if span.start_s > 0 and span.end_s < duration_s]


def matches(found, reference):
    """Pairs, one to one, that share at least half of the shorter pause."""
    left = list(found)
    for pause in reference:
        for other in left:
            if overlap_s(pause, [other]) >= min(pause.duration_s, other.duration_s) / 2:
                left.remove(other)
                break
    return len(found) - len(left)


def report(label, folder, names, slope):
    found, reference, matched = [], [], 0
    for name in names:
        clean, truth = (
            samples_of(folder / f"{name}.wav"),
            reference_pauses(folder / f"{name}.TextGrid"),
        )
        for seed in range(1 if slope is None else SEEDS):
            samples = clean if slope is None else with_noise(clean, 20, seed, slope)
            hearing = hear(Clip(name, samples).sound, Task.PICTURE, english=False)
            pauses = inner(hearing.silences, hearing.duration_s)
            found, reference = found + pauses, reference + truth
            matched += matches(pauses, truth)
    print(
        f"  {label:20} F1 {2 * matched / (len(found) + len(reference)):.2f}  "
        f"({matched} of {len(reference)} found, {len(found) - matched} false; "
        f"{total_s(found):.1f} s against {total_s(reference):.1f} s)"
    )


def main():
    folder = arguments(__doc__).parse_args().data / "spontaneous"
    for names in (["acoustic_corpus", "overlapped"], ["cold_corpus"]):
        print(" and ".join(names))
        for label, slope in NOISES.items():
            report(label, folder, names, slope)


if __name__ == "__main__":
    main()

"""Praat's TextGrid: one interval tier for each speaker, of words or of utterances."""

import re
from collections.abc import Iterable
from dataclasses import replace
from math import isfinite

from praatio.utilities import textgrid_io
from praatio.utilities.errors import PraatioException

from core.audio.sound import Span
from core.errors import InputError
from core.speech.foreign import is_foreign
from core.speech.hearing import Hearing
from core.speech.roles import names_a_role, patient_among
from core.speech.text import ended, spread, typed_words
from core.speech.transcript import Code, Speaker, Transcript, TranscriptSource, Word

_Interval = tuple[Span, str]

_WORDS = re.compile(r"\b(words?|ort mau)\b")
_TEXT = re.compile(r"\b(phrases?|utterances?|sentences?|text|transcript(ion)?|ortho?)\b")
_SOUNDS = re.compile(r"\b(phones?|phonemes?|segments?|syllables?|mau|kan)\b")
_NOT_SPEECH = re.compile(r"\b(silences?|pauses?|notes?|comments?|pos|gloss|tones?|events?|noise)\b")
_SILENT_LABELS = frozenset({"sil", "sp", "spn", "silent", "sounding"})


def parse_textgrid(text: str) -> Transcript:
    tiers, end_s = _interval_tiers(text)
    spoken = _by_speaker({name: tier for name, tier in tiers.items() if not _SOUNDS.search(name)})
    said = {name: [_words(*interval) for interval in tier] for name, tier in spoken.items()}
    if not said:
        # Phones alone still time the pauses, but make no words.
        said = {
            name: [[Word(label, s.start_s, s.end_s, codes=(Code.FRAGMENT,))] for s, label in tier]
            for name, tier in _by_speaker(tiers).items()
        }
    if not said:
        raise InputError("The TextGrid has no interval tier with words in it.")

    patient = patient_among({name: sum(map(len, groups)) for name, groups in said.items()}, {})
    groups = [
        group if name == patient else [replace(word, speaker=Speaker.EXAMINER) for word in group]
        for name in said
        for group in said[name]
        if group
    ]
    groups.sort(key=lambda group: group[0].start_s or 0.0)
    word_timed = sum(len(group) == 1 for group in groups) >= 0.9 * len(groups)
    words = tuple(word for group in groups for word in (group if word_timed else ended(group)))
    return Transcript(
        words,
        TranscriptSource.HAND_CODED,
        word_timed,
        english=not is_foreign(words),
        duration_s=end_s if isfinite(end_s) else None,
    )


def _interval_tiers(text: str) -> tuple[dict[str, list[_Interval]], float]:
    """The tiers that hold speech, by their names in plain lower case, and the grid's end."""
    unreadable = InputError("This is not a TextGrid in Praat's text format, or it is damaged.")
    if "TextGrid" not in text[:200]:
        raise unreadable
    tiers: dict[str, list[_Interval]] = {}
    try:
        # praatio drops the short format's last interval unless a line end follows it.
        grid = textgrid_io.parseTextgridStr(text + "\n", includeEmptyIntervals=False)
        end_s = float(grid["xmax"])
        for tier in grid["tiers"]:
            name = " ".join(re.findall(r"[^\W_]+", tier["name"].casefold()))
            if tier["class"] == "IntervalTier" and not _NOT_SPEECH.search(name):
                tiers[name] = tiers.get(name) or [
                    (Span(float(start), float(end)), label)
                    for start, end, label in tier["entries"]
                    if label.casefold() not in _SILENT_LABELS and typed_words(label)
                ]
    except (PraatioException, ValueError, IndexError, KeyError) as error:
        raise unreadable from error
    return {
        # In a tier of words, a second line is a note on the word.
        name: [(s, label.splitlines()[0]) for s, label in tier] if _WORDS.search(name) else tier
        for name, tier in tiers.items()
        if tier
    }, end_s


def _by_speaker(tiers: dict[str, list[_Interval]]) -> dict[str, list[_Interval]]:
    """Each speaker's finest tier."""
    chosen = {}
    for name in sorted(tiers, key=lambda name: (bool(_WORDS.search(name)), len(tiers[name]))):
        speaker = _SOUNDS.sub("", _TEXT.sub("", _WORDS.sub("", name))).strip()
        chosen[speaker] = tiers[name]
    if "" in chosen:
        # Beside a tier called just "words", one called "stress" is no second speaker.
        return {name: tier for name, tier in chosen.items() if not name or names_a_role(name)}
    return chosen


def _words(span: Span, label: str) -> list[Word]:
    return spread(typed_words(label), span)


def to_textgrid(hearing: Hearing) -> str:
    """A tier of words for each speaker, and one of the silences."""
    transcript = hearing.transcript or Transcript((), TranscriptSource.AUTOMATIC)
    if not hearing.duration_s or any(word.span is None for word in transcript.words):
        raise InputError("A TextGrid needs times, which this transcript lacks. Export it as CHAT.")
    groups = [(w,) for w in transcript.words] if transcript.word_timed else transcript.utterances()
    tiers: dict[str, list[_Interval]] = {speaker: [] for speaker in Speaker}
    for group in groups:
        span = Span(group[0].start_s or 0.0, group[-1].end_s or 0.0)
        tiers[group[0].speaker].append((span, " ".join(map(_label, group))))
    tiers["silences"] = [(span, "silence") for span in hearing.silences or ()]

    entries = {name: _in_sequence(tier) for name, tier in tiers.items()}
    end_s = max(hearing.duration_s, *(tier[-1][1] if tier else 0 for tier in entries.values()))
    extent = {"xmin": 0, "xmax": end_s}
    grid = extent | {
        "tiers": [
            extent | {"class": "IntervalTier", "name": str(name), "entries": tier}
            for name, tier in entries.items()
        ]
    }
    return str(textgrid_io.getTextgridAsStr(grid, "long_textgrid", includeBlankSpaces=True))


def _label(word: Word) -> str:
    return word.text.rstrip("-") + "-" * word.is_fragment + word.punctuation


def _in_sequence(intervals: Iterable[_Interval]) -> list[tuple[float, float, str]]:
    """Praat's intervals can't overlap or be empty."""
    entries, free_s = [], 0.0
    for span, label in intervals:
        start_s = max(span.start_s, free_s)
        free_s = max(span.end_s, round(start_s + 0.001, 6))
        entries.append((start_s, free_s, label))
    return entries

"""Which animals a misheard word may have been, for recognition to listen for."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache, lru_cache
from heapq import nlargest

from core.measures.fluency.animals import COMMON_ZIPF, sound_of
from core.measures.fluency.score import vocabulary_of
from core.measures.fluency.sheet import Verdict
from core.measures.fluency.tokens import tokens_of
from core.measures.fluency.wordlists import listed, sections
from core.measures.lemmas import lemmas
from core.speech.transcript import Word
from core.tasks import Task

_CONFUSED_SOUNDS = (
    *((r"[aeiou]+r(?![aeiou])|[aeiou]+w?", "a"), ("th|v", "f"), ("sh|ch|j", "s")),
    *(("b", "p"), ("d", "t"), ("g", "k"), ("m", "n"), (r"(.)\1", r"\1")),
)
_NONSENSE_LETTERS = 5
"""Shorter nonsense is as often a filler, and is near too many animals."""
_FEWEST_LETTERS = 3
_LEAST_LIKENESS = 0.5
_RAREST_ZIPF = 2.0
_SHORTLIST = 14


def animals_like(heard: Sequence[Word], alone: bool) -> dict[str, float]:
    """Log odds for each near animal. The weights were fitted on the tuning voices and words."""
    form = "".join(word.form for word in heard)
    if len(form) < _FEWEST_LETTERS or _is_understood(heard):
        return {}
    if len(form) >= _NONSENSE_LETTERS and not _is_english(form):
        odds = 2.3 * min(len(form), 7) - 14.5
    elif alone and len(heard) == 1:
        # It may be a real intrusion, and the more so if it was heard clearly.
        odds = -2 - 4 * (heard[0].confidence or 0.0)
    else:
        return {}
    likeness = {name: _likeness(form, name) for name in _sayable()}
    # Whisper already favours common words, so their frequency is taken off again.
    return {
        name: odds + 16 * likeness[name] - 2 * _sayable()[name]
        for name in nlargest(_SHORTLIST, likeness, likeness.__getitem__)
        if likeness[name] >= _LEAST_LIKENESS
    }


def _is_understood(heard: Sequence[Word]) -> bool:
    """It is talk, or names an animal, real or not."""
    tokens = tokens_of(heard)
    forms = [token.form for token in tokens]
    talk = listed("talk", "sentence") | listed("talk", "joining")
    phrases = listed("talk", "asides") | listed("animal_rules", "mythical")
    if talk.issuperset(forms) or " ".join(forms) in phrases:
        return True
    readings = (vocabulary_of(Task.ANIMALS).read(tokens, at, True) for at in range(len(tokens)))
    return any(reading.verdict is Verdict.CORRECT for reading in readings)


def _is_english(form: str) -> bool:
    from wordfreq import zipf_frequency  # Slow to import, and pages import this package.

    return bool(lemmas(form)) or zipf_frequency(form, "en") >= COMMON_ZIPF


@cache
def _sayable() -> dict[str, float]:
    """The one-word names that people use, with their frequency up to that of a common word."""
    from wordfreq import zipf_frequency

    entries = (entry for group in sections("animals").values() for entry in group)
    names = {name for entry in entries for name in entry.split("/") if " " not in name}
    return {
        name: min(zipf, COMMON_ZIPF)
        for name in sorted(names - {"deer"})  # Nonsense like "odir" is more often "oh dear".
        if (zipf := zipf_frequency(name, "en")) >= _RAREST_ZIPF
    }


def _likeness(form: str, name: str) -> float:
    pairs = zip(_spellings(form), _spellings(name), strict=True)
    return sum(SequenceMatcher(None, ours, theirs).ratio() for ours, theirs in pairs) / 2


@lru_cache(maxsize=2000)
def _spellings(word: str) -> tuple[str, str]:
    """By its sounds, and by their broad kinds."""
    close = broad = sound_of(word)
    for pattern, sound in _CONFUSED_SOUNDS:
        broad = re.sub(pattern, sound, broad)
    return close, broad

"""Noticing that a transcript which declares no language is not in English."""

import unicodedata
from collections.abc import Iterable

from core.speech.transcript import Speaker, Word

_IN_LATIN_SCRIPT = "es fr de it pt nl pl ro sv da nb fi cs sk sl sh hu tr ca id ms fil vi lt lv is"
_KNOWN_ZIPF = 3.0
_KNOWN_SHARE = 0.8
_TIMES_COMMONER = 10
_FEWEST_WORDS = 4


def is_foreign(words: Iterable[Word]) -> bool:
    """Whether most of the patient's words are far commoner in one other language.

    Rare words alone are no evidence, or "okapi, ibex, gnu" would be foreign.
    """
    from wordfreq import get_frequency_dict, zipf_frequency  # Slow to import.

    said = {word.form for word in words if word.speaker is Speaker.PATIENT and word.is_lexical}
    letters = [letter for form in said for letter in form if letter.isalpha()]
    if 2 * sum("LATIN" in unicodedata.name(letter, "") for letter in letters) < len(letters):
        return True
    english = {form: zipf_frequency(form, "en") for form in said if form.isalpha() and form[1:]}
    known = sum(zipf >= _KNOWN_ZIPF for zipf in english.values())
    if len(english) < _FEWEST_WORDS or known >= _KNOWN_SHARE * len(english):
        return False
    for language in _IN_LATIN_SCRIPT.split():
        frequency = get_frequency_dict(language, "small")
        telling = sum(
            frequency.get(form, 0) >= _TIMES_COMMONER * 10 ** (zipf - 9)
            for form, zipf in english.items()
        )
        if telling >= _FEWEST_WORDS and 2 * telling > len(english):
            return True
    return False

"""Measures of the words that the patient chose."""

from collections import Counter
from statistics import fmean

from core.measures.english import FUNCTION_WORDS, PRONOUNS, VAGUE_WORDS, stem
from core.measures.measured import Measured
from core.speech.transcript import Word

MATTR_WINDOW = 50
MIN_WORDS = 10
MIN_CONTENT_WORDS = 5
LONGEST_REPEAT = 4

_SHARE_KEYS = (
    "fillers_per_100_words",
    "repetitions_per_100_words",
    "pronoun_share_pct",
    "vague_share_pct",
)


def count_measures(words: list[Word]) -> Measured:
    return Measured(
        {
            "word_count": float(sum(word.is_lexical for word in words)),
            "filler_count": float(sum(word.is_filler for word in words)),
        }
    )


def language_measures(words: list[Word]) -> Measured:
    forms = [word.form for word in words if word.is_lexical]
    return _shares(words, forms) | _variety(forms) | _frequency(forms)


def repetition_count(words: list[Word]) -> int:
    """Immediate repeats, fillers aside: "the, um, the boy" has one, and "the the the" two."""
    spoken = [word for word in words if word.is_lexical]
    forms = [word.form for word in spoken]
    count = at = 0
    while at < len(forms):
        for size in range(1, LONGEST_REPEAT + 1):
            # In "he took it. It fell", the second word belongs to a new sentence.
            if forms[at : at + size] == forms[at + size : at + 2 * size] and not (
                size == 1 and spoken[at].punctuation in (".", "?") and forms[at] in FUNCTION_WORDS
            ):
                count += 1
                at += size - 1
                break
        at += 1
    return count


def _shares(words: list[Word], forms: list[str]) -> Measured:
    if len(forms) < MIN_WORDS:
        return Measured.withholding(_SHARE_KEYS, _too_few(len(forms), MIN_WORDS))
    counts = (
        sum(word.is_filler for word in words),
        repetition_count(words),
        sum(stem(form) in PRONOUNS for form in forms),
        sum(stem(form) in VAGUE_WORDS for form in forms),
    )
    return Measured({key: 100 * n / len(forms) for key, n in zip(_SHARE_KEYS, counts, strict=True)})


def _variety(forms: list[str]) -> Measured:
    if len(forms) < MATTR_WINDOW:
        return Measured.withholding(["mattr"], _too_few(len(forms), MATTR_WINDOW))
    window = Counter(forms[:MATTR_WINDOW])
    different = [len(window)]
    for leaving, entering in zip(forms, forms[MATTR_WINDOW:], strict=False):
        window[entering] += 1
        window[leaving] -= 1
        if not window[leaving]:
            del window[leaving]
        different.append(len(window))
    return Measured({"mattr": fmean(different) / MATTR_WINDOW})


def _frequency(forms: list[str]) -> Measured:
    from wordfreq import zipf_frequency

    content = [word for word in map(stem, forms) if word not in FUNCTION_WORDS]
    # A word that the list lacks is more often misheard than rare.
    known = [zipf for word in content if (zipf := zipf_frequency(word, "en"))]
    if len(known) < MIN_CONTENT_WORDS:
        reason = _too_few(len(known), MIN_CONTENT_WORDS, "content word")
        return Measured.withholding(["word_frequency_zipf"], reason)
    return Measured({"word_frequency_zipf": fmean(known)})


def _too_few(count: int, needed: int, noun: str = "word") -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}; needs {needed}"

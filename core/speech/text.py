"""Words in ordinary writing: Whisper's, a clinician's correction, or a text file's."""

import re
from dataclasses import replace

from core.audio.sound import Span
from core.speech.transcript import UTTERANCE_ENDS, Code, Speaker, Word

_LETTERS = r"[^\W_][\w\u0300-\u036f]*"
WRITTEN_WORD = re.compile(
    rf"({_LETTERS}(?:(?:['\u2019-]|(?<=\d)[.,:](?=\d)){_LETTERS})*(?:-(?![-\w]))?)"
    r"([^\w\s]*(?: +[.,?!]+)?)"
)
_NOTE = re.compile(r"\[[^\[\]]*\]|<[^<>]*>|\{[^{}]*\}|(?<!\w)\([^()]*\)(?!\w)")
_UNINTELLIGIBLE = re.compile(r"[\[<(](unin|inaudible|unclear|unk)[^\[\]<>()]{0,30}[\]>)]", re.I)
_TITLES = frozenset({"Mr", "Mrs", "Ms", "Dr", "St"})


def word_and_punctuation(match: re.Match[str]) -> tuple[str, str]:
    word, after = match[1], match[2].replace("\u2026", "...")
    if word in _TITLES:
        return word, ""
    for mark in ("...", "?", "!", "."):
        if mark in after:
            return word, mark
    return word, "," if set(after) & set(",;:") else ""


def typed_words(text: str, speaker: Speaker = Speaker.PATIENT) -> list[Word]:
    """The words of `text`, without notes in brackets such as "[laughs]"."""
    spoken = _NOTE.sub(" ", _UNINTELLIGIBLE.sub(" xxx ", text))
    return [
        Word(
            word,
            speaker=speaker,
            punctuation=punctuation,
            codes=(Code.UNINTELLIGIBLE,) if word == "xxx" else (),
        )
        for word, punctuation in map(word_and_punctuation, WRITTEN_WORD.finditer(spoken))
    ]


def ended(words: list[Word]) -> list[Word]:
    """Close the utterance, if the writer didn't."""
    if not words or words[-1].punctuation in UTTERANCE_ENDS:
        return words
    return [*words[:-1], replace(words[-1], punctuation=".")]


def spread(words: list[Word], span: Span) -> list[Word]:
    """Time `words` evenly over `span`, for want of a time for each."""
    if not words:
        return []
    step_s = span.duration_s / len(words)
    inner = [round(span.start_s + step_s * index, 3) for index in range(1, len(words))]
    edges = [span.start_s, *inner, span.end_s]
    return [
        replace(word, start_s=start_s, end_s=end_s)
        for word, start_s, end_s in zip(words, edges, edges[1:], strict=False)
    ]

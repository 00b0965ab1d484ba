"""A transcript as the scorer reads it: plain spellings, and where one phrase ends."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from core.speech.transcript import UTTERANCE_ENDS, Speaker, Word

PHRASE_GAP_S = 0.6
"""A silence this long parts two words as a comma would."""

LONGEST_PHRASE = 6

_PART = re.compile(r"\w+(?:['\u2019]\w+)*")


@dataclass(frozen=True)
class Token:
    text: str
    form: str
    word: Word
    ends_phrase: bool

    @property
    def ends_sentence(self) -> bool:
        return self.ends_phrase and self.word.punctuation in UTTERANCE_ENDS


def tokens_of(words: Sequence[Word]) -> list[Token]:
    """One token a word, or one for each part of "red-tailed"."""
    tokens = []
    for word, following in zip_longest(words, words[1:]):
        parts = _PART.findall(word.text) if word.is_lexical else [word.text]
        parted = _parted(word, following)
        for place, part in enumerate(parts, 1):
            tokens.append(Token(part, _plain(part), word, parted and place == len(parts)))
    return tokens


def forms_from(tokens: Sequence[Token], start: int, *, unbroken: bool = True) -> list[list[str]]:
    """The runs of spellings that begin at `start`, longest first."""
    runs: list[list[str]] = []
    for token in tokens[start : start + LONGEST_PHRASE]:
        if token.word.speaker is not tokens[start].word.speaker:
            break
        runs.append([*(runs[-1] if runs else []), token.form])
        if unbroken and token.ends_phrase:
            break
    return runs[::-1]


def phrase_at(tokens: Sequence[Token], start: int, phrases: Collection[str]) -> int:
    """How many tokens the longest of `phrases` takes at `start`; 0 if none is there."""
    return next((len(run) for run in forms_from(tokens, start) if " ".join(run) in phrases), 0)


def is_punctuated(tokens: Sequence[Token]) -> bool:
    """Whether answers are mostly set apart, so that two words with nothing between them can be
    taken to belong together."""
    patient = [token for token in tokens if token.word.speaker is Speaker.PATIENT]
    return sum(token.ends_phrase for token in patient) > len(patient) / 3


def _parted(word: Word, following: Word | None) -> bool:
    if word.punctuation or not word.text[-1:].isalnum():
        return True
    if following is None:
        return False
    if following.speaker is not word.speaker:
        return True
    if word.end_s is None or following.start_s is None:
        return False
    return following.start_s - word.end_s >= PHRASE_GAP_S


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().replace("\u2019", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))

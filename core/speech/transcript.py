"""The one transcript type, whether recognised, corrected or read from a file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from core.audio.sound import Span

DOUBTFUL_BELOW = 0.5
"""A recognised word with less confidence than this is marked for review."""

UTTERANCE_ENDS = frozenset({".", "?", "!", "..."})

_FILLER = re.compile(r"u+h+m*|u+m+|e+r+m*|e+h+m*|a+h+m*")
_HUM = re.compile(r"h+m+|m{2,}|m+-?h+m+")


class Speaker(StrEnum):
    PATIENT = "patient"
    EXAMINER = "examiner"

    @property
    def other(self) -> Speaker:
        return Speaker.EXAMINER if self is Speaker.PATIENT else Speaker.PATIENT


class TranscriptSource(StrEnum):
    AUTOMATIC = "automatic"
    """Recognised from the audio, whether corrected in review or not."""
    HAND_CODED = "hand-coded"


class Code(StrEnum):
    """What a transcriber marked on a word, with its CHAT spelling."""

    FILLER = "filler"  # &-um
    FRAGMENT = "fragment"  # &+fr
    UNINTELLIGIBLE = "unintelligible"  # xxx
    GROUP_START = "group-start"  # the < of a retraced group
    REPETITION = "repetition"  # [/], on the last word of what is said again
    REVISION = "revision"  # [//], [///] or [/-], likewise
    PAUSE_BEFORE = "pause-before"  # (.), (..), (...) or (1.5)
    PAUSE_AFTER = "pause-after"  # the same, at the end of an utterance
    REPLACED = "replaced"  # [: target]
    SHORTENED = "shortened"  # (be)cause
    PROLONGED = "prolonged"  # so:


@dataclass(frozen=True)
class Word:
    text: str
    """As spoken, without punctuation. A broken-off word ends in a hyphen."""
    start_s: float | None = None
    end_s: float | None = None
    speaker: Speaker = Speaker.PATIENT
    confidence: float | None = None
    """The recogniser's, from 0 to 1. None for a word that a person wrote."""
    punctuation: str = ""
    """What follows the word: nothing, a comma, or one of `UTTERANCE_ENDS`."""
    codes: tuple[Code, ...] = ()
    chat_spelling: str | None = None
    """The word with the codes inside it, such as `(be)cause`, where it has any."""

    @property
    def span(self) -> Span | None:
        if self.start_s is None or self.end_s is None:
            return None
        return Span(self.start_s, self.end_s)

    @property
    def form(self) -> str:
        """The spelling by which words are compared."""
        return self.text.casefold().replace("\u2019", "'")

    @property
    def doubtful(self) -> bool:
        return self.confidence is not None and self.confidence < DOUBTFUL_BELOW

    @property
    def is_hum(self) -> bool:
        return bool(_HUM.fullmatch(self.form))

    @property
    def is_filler(self) -> bool:
        return Code.FILLER in self.codes or bool(_FILLER.fullmatch(self.form)) or self.is_hum

    @property
    def is_fragment(self) -> bool:
        return not self.is_filler and (Code.FRAGMENT in self.codes or self.text.endswith("-"))

    @property
    def is_lexical(self) -> bool:
        """A whole word of the language, as opposed to a filler, a fragment or a mumble."""
        return not (self.is_filler or self.is_fragment or Code.UNINTELLIGIBLE in self.codes)


@dataclass(frozen=True)
class Transcript:
    words: tuple[Word, ...]
    source: TranscriptSource
    word_timed: bool = True
    """False where only utterances are timed, and their words are spread evenly over them."""
    english: bool = True
    """False where the file declares another language, or is plainly written in one."""
    coded: bool = False
    """Whether a transcriber marked the disfluency codes, so that a missing code means none."""
    duration_s: float | None = None
    """The recording's length, where the file gives it."""

    def said_by(self, speaker: Speaker) -> list[Word]:
        return [word for word in self.words if word.speaker is speaker]

    def utterances(self) -> Iterator[tuple[Word, ...]]:
        """Runs of words that end with a sentence or where the other person speaks."""
        start = 0
        for end, word in enumerate(self.words, 1):
            if (
                end == len(self.words)
                or word.punctuation in UTTERANCE_ENDS
                or self.words[end].speaker is not word.speaker
            ):
                yield self.words[start:end]
                start = end

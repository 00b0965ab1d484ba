"""What a task's vocabulary makes of a word, before its place in the list is considered."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from core.measures.fluency.sheet import Verdict
from core.measures.fluency.tokens import Token


class InSentence(Enum):
    """What becomes of a word that turns out to be part of a sentence."""

    STANDS = auto()
    """An animal named in passing is still named."""
    DOUBTFUL = auto()
    """The F of "my memory is failing" may or may not be meant as an answer."""
    TALK = auto()


@dataclass(frozen=True)
class Reading:
    item: str
    verdict: Verdict
    in_sentence: InSentence
    reason: str = ""
    length: int = 1
    """How many tokens it takes."""
    sounds_like: str | None = None
    """The answer that an unknown word is taken for, once the clinician accepts it."""


class Vocabulary(Protocol):
    def read(self, tokens: Sequence[Token], start: int, punctuated: bool) -> Reading:
        """The longest answer that begins at `start`."""

    def roots(self, item: str) -> frozenset[str]:
        """Two items that share one of these are the same answer."""

    def groups(self, item: str) -> frozenset[str]:
        """Neighbours that share one of these are in a cluster."""

"""The speech tasks that a patient can be asked to do."""

from dataclasses import dataclass
from enum import StrEnum


class Task(StrEnum):
    """Listed in the order of a guided visit."""

    PICTURE = "picture"
    ANIMALS = "animals"
    LETTER_F = "letter-f"
    LETTER_L = "letter-l"
    VOWEL = "vowel"

    @property
    def protocol(self) -> Protocol:
        return _PROTOCOLS[self]


@dataclass(frozen=True)
class Protocol:
    name: str
    instruction: str
    limit_s: int
    """The recorder stops by itself after this long."""


ALL_TASKS = frozenset(Task)
FLUENCY_TASKS = frozenset({Task.ANIMALS, Task.LETTER_F, Task.LETTER_L})
SPOKEN_TASKS = ALL_TASKS - {Task.VOWEL}


def _letter_protocol(letter: str) -> Protocol:
    return Protocol(
        f"Words with {letter}",
        f"Say as many words as you can that begin with the letter {letter}. Leave out names of "
        "people or places, numbers, and the same word with another ending. You have one minute.",
        60,
    )


_PROTOCOLS = {
    Task.PICTURE: Protocol(
        "Picture description",
        "Please look at this picture, and tell me everything that you see happening in it.",
        180,
    ),
    Task.ANIMALS: Protocol(
        "Animal naming",
        "Name as many different animals as you can, of any kind. You have one minute.",
        60,
    ),
    Task.LETTER_F: _letter_protocol("F"),
    Task.LETTER_L: _letter_protocol("L"),
    Task.VOWEL: Protocol(
        "Sustained vowel",
        "Take a breath, and say \u201caah\u201d at a comfortable pitch, steadily, "
        "until I say stop.",
        8,
    ),
}

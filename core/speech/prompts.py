"""Made-up earlier text for each task. Whisper copies its style, so it writes fillers down.

A prompt lists no answer that a task would count, since its words can turn up in the transcript.
"""

from dataclasses import dataclass

from core.tasks import Task

_NARRATIVE = (
    "Um, so, uh, I was, I was there. Uh, and then, um, we, we went on. "
    "Um, that was, uh, that was it."
)
# Shown the letter on its own, Whisper sometimes writes "L, L, L" in place of the words.
_LETTERS = (
    "Some English words that start with the same letter. Um, let me think, uh, oh dear, what else."
)


@dataclass(frozen=True)
class Prompt:
    text: str
    beam: int


# A lone word has no context to correct it, so lists get a wide beam. In running speech that
# took half as long again, and skipped a sentence where the speaker changed.
PROMPTS = {
    Task.PICTURE: Prompt(_NARRATIVE, 2),
    Task.ANIMALS: Prompt("Naming animals, one at a time. Um, let me think, uh, what else.", 5),
    Task.LETTER_F: Prompt(f"{_LETTERS} Fifty, five.", 5),
    Task.LETTER_L: Prompt(f"{_LETTERS} Let's see.", 5),
}

"""Made-up earlier text for each task. Whisper copies its style, so it writes fillers down.

A prompt lists no answer that a task would count, since its words can turn up in the transcript.
"""

from core.tasks import Task

_NARRATIVE = (
    "Um, so, uh, I was, I was there. Uh, and then, um, we, we went on. "
    "Um, that was, uh, that was it."
)
# Shown the letter on its own, Whisper sometimes writes "L, L, L" in place of the words.
_LETTERS = (
    "Some English words that start with the same letter. Um, let me think, uh, oh dear, what else."
)

PROMPTS = {
    Task.PICTURE: _NARRATIVE,
    Task.ANIMALS: "Naming animals, one at a time. Um, let me think, uh, what else.",
    Task.LETTER_F: f"{_LETTERS} Fifty, five.",
    Task.LETTER_L: f"{_LETTERS} Let's see.",
}

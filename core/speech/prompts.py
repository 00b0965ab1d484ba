"""Made-up earlier text for each task. Whisper copies its style, so it writes fillers down.

A prompt names nothing that a task scores, since its words can turn up in the transcript.
"""

from core.tasks import Task

_NARRATIVE = (
    "Um, so, uh, I was, I was there. Uh, and then, um, we, we went on. "
    "Um, that was, uh, that was it."
)

PROMPTS = {
    Task.PICTURE: _NARRATIVE,
    Task.ANIMALS: "Naming animals, one at a time. Um, let me think, uh, what else.",
    Task.LETTER_F: "Words that begin with F, one at a time. Um, uh, what else.",
    Task.LETTER_L: "Words that begin with L, one at a time. Um, uh, what else.",
}

"""Made-up earlier text for each task. Whisper copies its style, so it writes fillers down.

A prompt names nothing that a task scores, since its words can turn up in the transcript.
"""

from core.tasks import Task

_NARRATIVE = "Um, well, I, I was, uh, thinking that, um, it's, it's kind of, uh, hard to say."

PROMPTS = {
    Task.PICTURE: _NARRATIVE,
    Task.ANIMALS: "Naming animals, one at a time. Um, let me think, uh, what else.",
    Task.LETTER_F: "Words that begin with F, one at a time. Um, uh, what else.",
    Task.LETTER_L: "Words that begin with L, one at a time. Um, uh, what else.",
}

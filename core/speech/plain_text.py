"""Reading a typed transcript, with or without a speaker's name before each turn."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from core.errors import InputError
from core.speech.foreign import is_foreign
from core.speech.plain_layout import Line, lines_of
from core.speech.roles import names_a_role, names_an_examiner, patient_among
from core.speech.text import ended, typed_words
from core.speech.transcript import Speaker, Transcript, TranscriptSource, Word

_PERSON = re.compile(r"(mrs?|ms|miss)\b|speaker\b|.*\d$|(wife|husband|daughter|son|partner)$")
_PROMPT = re.compile(r"\b(tell me|describe|do you see|can you see|as you can|you can think of)\b")
_WRAPPED_CHARACTERS = 60
"""A line this long may have ended for want of room, in the middle of a phrase."""
_HEADING_WORDS = 8
_USE_LABELS = 'Start each turn with "Patient:" or "Examiner:".'


@dataclass
class _Turn:
    name: str
    words: list[Word] = field(default_factory=list)


def parse_plain_text(text: str) -> Transcript:
    if text.startswith("{\\rtf"):
        raise InputError("This is rich text (RTF). Save the transcript as plain text.")
    lines = lines_of(text)
    written = "".join(part for line in lines for part in (line.label + line.text).split())
    heading, *turns = _turns(lines)
    turns = turns or [heading]
    counts: Counter[str] = Counter()
    for turn in turns:
        counts[turn.name] += len(turn.words)
    if not (counts.total() or heading.words) or 2 * sum(map(str.isalpha, written)) < len(written):
        raise InputError("This text is not a transcript: it holds few words or none.")

    patient = patient_among(counts, _examiner_by_wording(turns))
    # A file may well hold only the examiner's turns because the patient's label is missing.
    if patient is None or not counts.total():
        raise InputError(f"No turn is labelled as the patient's. {_USE_LABELS}")
    if patient and len(heading.words) > max(_HEADING_WORDS, counts[patient] / 2):
        raise InputError(f"The text before the first label has no speaker. {_USE_LABELS}")
    words = tuple(
        word if turn.name == patient else replace(word, speaker=Speaker.EXAMINER)
        for turn in turns
        for word in ended(turn.words)
    )
    return Transcript(
        words, TranscriptSource.HAND_CODED, word_timed=False, english=not is_foreign(words)
    )


def _turns(lines: list[Line]) -> list[_Turn]:
    """The first has no name, and holds whatever precedes the first speaker."""
    uses = Counter(line.label.casefold() for line in lines if line.label)
    speakers = {line.label.casefold() for line in lines if line.names_speaker} | {
        name for name in uses if uses[name] > 1 or names_a_role(name) or _PERSON.match(name)
    }
    turns = [_Turn("")]
    for line in lines:
        name, text = line.label.casefold(), line.text
        if name and (name in speakers or _is_speaker(line, turns[-1], speakers, len(uses))):
            speakers.add(name)
            turns.append(_Turn(name))
        elif name:
            text = f"{line.label}: {text}"
        words = typed_words(text)
        if words and (line.is_item or len(text) < _WRAPPED_CHARACTERS):
            words[-1] = replace(words[-1], punctuation=words[-1].punctuation or ",")
        turns[-1].words += words
    return turns


def _is_speaker(line: Line, previous: _Turn, speakers: set[str], labels: int) -> bool:
    """Whether a label used once is a name, or starts a sentence like "Kitchen: a boy"."""
    if previous.name and all(map(names_an_examiner, speakers)):
        return True
    if previous.name and _prompts(previous.words):
        return True
    if line.text[:1].islower() or line.label.islower():
        return False
    if labels == 1:
        return not previous.words
    if _prompts(typed_words(line.text)) or (speakers and not previous.name):
        return True
    raise InputError(f'It is unclear whether "{line.label}:" names a speaker. {_USE_LABELS}')


def _examiner_by_wording(turns: list[_Turn]) -> dict[str, str]:
    """Of "Speaker 1" and "Speaker 2", the examiner sets the task, and may well say more."""
    names = {turn.name for turn in turns}
    if len(names) < 2 or any(map(names_a_role, names)):
        return {}
    return next(({turn.name: "examiner"} for turn in turns if _sets_task(turn.words)), {})


def _prompts(words: list[Word]) -> bool:
    return bool(words) and (words[-1].punctuation == "?" or _sets_task(words))


def _sets_task(words: list[Word]) -> bool:
    return bool(_PROMPT.search(" ".join(word.form for word in words)))

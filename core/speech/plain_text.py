"""Reading a typed transcript, with or without a speaker's name before each turn."""

import re
from collections import Counter
from dataclasses import replace

from core.errors import InputError
from core.speech.roles import names_a_role, patient_among
from core.speech.text import ended, typed_words
from core.speech.transcript import Speaker, Transcript, TranscriptSource, Word

_CLOCK = re.compile(r"[\[(]?\b\d+:\d\d(:\d\d)?([.,]\d+)?[\])]?(?=\s|:|$)")
_LABEL = re.compile(r"[\s*]*((?:[A-Za-z][\w.]*)(?: [A-Z0-9][\w.]*){0,2})\s*:")


def parse_plain_text(text: str) -> Transcript:
    lines = [_CLOCK.sub("", line) for line in text.splitlines()]
    labels = [found[1].casefold() if (found := _LABEL.match(line)) else None for line in lines]
    uses = Counter(labels)
    turns: list[tuple[str, list[Word]]] = [("", [])]
    for line, label in zip(lines, labels, strict=True):
        # "Kitchen: a boy on a stool" starts a sentence; a speaker's name recurs or is a role.
        if label and (uses[label] > 1 or names_a_role(label) or label[-1].isdigit()):
            turns.append((label, []))
            line = line.partition(":")[2]
        turns[-1][1].extend(typed_words(line))
    if len(turns) > 1:
        del turns[0]  # a heading, which nobody spoke

    counts: Counter[str] = Counter()
    for name, words in turns:
        counts[name] += len(words)
    letters = sum(map(str.isalpha, text))
    if not counts.total() or 2 * letters < len("".join("".join(lines).split())):
        raise InputError("This text is not a transcript: it holds few words or none.")
    patient = patient_among(counts, {})
    return Transcript(
        tuple(
            word if name == patient else replace(word, speaker=Speaker.EXAMINER)
            for name, words in turns
            for word in ended(words)
        ),
        TranscriptSource.HAND_CODED,
        word_timed=False,
    )

"""Setting retyped text against the words it replaces, so that only what differs changes."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from core.audio.sound import Span
from core.audio.spans import intersection
from core.speech.text import spread
from core.speech.transcript import Word

ADDED_WORD_S = 0.3
LEAST_WORD_S = 0.02
"""Each word needs a span of its own, by which a later correction can name it."""


def retyped(old: list[Word], typed: list[Word], span: Span, missed: Sequence[Span]) -> list[Word]:
    """`typed`, with the times and speakers of `old`. Extra words go to `missed` speech, if any."""
    old, words = list(old), list[Word]()
    punctuated = any(word.punctuation for word in typed)
    changes = _changes([word.form for word in old], [word.form for word in typed])
    if [word.form for word in old] == [word.form for word in typed]:
        old = [replace(word, confidence=None) for word in old]  # Saved as heard, so confirmed.
    for gone, given in changes:
        was, new = old[gone], typed[given]
        if len(was) == len(new):
            words += [_in_place_of(*pair, punctuated) for pair in zip(was, new, strict=True)]
        elif new:
            before, after = words[-1:], old[gone.stop : gone.stop + 1]
            gap = Span(
                (before and before[0].end_s) or span.start_s,
                (after and after[0].start_s) or span.end_s,
            )
            room = _room(was, len(new), gap, missed, leads=not before)
            if before and room.start_s < gap.start_s and not was:
                words[-1] = replace(words[-1], end_s=room.start_s)
            if after and room.end_s > gap.end_s and not was:
                old[gone.stop] = replace(after[0], start_s=room.end_s)
            speaker = (was or before or after)[0].speaker
            words += [replace(word, speaker=speaker) for word in spread(new, room)]
            if was and not punctuated:
                words[-1] = replace(words[-1], punctuation=was[-1].punctuation)
        elif words and not punctuated and was[-1].punctuation in (".", "?", "!"):
            words[-1] = replace(words[-1], punctuation=was[-1].punctuation)
    words[-1] = replace(words[-1], punctuation=words[-1].punctuation or old[-1].punctuation)
    return words


def _changes(old: list[str], new: list[str]) -> list[tuple[slice, slice]]:
    """Matching stretches of the two lists, in order."""
    # Left to itself, difflib may pair a repeated word with its other occurrence.
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    tail = next((n for n in range(most - head) if old[-1 - n] != new[-1 - n]), most - head)
    old_end, new_end = len(old) - tail, len(new) - tail
    matcher = SequenceMatcher(None, old[head:old_end], new[head:new_end], autojunk=False)
    return [
        (slice(0, head), slice(0, head)),
        *(
            (slice(head + a, head + b), slice(head + c, head + d))
            for _, a, b, c, d in matcher.get_opcodes()
        ),
        (slice(old_end, len(old)), slice(new_end, len(new))),
    ]


def _in_place_of(old: Word, new: Word, punctuated: bool) -> Word:
    """Text typed with no punctuation at all leaves the punctuation as it was."""
    mark = new.punctuation if punctuated else old.punctuation
    if old.form == new.form:
        return replace(old, text=new.text, punctuation=mark)
    return replace(new, start_s=old.start_s, end_s=old.end_s, speaker=old.speaker, punctuation=mark)


def _room(was: list[Word], count: int, gap: Span, missed: Sequence[Span], *, leads: bool) -> Span:
    """When `count` words were said, in place of `was`. With no gap, a neighbour gives way."""
    spans = [word.span for word in was if word.span]
    if count > len(was):
        spans += intersection(missed, [gap])
    if spans:
        return Span(min(span.start_s for span in spans), max(span.end_s for span in spans))
    length_s = max(LEAST_WORD_S * count, min(ADDED_WORD_S * count, gap.duration_s))
    if leads:
        start_s = max(gap.start_s, gap.end_s - length_s)
    else:
        start_s = min(gap.start_s, gap.end_s - length_s)
    return Span(round(start_s, 3), round(start_s + length_s, 3))

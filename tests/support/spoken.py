"""Words for the task scorers, written as a line of text."""

import re

from core.speech.transcript import Speaker, Word


def spoken(text, start_s=None, step_s=0.4, speaker=Speaker.PATIENT):
    """The words of `text`: untimed, or one every `step_s` from `start_s`."""
    words = []
    for index, (word, mark) in enumerate(re.findall(r"([^\s,.?!]+)([,.?!]?)", text)):
        begins = None if start_s is None else start_s + index * step_s
        ends = None if begins is None else begins + 0.3
        words.append(Word(word, begins, ends, speaker, punctuation=mark))
    return words

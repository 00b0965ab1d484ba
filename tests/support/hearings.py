"""Hearings drawn by hand, so that their measures can be checked by hand."""

from core.audio.sound import Span
from core.audio.spans import merged, without
from core.speech.hearing import Hearing
from core.speech.text import spread, typed_words
from core.speech.transcript import Speaker, Transcript, TranscriptSource
from core.speech.turns import examiner_turns_of


def patient(start_s, end_s, text):
    return spread(typed_words(text), Span(start_s, end_s))


def examiner(start_s, end_s, text):
    return spread(typed_words(text, Speaker.EXAMINER), Span(start_s, end_s))


def hearing_of(duration_s, *phrases):
    words = tuple(word for phrase in phrases for word in phrase)
    transcript = Transcript(words, TranscriptSource.AUTOMATIC)
    speech = merged(word.span for word in words)
    silences = without([Span(0, duration_s)], speech)
    return Hearing(duration_s, speech, silences, examiner_turns_of(transcript), transcript)


def interview():
    #           0    5    10   15   20   25   30
    # examiner   ##           ##             #
    # patient       ##### ##      ##  #####
    return hearing_of(
        30,
        examiner(1, 3, "What do you see?"),
        patient(4, 9, "Um, the the boy is on a thing."),
        patient(10, 12, "He falls."),
        examiner(14, 16, "Anything else?"),
        patient(18, 20, "Uh, she"),
        patient(22, 27, "she is washing wa- dishes."),
        examiner(29, 30, "Thanks."),
    )


def said(hearing, speaker=Speaker.PATIENT):
    return " ".join(word.text for word in hearing.transcript.said_by(speaker))

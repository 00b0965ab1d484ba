from dataclasses import replace

import numpy as np
import pytest
import soxr

from core.audio.sound import SPEECH_RATE
from core.measures.fluency.mishearings import animals_like
from core.measures.fluency.score import score_fluency
from core.speech.models import whisper_folder
from core.speech.second_look import looked_at_again
from core.speech.transcript import DOUBTFUL_BELOW, Word
from core.speech.whisper import Token, load_whisper
from core.tasks import Task
from tools.voices.speaking import RATE, say
from tools.voices.voice import JOHN, Voice


def like(heard, alone=True, confidence=0.9):
    return animals_like([Word(text, confidence=confidence) for text in heard.split()], alone)


@pytest.mark.parametrize(
    ("heard", "animal"), [("Edwana", "iguana"), ("wattock", "warthog"), ("a packer", "alpaca")]
)
def test_nonsense_has_the_near_animals_as_alternatives(heard, animal):
    assert animal in like(heard, alone=False)


@pytest.mark.parametrize(
    "heard", ["unicorn", "tiger", "polar bear", "big dog", "what else", "okay", "um", "-"]
)
def test_animals_and_talk_have_none(heard):
    assert like(heard) == {}


def test_an_english_word_is_doubted_only_by_itself_and_more_when_unclear():
    assert like("thrash", alone=False) == {}
    assert like("thrash", confidence=0.2)["thrush"] > like("thrash", confidence=0.9)["thrush"]


def reconsidered(said, heard):
    """What becomes of `heard`, had Whisper written that for a voice which says `said`."""
    samples = say(said, Voice(JOHN, 110), np.random.default_rng(0))
    samples = np.pad(soxr.resample(samples / 10, RATE, SPEECH_RATE), SPEECH_RATE // 5)
    whisper = load_whisper(whisper_folder(), 1)
    encoding = whisper.encode(samples)
    edges = np.linspace(20, encoding.frames - 20, len(heard.split()) + 1).astype(int)
    tokens = [
        Token(text, "", start, end, 0.9)
        for text, start, end in zip(heard.split(), edges, edges[1:], strict=False)
    ]
    return tokens, looked_at_again(whisper, encoding, tokens, animals_like)


@pytest.mark.parametrize(
    ("said", "heard", "written"),
    [
        ("Jaguar.", "Jawar", "Jaguar"),
        ("Alpaca.", "a packer", "alpaca"),
        ("Weasel.", "weetle", "weasel"),
        ("Beetle.", "weetle", "beetle"),
    ],
)
def test_the_sound_decides_which_animal_it_was(said, heard, written):
    tokens, (word,) = reconsidered(said, heard)
    assert (word.text, word.start, word.end) == (written, tokens[0].start, tokens[-1].end)
    assert word.confidence < DOUBTFUL_BELOW


@pytest.mark.parametrize("said", ["Fendle", "Ladder", "Hammer"])
def test_what_was_really_said_stands(said):
    assert like(said)
    tokens, words = reconsidered(f"{said}.", said)
    assert words == tokens


def test_a_doubtful_answer_is_marked_on_the_sheet():
    sure = Word("dog", 1, 2, confidence=0.9, punctuation=",")
    sheet = score_fluency([sure, replace(sure, text="cat", confidence=0.25)], Task.ANIMALS)
    assert [entry.doubtful for entry in sheet.entries] == [False, True]

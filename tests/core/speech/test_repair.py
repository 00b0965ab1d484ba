import numpy as np

from core.speech.repair import dropped, fitted, without_invented
from core.speech.whisper import Token


def tokens(*timed):
    return [Token(text, "", start, end, 0.9) for text, start, end in timed]


def sound(length, *stretches):
    flags = np.zeros(length, bool)
    for start, end in stretches:
        flags[start:end] = True
    return flags


def kept(words, sounding):
    return " ".join(token.text for token in without_invented(words, sounding))


def test_a_word_really_said_ten_times_stays():
    words = tokens(*(("no", 20 * n, 20 * n + 20) for n in range(10)))
    assert kept(words, sound(200, (0, 200))) == " ".join(["no"] * 10)


def test_a_loop_with_no_time_to_be_spoken_is_cut_to_what_was_said():
    said = [("the", 0, 20), ("boy", 20, 50), ("the", 50, 70), ("boy", 70, 100)]
    loop = [(text, 100 + 6 * n, 106 + 6 * n) for n, text in enumerate(["the", "boy"] * 8)]
    words = tokens(*said, *loop, ("fell", 200, 240))
    assert kept(words, sound(240, (0, 240))) == "the boy the boy fell"


def test_words_after_the_last_sound_go_and_one_hurried_word_stays():
    words = tokens(("on", 0, 20), ("a", 20, 22), ("stool", 22, 70), ("Thanks", 72, 95))
    assert kept(words, sound(100, (0, 70))) == "on a stool"


def test_a_word_is_trimmed_to_its_own_sound():
    (word,) = fitted(tokens(("boy", 10, 150)), sound(200, (0, 15), (100, 140)))
    assert (word.start, word.end) == (100, 140)


def test_a_sentence_swallowed_by_one_word_is_found_and_a_breath_is_not():
    sounding = sound(900, (0, 50), (100, 130), (200, 800))
    words = fitted(tokens(("a", 0, 50), ("boy", 50, 800)), sounding)
    assert dropped(words, sounding) == [(100, 666)]
    assert dropped(tokens(("a", 0, 50), ("boy", 200, 800)), sounding) == []

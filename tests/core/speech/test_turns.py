from core.audio.sound import Span
from core.speech.turns import snapped

SILENCES = (Span(0, 2), Span(5, 6), Span(9, 10))


def test_a_key_pressed_late_and_released_late_marks_the_whole_turn_and_no_more():
    assert snapped([Span(2.3, 6.2)], SILENCES) == (Span(2, 6),)


def test_edges_in_silence_or_far_from_it_stay():
    assert snapped([Span(1.5, 3.5)], SILENCES) == (Span(1.5, 3.5),)


def test_a_short_turn_is_never_snapped_away():
    assert snapped([Span(2.05, 2.3)], SILENCES) == (Span(2.05, 2.3),)

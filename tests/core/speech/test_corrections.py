from dataclasses import replace

from pydantic import TypeAdapter

from core.audio.sound import Span
from core.measures.speech import patient_pauses
from core.speech.corrections import (
    Corrections,
    Insert,
    Reassign,
    Rewrite,
    SwapSpeakers,
    apply_corrections,
)
from core.speech.hearing import Hearing
from core.speech.transcript import Speaker
from tests.support.hearings import hearing_of, interview, patient, said


def corrected(hearing, *edits):
    return apply_corrections(hearing, Corrections(edits))


def recognised(text="a toy is on the stool.", shift_s=0.0):
    words = patient(1 + shift_s, 4 + shift_s, text)
    return hearing_of(10, [replace(word, confidence=0.3) for word in words])


def span_of(hearing, text):
    return next(word.span for word in hearing.transcript.words if word.text == text)


def test_words_are_replaced_deleted_and_inserted():
    hearing = recognised()
    result = corrected(
        hearing,
        Rewrite(span_of(hearing, "toy"), "little boy"),
        Rewrite(span_of(hearing, "is"), ""),
        Insert(span_of(hearing, "stool").start_s, "um, tall"),
    )
    assert said(result) == "a little boy on the um tall stool"
    assert [w.text for w in result.transcript.words if w.doubtful] == ["a", "on", "the", "stool"]


def test_an_inserted_word_can_be_corrected_without_touching_its_neighbours():
    first = corrected(recognised(), Insert(1.5, "big"))
    assert said(corrected(first, Rewrite(span_of(first, "big"), "red"))) == (
        "a red toy is on the stool"
    )
    assert said(corrected(first, Rewrite(span_of(first, "toy"), "boy"))) == (
        "a big boy is on the stool"
    )


def test_corrections_outlast_a_recognition_with_other_words_and_times():
    edit = Rewrite(span_of(recognised(), "stool"), "chair")
    again = hearing_of(10, patient(0.2, 0.6, "Um"), recognised(shift_s=0.08).transcript.words)
    assert said(corrected(again, edit)) == "Um a toy is on the chair"


def test_a_word_that_is_now_recognised_is_not_inserted_twice():
    assert said(corrected(recognised(), Insert(1.5, "toy"))) == "a toy is on the stool"


def test_typing_what_was_missed_clears_the_unrecognised_stretch():
    hearing = replace(recognised(), unrecognised=(Span(5, 8),))
    for edit in (Rewrite(Span(5, 8), "he falls"), Insert(5, "he falls")):
        result = corrected(hearing, edit)
        assert said(result).endswith("stool he falls")
        assert result.unrecognised == ()


def test_giving_a_turn_to_the_patient_makes_the_silences_around_it_pauses():
    hearing = interview()
    words = (span_of(hearing, "Anything"), span_of(hearing, "else"))
    result = corrected(hearing, *(Reassign(span, Speaker.PATIENT) for span in words))
    assert result.examiner_turns == (Span(1, 3), Span(29, 30))
    assert patient_pauses(result) == (Span(9, 10), Span(12, 14), Span(16, 18), Span(20, 22))


def test_words_given_to_the_examiner_join_the_turn_beside_them():
    result = corrected(interview(), Reassign(Span(10, 12), Speaker.EXAMINER))
    assert "He falls Anything else" in said(result, Speaker.EXAMINER)
    assert result.examiner_turns == (Span(1, 3), Span(10, 16), Span(29, 30))


def test_swapping_exchanges_words_and_turns_and_twice_restores_them():
    hearing = interview()
    swapped = corrected(hearing, SwapSpeakers())
    assert said(swapped) == said(hearing, Speaker.EXAMINER)
    assert swapped.examiner_turns == (Span(4, 12), Span(18, 27))
    assert corrected(swapped, SwapSpeakers()) == hearing


def test_speakers_can_be_corrected_without_a_transcript():
    hearing = replace(interview(), transcript=None, english=False)
    assert corrected(hearing, SwapSpeakers()).examiner_turns == (Span(4, 12), Span(18, 27))


def test_corrections_and_hearings_survive_json():
    span = Span(1, 2)
    edits = (Rewrite(span, "a"), Insert(1, "b"), Reassign(span, Speaker.EXAMINER), SwapSpeakers())
    for kind, value in ((Corrections, Corrections(edits)), (Hearing, interview())):
        adapter = TypeAdapter(kind)
        assert adapter.validate_json(adapter.dump_json(value)) == value

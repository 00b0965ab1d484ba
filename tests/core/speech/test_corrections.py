from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from core.analysis.assemble import assemble
from core.analysis.setup import Review, Setup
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
from core.tasks import Task
from tests.support.clinics import naming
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


LIST = ["dog", "tiger", "shark", "elephant", "seal", "spider", "monkey", "cow", "dog", "pig"]


def written(hearing):
    return " ".join(word.text + word.punctuation for word in hearing.transcript.words)


def animal_count(hearing, *edits, decisions=None):
    review = Review(Corrections(edits), decisions or {})
    return assemble(Setup(Task.ANIMALS), None, hearing, review).measured.values["fluency_correct"]


@pytest.mark.parametrize("separator", [" ", ", "])
def test_fixing_one_word_of_a_turn_changes_only_that_word(separator):
    hearing = naming(LIST)
    edit = Rewrite(Span(0, 60), separator.join(LIST).replace("cow", "crow"))
    assert corrected(hearing, edit).transcript.words == tuple(
        replace(word, text="crow") if word.text == "cow" else word
        for word in hearing.transcript.words
    )
    assert animal_count(hearing, edit) == 9


def test_a_retyped_selection_keeps_its_speakers_and_doubts():
    hearing = interview()
    result = corrected(hearing, Rewrite(Span(10, 20), "She falls Anything else Uh she"))
    assert said(result, Speaker.EXAMINER) == said(hearing, Speaker.EXAMINER)
    result = corrected(recognised(), Rewrite(Span(1, 2.5), "a boy is"))
    assert [word.doubtful for word in result.transcript.words[:3]] == [True, False, True]


def test_saving_a_doubtful_word_as_it_is_confirms_it():
    result = corrected(recognised(), Rewrite(span_of(recognised(), "toy"), "toy"))
    assert not result.transcript.words[1].doubtful


def test_a_comma_can_be_taken_out():
    result = corrected(naming(LIST[:4]), Rewrite(Span(0, 60), "dog, tiger shark, elephant,"))
    assert written(result) == "dog, tiger shark, elephant,"


def test_missed_speech_in_a_selection_stays_until_words_are_typed_for_it():
    hearing = replace(naming(["dog", "cat"]), unrecognised=(Span(2, 2.5),))
    assert corrected(hearing, Rewrite(Span(1, 4), "dog, rat,")).unrecognised == (Span(2, 2.5),)
    result = corrected(hearing, Rewrite(Span(1, 4), "dog, cow, cat,"))
    assert (span_of(result, "cow"), result.unrecognised) == (Span(2, 2.5), ())


@given(st.lists(st.sampled_from(["a", "toy", "is", "on", "the", "stool", "big"]), min_size=1))
def test_retyped_words_are_in_order_and_each_has_a_span_of_its_own(typed):
    words = corrected(recognised(), Rewrite(Span(1, 4), " ".join(typed))).transcript.words
    assert [word.text for word in words] == typed
    edges = [edge for word in words for edge in (word.start_s, word.end_s)]
    assert edges == sorted(edges)
    assert all(word.span.duration_s > 0 for word in words)


def test_a_decision_stays_with_its_word_when_another_like_it_is_corrected():
    hearing = naming(["cat", "dog", "dog"])
    first = span_of(hearing, "dog")
    for edit in (Rewrite(first, ""), Reassign(first, Speaker.EXAMINER)):
        assert animal_count(hearing, edit, decisions={"dog#1": False}) == 2
    edit = Rewrite(Span(0, 60), "dog, dog, dog,")
    assert animal_count(hearing, edit, decisions={"dog#2": True}) == 2
    assert animal_count(naming(["cat", "dog"]), Insert(0, "dog"), decisions={"dog#1": False}) == 2


def test_words_can_be_added_where_there_are_none():
    assert animal_count(hearing_of(60), Insert(5, "dog, cat")) == 2
    hearing = naming(["shark"])
    result = corrected(hearing, Insert(0.6, "tiger"), Insert(50, "cow"))
    assert written(result) == "tiger, shark, cow,"

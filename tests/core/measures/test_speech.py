from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.audio.sound import Span
from core.audio.spans import without
from core.measures.catalogue.speech import ROWS
from core.measures.english import syllable_count
from core.measures.language import repetition_count
from core.measures.speech import patient_pauses, speech_measures, transcript_inputs
from core.speech.chat import parse_chat
from core.speech.listen import hearing_from_transcript
from core.speech.plain_text import parse_plain_text
from core.speech.text import typed_words
from core.tasks import Task
from tests.support.hearings import examiner, hearing_of, interview, patient


def measures(hearing):
    return speech_measures(hearing, Task.PICTURE)


def test_an_interview_measures_as_worked_by_hand():
    # The patient holds 4-12 s and 18-27 s, with pauses of 1 and 2 s and 14 whole words.
    values = measures(interview()).values
    del values["word_frequency_zipf"]
    assert values == pytest.approx(
        {
            "patient_time_s": 17,
            "words_per_min": 14 / 17 * 60,
            "articulation_syllables_per_s": 19 / 14,
            "pause_share_pct": 3 / 17 * 100,
            "pauses_per_min": 2 / 17 * 60,
            "pause_mean_s": 1.5,
            "long_pauses_per_min": 1 / 17 * 60,
            "word_count": 14,
            "filler_count": 2,
            "fillers_per_100_words": 2 / 14 * 100,
            "repetitions_per_100_words": 2 / 14 * 100,
            "pronoun_share_pct": 3 / 14 * 100,
            "vague_share_pct": 1 / 14 * 100,
            "examiner_turns": 1,
            "examiner_share_pct": 2 / 16 * 100,
        }
    )


def test_silence_at_the_ends_and_around_the_examiner_is_no_pause():
    assert patient_pauses(interview()) == (Span(9, 10), Span(20, 22))


def test_a_cough_before_the_first_word_does_not_start_the_clock():
    hearing = hearing_of(20, patient(10, 15, "a boy is on a stool"))
    cough = Span(1, 1.4)
    hearing = replace(
        hearing, speech=(cough, *hearing.speech), silences=without(hearing.silences, [cough])
    )
    assert measures(hearing).values["patient_time_s"] == 5


def test_the_unmarked_edge_of_an_examiners_turn_is_not_the_patients():
    hearing = replace(interview(), examiner_turns=(Span(1, 3), Span(14.2, 15.9), Span(29, 30)))
    assert patient_pauses(hearing) == (Span(9, 10), Span(20, 22))


def test_a_patient_who_says_little_keeps_the_counts():
    result = measures(hearing_of(60, examiner(1, 3, "Tell me."), patient(20, 21, "Um, boy.")))
    assert (result.values["word_count"], result.values["filler_count"]) == (1, 1)
    assert result.withheld["mattr"] == "1 word; needs 50"
    assert result.withheld["words_per_min"] == "the patient speaks for 1.0 s; needs 3 s"


def test_another_language_keeps_its_pauses_and_has_no_word_measures():
    hearing = replace(interview(), transcript=None, english=False)
    result = measures(hearing)
    assert result.values["pause_mean_s"] == 1.5
    assert {result.withheld[key] for key in ("word_count", "words_per_min", "mattr")} == {
        "the speech is not English"
    }
    assert transcript_inputs(hearing) == {}


def test_speech_that_mostly_got_no_words_is_not_counted_as_few_words():
    hearing = replace(interview(), unrecognised=(Span(4, 9), Span(22, 27)))
    assert "10 s of speech could not be recognised" in measures(hearing).withheld["word_count"]


def test_an_untimed_transcript_has_words_and_turns_but_no_timing():
    text = "Examiner: Go on.\nPatient: A boy.\nExaminer: And?\nPatient: A girl."
    result = measures(hearing_from_transcript(parse_plain_text(text), None))
    assert result.values == {"word_count": 4, "filler_count": 0, "examiner_turns": 1}
    assert "needs the audio" in result.withheld["pause_share_pct"]


def test_mattr_averages_over_every_window():
    distinct = [f"word{number}" for number in range(50)]
    hearing = hearing_of(60, patient(0, 60, " ".join([*distinct, "word49", "word49"])))
    assert measures(hearing).values["mattr"] == pytest.approx((50 + 49 + 48) / 3 / 50)


def test_word_frequency_follows_content_words_alone():
    def frequency(text):
        return measures(hearing_of(9, patient(0, 9, text))).values["word_frequency_zipf"]

    rare = frequency("saucer stool faucet apron pantry")
    assert rare == frequency("the saucer and a stool it's the faucet apron pantry")
    assert rare < 4 < 5 < frequency("man water house look good")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("the the the boy", 2),
        ("the, um, the boy", 1),
        ("he is he is going", 1),
        ("He took it. It fell.", 0),
        ("the boy and the girl", 0),
    ],
)
def test_repetitions(text, count):
    assert repetition_count(typed_words(text)) == count


def test_syllables_from_spelling():
    truth = {"plate": 1, "little": 2, "washed": 1, "wanted": 2, "dishes": 2, "takes": 1, "the": 1}
    truth |= {"going": 2, "doesn't": 2, "don't": 1, "cookie": 2, "overflowing": 4, "apples": 2}
    assert {word: syllable_count(word) for word in truth} == truth


@given(
    st.lists(
        st.tuples(
            st.sampled_from([patient, examiner]),
            st.sampled_from([0, 0.3, 4]),
            st.sampled_from(["um", "a boy", "it is on the thing. " * 6]),
        ),
        max_size=6,
    ),
    st.sampled_from(Task),
)
def test_every_row_is_a_value_or_has_a_reason(phrases, task):
    hearing = hearing_of(
        60, *(who(9 * n + wait, 9 * n + 9, text) for n, (who, wait, text) in enumerate(phrases))
    )
    result = speech_measures(hearing, task)
    assert sorted([*result.values, *result.withheld]) == sorted(
        row.key for row in ROWS if task in row.tasks
    )
    assert all(result.withheld.values())
    assert all(0 <= value < 1000 for value in result.values.values())


def test_chat_gives_all_eleven_disfluency_measures():
    transcript = parse_chat(
        "*INV:\tgo on .\n"
        "*PAR:\t&-um <the boy> [/] the boy (.) &+f falls [//] fell (be)cause +...\n"
        "*INV:\tyes .\n"
        "*PAR:\thm he's gonna [: going to] go so: (..) . \x1520000_30000\x15\n"
    )
    inputs = transcript_inputs(hearing_from_transcript(transcript, None))
    counts = {k.removeprefix("disfluency_"): v / 2 for k, v in inputs.items() if "disfl" in k}
    assert counts == {
        "examiner_turns": 1,
        "words": 11,
        "fillers_and_fragments": 2,
        "hums": 1,
        "repetitions_and_revisions": 2,
        "marked_pauses": 2,
        "retraced_groups": 1,
        "trailing_off": 1,
        "replacements": 1,
        "shortened_words": 1,
        "prolonged_sounds": 1,
    }
    assert [inputs[f"turn_{step:02d}"] for step in (0, 1, 2, 3, 4, 31)] == [2, 1, 2, 1, 0, 0]


def test_an_automatic_transcript_leaves_out_what_only_a_transcriber_codes():
    inputs = transcript_inputs(interview())
    assert {k.removeprefix("disfluency_"): v / 2 for k, v in inputs.items() if "disfl" in k} == {
        "examiner_turns": 1,
        "words": 14,
        "fillers_and_fragments": 3,
        "hums": 0,
        "repetitions_and_revisions": 2,
        "marked_pauses": 2,
    }

from dataclasses import replace
from datetime import date

import pytest

from core.norms.expected import Demographics, NormedTest, against_norms, age_on

WOMAN = Demographics(75, "female", 12)


def test_a_woman_of_75_with_12_years_of_education_who_names_12_animals():
    normed = against_norms(NormedTest.ANIMALS, 12, WOMAN)
    assert (round(normed.z, 2), round(normed.percentile, 1)) == (-1.27, 10.2)
    assert normed.sentence == (
        "Animal naming: 12, within the range expected for age and education "
        "(z = -1.27, 10th percentile)."
    )


@pytest.mark.parametrize(
    ("test", "score", "z"),
    [
        (NormedTest.LETTER_F, 10, (10 - 14.698) / 4.529),
        (NormedTest.LETTER_L, 10, (10 - 13.829) / 4.256),
        (NormedTest.LETTERS, 20, (20 - 28.352) / 8.170),
        (NormedTest.MOCA, 22, (22 - 26.109) / 2.486),
    ],
)
def test_a_man_of_70_with_16_years_worked_by_hand(test, score, z):
    assert against_norms(test, score, Demographics(70, "male", 16)).z == pytest.approx(z, abs=1e-3)


def test_below_the_range_begins_at_the_cutoff():
    below, within = (against_norms(NormedTest.ANIMALS, score, WOMAN) for score in (10, 11))
    assert 10 < below.cutoff < 11
    assert "below the range expected for age and education" in below.sentence
    assert not within.below


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"age_years": None, "education_years": None}, "age and years of education"),
        ({"sex": None}, "patient's sex"),
        ({"sex": "other"}, "female and male only"),
        ({"age_years": 49}, "ages 50 to 95"),
        ({"age_years": 96}, "ages 50 to 95"),
        ({"age_years": float("nan")}, "ages 50 to 95"),
        ({"education_years": 99}, "99 years of education"),
        ({"language": "Welsh"}, "tested in English"),
    ],
)
def test_z_is_withheld_with_the_reason(change, reason):
    assert reason in against_norms(NormedTest.ANIMALS, 12, replace(WOMAN, **change)).reason


def test_no_schooling_is_not_missing_schooling():
    assert against_norms(NormedTest.ANIMALS, 12, Demographics(95, "Male", 0, "en-GB")).z > 0


def test_a_recording_cut_short_is_never_called_below_the_range():
    assert "only 20 s" in against_norms(NormedTest.ANIMALS, 6, WOMAN, recorded_s=20).reason
    assert against_norms(NormedTest.ANIMALS, 12, WOMAN, recorded_s=20).at_least


def test_age_turns_on_the_birthday():
    assert [age_on(date(1948, 2, 29), date(2023, *day)) for day in [(2, 28), (3, 1)]] == [74, 75]

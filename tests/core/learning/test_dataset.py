import numpy as np
import pytest

from core.errors import InputError
from core.learning.dataset import Dataset
from core.speech.transcript import TranscriptSource
from tests.support.cohorts import cohort, cohort_table


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.drop(columns="participant"), "no 'participant' column"),
        (lambda t: t[t.label == 1], "no control group"),
        (lambda t: t[t.label == 0], "no dementia group"),
        (lambda t: t[:0], "no control group"),
        (lambda t: t.sort_values("label")[:24], "too few people in the dementia group: 2"),
        (lambda t: t.assign(label=t.label.mask(t.index == 2, 7)), "Recording 3 .* label"),
        (lambda t: t.assign(mmse=np.where(t.index == 4, 99, 25)), "Recording 5 .* MMSE"),
    ],
)
def test_an_unusable_cohort_is_refused_with_the_cause(change, message):
    table = cohort_table(20, visits=2).sort_values(["label", "participant"], ignore_index=True)
    with pytest.raises(InputError, match=message):
        Dataset(change(table))


def test_only_a_table_with_measures_of_words_has_a_transcript_source():
    assert cohort().transcript_source is TranscriptSource.AUTOMATIC
    assert cohort(inputs=["voice"]).transcript_source is None


def test_absent_and_infinite_values_are_withheld():
    table = cohort_table(10).assign(hnr_db=np.inf, sex=[None, "female"] * 5)
    numbers = Dataset(table).numbers(["hnr_db", "unknown", "sex"])
    np.testing.assert_equal(numbers[:2], [[np.nan, np.nan, np.nan], [np.nan, np.nan, 1]])


def test_a_confound_must_be_given_in_each_group_and_split():
    table = cohort_table(100, condition_share=0.15).assign(split=["test"] * 10 + ["train"] * 90)
    assert not Dataset(table.assign(age=table.age.mask(table.label == 1))).covers(["age"], False)
    untested = Dataset(table.assign(age=table.age.mask(table.split == "test")))
    assert untested.covers(["age"], use_split=False)
    assert not untested.covers(["age"], use_split=True)

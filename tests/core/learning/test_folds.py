import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.learning.dataset import Dataset
from core.learning.folds import plan, shuffles
from core.learning.methods import Protocol
from core.learning.people import balanced_weights
from tests.support.cohorts import cohort, cohort_table

visits = st.lists(st.integers(1, 4), min_size=5, max_size=15)


@given(visits, visits, st.integers(2, 40), st.booleans())
def test_nobody_is_on_both_sides_and_every_row_is_tested_once(controls, others, folds, shuffled):
    people = np.repeat(np.arange(len(controls + others)), controls + others)
    table = pd.DataFrame({"participant": people, "label": (people >= len(controls)) * 1})
    # The first person was a control, and later fell ill.
    table.loc[len(table)] = [0, 1]
    true = plan(Dataset(table), Protocol(folds), 0)
    found = shuffles(true)[-1] if shuffled else true.cross_validation
    assert sorted(np.concatenate([fold.test for fold in found])) == list(range(len(table)))
    for outer in found:
        for fold in (outer, *outer.inner):
            assert not set(fold.people[fold.train]) & set(fold.people[fold.test])
            assert not set(fold.train) & set(outer.test)


def test_leaving_one_out_gives_a_fold_to_each_person():
    found = plan(cohort(12, visits=3), Protocol(leave_one_out=True), 0).cross_validation
    assert [len(set(fold.people[fold.test])) for fold in found] == [1] * 12


def test_shuffling_keeps_a_persons_visits_together_and_the_group_sizes():
    dataset = cohort(100, visits=3, condition_share=0.3)
    found = [folds[0].labels for folds in shuffles(plan(dataset, Protocol(), 0))]
    for labels in found:
        assert labels.sum() == dataset.labels.sum()
        assert not labels.reshape(100, 3).std(axis=1).any()
    assert np.abs(np.corrcoef([dataset.labels, *found]) - np.eye(6)).max() < 0.3


def test_weights_balance_classes_and_people():
    weights = balanced_weights(np.array([0, 0, 0, 0, 1]), np.array([0, 0, 1, 2, 3]))
    assert weights == pytest.approx([1 / 3, 1 / 3, 2 / 3, 2 / 3, 2])


def test_a_test_split_of_one_group_is_refused():
    table = cohort_table(30).sort_values("label").assign(split=["test"] * 4 + ["train"] * 26)
    with pytest.raises(InputError, match="test split has no dementia group"):
        plan(Dataset(table), Protocol(), 0)
    assert not plan(Dataset(table), Protocol(use_split=False), 0).has_test_split


def test_a_split_by_recording_is_refused_unless_it_is_ignored():
    dataset = Dataset(cohort_table(20, visits=2).assign(split=["train", "test"] * 20))
    with pytest.raises(InputError, match="both the train and test split"):
        plan(dataset, Protocol(), 0)
    assert len(plan(dataset, Protocol(use_split=False), 0).whole.train) == 40

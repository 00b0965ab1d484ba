import numpy as np
import pytest
from sklearn import metrics as sklearn

from core.errors import InputError
from core.learning import metrics


def truth(labels, people=None):
    rows = np.arange(len(labels))
    return metrics.Truth(np.array(labels), rows if people is None else people, rows, 0)


@pytest.fixture
def guesses():
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, 80)
    return labels, (random.normal(size=80) + labels - 0.5).round()


def test_figures_equal_scikit_learns_with_ties(guesses):
    labels, votes = guesses
    found, flagged = metrics.performance(truth(labels), votes), votes > 0
    assert found.auc == pytest.approx(sklearn.roc_auc_score(labels, votes))
    assert found.auc == pytest.approx(sklearn.auc(*np.array(found.roc).T), abs=1e-3)
    assert found.accuracy == pytest.approx(sklearn.accuracy_score(labels, flagged))
    assert found.precision == pytest.approx(sklearn.precision_score(labels, flagged))
    assert found.recall == pytest.approx(sklearn.recall_score(labels, flagged))
    assert found.specificity == pytest.approx(sklearn.recall_score(labels, flagged, pos_label=0))
    assert found.f1 == pytest.approx(sklearn.f1_score(labels, flagged))
    counts = found.confusion
    expected = sklearn.confusion_matrix(labels, flagged).tolist()
    assert [[counts.tn, counts.fp], [counts.fn, counts.tp]] == expected


def test_repeating_each_persons_recording_does_not_narrow_the_interval(guesses):
    labels, votes = guesses
    once = metrics.performance(truth(labels), votes)
    people = np.arange(80).repeat(10)
    repeated = metrics.performance(truth(labels[people], people), votes[people])
    assert once.auc_ci[1] - once.auc_ci[0] > 0.1
    assert repeated.auc_ci == pytest.approx(once.auc_ci)


def test_predictive_values_follow_the_prevalence():
    # Recall 0.9, specificity 0.8: of 1,000 people at 10%, 90 hits and 180 false alarms.
    votes = np.array([1] * 2 + [-1] * 8 + [1] * 9 + [-1], float)
    found = metrics.performance(truth([0] * 10 + [1] * 10), votes)
    assert found.predictive_values(0.1).positive == pytest.approx(90 / 270)
    assert found.predictive_values(0.1).negative == pytest.approx(720 / 730)
    with pytest.raises(InputError, match="between 0 and 1"):
        found.predictive_values(10)


def test_mmse_errors_leave_out_rows_without_one():
    actual = np.array([30, 20, np.nan, 10])
    predicted = np.array([[27, 24, 30], [24, 21, 27], [0, 0, 3], [10, 7, 13]], float)
    found = metrics.mmse_accuracy(truth([0, 0, 1, 1]), actual, predicted, np.full(4, 20.0))
    assert (found.recordings, found.rmse, found.mae, found.coverage) == pytest.approx(
        (3, np.sqrt(25 / 3), 7 / 3, 2 / 3)
    )

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from core.learning import classifiers, designs, logistic
from core.learning.classifiers import NetworkClassifier, Sample, TunedLogistic, TunedSVM


@pytest.fixture
def rings():
    X = np.random.default_rng(0).normal(size=(400, 2))
    return X, (np.hypot(*X.T) > 1.18).astype(int)


@pytest.mark.parametrize(
    "classifier",
    [
        TunedLogistic(),
        TunedSVM(costs=(1.0,), widths=(1.0,)),
        NetworkClassifier(replace(designs.TAY, epochs=5, learning_rate=0.05)),
    ],
)
def test_follows_the_estimator_contract(classifier):
    check_estimator(classifier, on_skip=None)


def test_the_logistic_solver_equals_scikit_learns():
    random = np.random.default_rng(0)
    X, weights = random.normal(size=(80, 5)), random.uniform(0.2, 2, (2, 80))
    y = (X[:, 0] - X[:, 1] + random.normal(size=80) > 0.5).astype(int)
    found = logistic.solve(X, y, weights, np.array([0.5, 20.0]), np.zeros(5, bool))
    for ours, own_weights, penalty in zip(found, weights, (0.5, 20.0), strict=True):
        theirs = LogisticRegression(alpha=penalty, tol=1e-9).fit(X, y, own_weights)
        assert ours == pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=1e-4)


def test_calibration_silences_a_backwards_score_and_never_inverts_it():
    y = np.repeat([0, 1], [30, 10])
    backwards = (np.random.default_rng(0).normal(size=40) - 3 * y)[:, None]
    assert logistic.weigh(backwards, y, np.arange(40))(backwards) == pytest.approx(0, abs=1e-6)
    assert logistic.weigh(-backwards, y, np.arange(40)).weights[0] > 1


def test_the_stored_svm_is_scikit_learns_but_for_its_cut(rings):
    X, y = rings
    ours = TunedSVM(costs=(2.0,), widths=(1.0,)).fit(X, y).decision_function(X)
    theirs = SVC(C=2, gamma=0.5, class_weight="balanced").fit(X, y).decision_function(X)
    assert np.ptp(ours - theirs) < 0.02


@pytest.mark.parametrize(
    ("classifier", "low", "high"),
    [(TunedLogistic(), 0.3, 0.7), (TunedSVM(), 0.88, 1), (NetworkClassifier(), 0.85, 1)],
)
def test_only_the_nonlinear_classifiers_find_a_ring(rings, classifier, low, high):
    X, y = rings
    assert low <= classifier.fit(X[:300], y[:300]).score(X[300:], y[300:]) <= high


def test_a_large_cohort_is_sampled_for_the_svm(rings, monkeypatch):
    monkeypatch.setattr(classifiers, "SVM_ROW_LIMIT", 100)
    fitted = TunedSVM().fit(*rings)
    assert len(fitted.step_.vectors) <= 100
    assert fitted.score(*rings) > 0.85


def test_one_persons_many_visits_count_once(rings):
    X, y = rings[0][:60], rings[1][:60]
    rows = np.append(np.arange(60), [0] * 200)
    repeated = TunedLogistic().fit(X[rows], y[rows], groups=rows)
    assert repeated.predict_proba(X) == pytest.approx(TunedLogistic().fit(X, y).predict_proba(X))


@pytest.mark.parametrize("design", [designs.TAY, designs.DISFLUENCY])
def test_the_scored_fold_has_no_say_in_a_network(rings, design):
    sample = Sample(*rings, np.arange(400))
    train, test = sample[:60], sample[60:120]
    flipped = Sample(test.X * 3, 1 - test.y, test.people)
    classifier = NetworkClassifier(replace(design, epochs=8))
    [first], [second] = (
        classifier.learn_many([train], [t], lambda _: None) for t in (test, flipped)
    )
    assert np.array_equal(first.step(test.X), second.step(test.X))

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import check_estimator

from core.learning.transformers import (
    VOICE,
    ClassDependentPCA,
    ClassicalPCA,
    CommonScaler,
    MidpointScaler,
    VoiceFeatures,
)
from tests.support.cohorts import cohort


@pytest.fixture
def planes():
    """Class 0 lies in the plane of columns 0 and 1, class 1 in that of columns 2 and 3."""
    random = np.random.default_rng(0)
    y = np.repeat([0, 1], 100)
    X = random.normal(0, 0.01, (200, 4))
    X[:100, :2] += random.normal(size=(100, 2))
    X[100:, 2:] += random.normal(size=(100, 2))
    return X, y


@pytest.mark.parametrize(
    "transformer", [ClassDependentPCA(), ClassicalPCA(), MidpointScaler(), CommonScaler()]
)
def test_follows_the_estimator_contract(transformer):
    check_estimator(transformer, on_skip=None)


@pytest.mark.parametrize("shape", [(50, 6), (12, 40)])
def test_classical_pca_equals_scikit_learns(shape):
    X = np.random.default_rng(0).normal(size=shape) @ np.triu(np.ones((shape[1], shape[1])))
    ours, theirs = ClassicalPCA(3).fit(X), PCA(3).fit(scale(X))
    assert ours.transform(X) == pytest.approx(theirs.transform(scale(X)))
    assert ours.step_.explained_variance[0, :3] == pytest.approx(theirs.explained_variance_ratio_)


def test_each_class_reconstructs_its_own_rows(planes):
    X, y = planes
    errors = ClassDependentPCA().fit(X, y).reconstruction_errors(X)
    assert (errors.argmin(axis=1) == y).mean() > 0.98
    assert errors[np.arange(200), y].max() < 0.1


def test_a_training_row_is_routed_by_its_error_and_not_its_label(planes):
    X, y = planes
    X[0] = X[150]
    projected = ClassDependentPCA().fit_transform(X, y)
    assert y[0] != y[150]
    assert projected[0] == pytest.approx(projected[150])


def test_the_axes_of_alike_classes_point_the_same_way():
    for seed in range(10):
        dataset = cohort(200, seed=seed, inputs=["voice"])
        axes = VoiceFeatures().fit(dataset.numbers(VOICE), dataset.labels).step_.subspaces.axes
        assert (axes[0] * axes[1]).sum(axis=0).min() > 0.9
        assert (axes[:, :, 0] > 0).all()


def test_units_and_row_order_change_nothing(planes):
    X, y = planes
    rescaled = X * [1000, 1, 0.001, 5] + 7
    other = ClassDependentPCA().fit(rescaled[::-1], y[::-1]).transform(rescaled)
    assert other == pytest.approx(ClassDependentPCA().fit_transform(X, y), abs=1e-6)


@pytest.mark.parametrize(
    ("scenario", "columns"), [("S2", [6]), ("S3", [7]), ("S4", [6, 7])], ids=["S2", "S3", "S4"]
)
def test_scenarios_drop_the_papers_columns(scenario, columns):
    dataset = cohort(inputs=["voice"])
    X, y = dataset.numbers(VOICE), dataset.labels
    full = VoiceFeatures("S1").fit_transform(X, y)
    assert full.shape[1] == 8
    assert VoiceFeatures(scenario).fit_transform(X, y) == pytest.approx(np.delete(full, columns, 1))


def test_a_withheld_value_sits_midway_between_unequal_classes():
    X = np.array([[0.0]] * 9 + [[10.0], [np.nan]])
    scaler = MidpointScaler().fit(X, [0] * 9 + [1, 1])
    assert scaler.transform([[np.nan]]) == scaler.transform([[5.0]]) == 0

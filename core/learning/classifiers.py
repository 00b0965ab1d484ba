"""The three classifiers of Tay et al., which also serve every other member.

They follow scikit-learn's contract. `fit` takes `groups`, each row's participant, so that tuning
never puts a person on both sides, and a person with many visits counts once.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from core.learning import logistic
from core.learning.arrays import Floats, Ints, Mask, sigmoid
from core.learning.designs import TAY, Design
from core.learning.people import balanced_weights, held_out_masks
from core.learning.steps import KernelSum, Linear, Step, squared_distances

SVM_ROW_LIMIT = 2000
"""An SVM's cost grows with the square of its rows, so past this it learns from a sample."""


@dataclass(frozen=True, eq=False)
class Sample:
    X: Floats
    y: Ints
    people: Ints

    def __getitem__(self, rows: Mask | Ints | slice) -> Sample:
        return Sample(self.X[rows], self.y[rows], self.people[rows])

    @property
    def weights(self) -> Floats:
        return balanced_weights(self.y, self.people)


@dataclass(frozen=True, eq=False)
class Learnt:
    step: Step
    curves: Floats | None = None


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Tells two classes apart as if they were equally large."""

    random_state: int

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        rows, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, labels = np.unique(np.asarray(y), return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(
                f"Only binary classification is supported, but y has {len(self.classes_)} classes."
            )
        people = np.arange(len(rows)) if groups is None else np.asarray(groups)
        sample = Sample(rows, labels, np.unique(people, return_inverse=True)[1])
        self.step_ = self.learn_many([sample], [sample[:0]], lambda _: None)[0].step
        return self

    def learn_many(
        self,
        samples: Sequence[Sample],
        watched: Sequence[Sample],
        progress: Callable[[float], None],
    ) -> list[Learnt]:
        """A fitted step for each sample. `watched` rows draw learning curves, and teach nothing."""
        learnt = []
        for sample in samples:
            learnt.append(Learnt(self._learn(sample)))
            progress(len(learnt) / len(samples))
        return learnt

    def _learn(self, sample: Sample) -> Step:
        raise NotImplementedError

    def decision_function(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self.step_(validate_data(self, X, dtype=np.float64, reset=False))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        chosen = (self.decision_function(X) > 0).astype(int)
        return np.asarray(self.classes_[chosen])

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Before calibration."""
        positive = sigmoid(self.decision_function(X))
        return np.column_stack([1 - positive, positive])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class TunedLogistic(Classifier):
    """Ridge logistic regression, its penalty chosen by the log loss of five inner folds.

    The last `rising` columns may only raise the score.
    """

    def __init__(
        self,
        penalties: tuple[float, ...] = (0.1, 1.0, 10.0, 100.0),
        rising: int = 0,
        random_state: int = 0,
    ) -> None:
        self.penalties = penalties
        self.rising = rising
        self.random_state = random_state

    def _learn(self, sample: Sample) -> Linear:
        X, y, count = sample.X, sample.y, len(self.penalties)
        held_out = np.array(list(held_out_masks(y, sample.people, 5, self.random_state)))
        weights = np.zeros((len(held_out) + 1, len(y)))
        for row, kept in zip(weights, [*~held_out, np.ones(len(y), bool)], strict=True):
            row[kept] = balanced_weights(y[kept], sample.people[kept])
        rising = np.arange(X.shape[1]) >= X.shape[1] - self.rising
        penalties = np.tile(self.penalties, len(weights))
        found = logistic.solve(X, y, weights.repeat(count, axis=0), penalties, rising)
        found = found.reshape(len(weights), count, -1)
        logits = found[:-1, :, :-1] @ X.T + found[:-1, :, -1:]
        losses = np.logaddexp(0, np.where(y == 1, -logits, logits))
        best = np.einsum("fpr,fr->p", losses, held_out * weights[-1]).argmin()
        return Linear(found[-1, best, :-1], float(found[-1, best, -1]))


class TunedSVM(Classifier):
    """A radial SVM, its cost and width chosen by the hinge loss of three inner folds.

    `widths` are multiples of 1 / the number of inputs.
    """

    def __init__(
        self,
        costs: tuple[float, ...] = (0.25, 2.0, 16.0),
        widths: tuple[float, ...] = (0.25, 1.0),
        random_state: int = 0,
    ) -> None:
        self.costs = costs
        self.widths = widths
        self.random_state = random_state

    def _learn(self, sample: Sample) -> KernelSum:
        if len(sample.y) > SVM_ROW_LIMIT:
            chances = sample.weights / sample.weights.sum()
            random = np.random.default_rng(self.random_state)
            sample = sample[random.choice(len(chances), SVM_ROW_LIMIT, replace=False, p=chances)]
        distances = squared_distances(sample.X, sample.X)
        gammas = [width / sample.X.shape[1] for width in self.widths]
        kernels = [np.exp(-gamma * distances) for gamma in gammas]
        losses = np.array([self._hinge_losses(kernel, sample) for kernel in kernels])
        width, cost = divmod(int(losses.argmin()), len(self.costs))
        weights, intercept = _dual(kernels[width], sample, self.costs[cost])
        # Sorted, so that the cohort's order can't link a stored vector to a person.
        order = np.lexsort(sample.X.T)
        support = order[weights[order] != 0]
        return KernelSum(sample.X[support], weights[support], intercept, gammas[width])

    def _hinge_losses(self, kernel: Floats, sample: Sample) -> Floats:
        losses = np.zeros(len(self.costs))
        for held in held_out_masks(sample.y, sample.people, 3, self.random_state):
            if len(np.unique(sample.y[~held])) < 2:
                continue
            inner, across = kernel[~held][:, ~held].copy(), kernel[held][:, ~held]
            for index, cost in enumerate(self.costs):
                weights, intercept = _dual(inner, sample[~held], cost)
                margins = (across @ weights + intercept) * (2 * sample.y[held] - 1)
                losses[index] += sample.weights[held] @ np.maximum(0, 1 - margins)
        return losses


def _dual(kernel: Floats, sample: Sample, cost: float) -> tuple[Floats, float]:
    """Every row's signed dual weight, and the intercept."""
    balance = sample.weights
    with config_context(assume_finite=True, skip_parameter_validation=True):
        svm = SVC(C=cost, kernel="precomputed").fit(kernel, sample.y, balance)
    weights = np.zeros(len(sample.y))
    weights[svm.support_] = svm.dual_coef_[0]
    # The cut goes midway between the classes, each person judged by the others. When every row is
    # a support vector, libsvm's own intercept is all but arbitrary, and leans against the held out.
    by_others = (kernel * (sample.people[:, np.newaxis] != sample.people)) @ weights
    return weights, -float(np.average(by_others, weights=balance))


class NetworkClassifier(Classifier):
    """A PyTorch network. By default that of Tay et al."""

    def __init__(self, design: Design | None = None, random_state: int = 0) -> None:
        self.design = design
        self.random_state = random_state

    def learn_many(
        self,
        samples: Sequence[Sample],
        watched: Sequence[Sample],
        progress: Callable[[float], None],
    ) -> list[Learnt]:
        from core.learning.training_loop import Job, train_networks

        design, jobs = self.design or TAY, []
        for sample, extra in zip(samples, watched, strict=True):
            if design.keep_best_epoch:
                # `extra` holds the fold to be scored, which must have no say in the best epoch.
                validation = inner_split(sample, self.random_state)
                jobs.append(Job(sample.X, sample.y.astype(float), sample.weights, validation))
            else:
                X, y = np.vstack([sample.X, extra.X]), np.append(sample.y, extra.y).astype(float)
                weights = np.append(sample.weights, np.ones(len(extra.y)))
                jobs.append(Job(X, y, weights, np.arange(len(y)) >= len(sample.y)))
        trained = train_networks(design, jobs, self.random_state, progress)
        return [Learnt(each.network, each.curves) for each in trained]


def inner_split(sample: Sample, seed: int) -> Mask:
    """A fifth of the people, to choose the best epoch by; nobody, where there is only one."""
    held = next(held_out_masks(sample.y, sample.people, 5, seed))
    return held & (not held.all())

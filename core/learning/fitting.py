"""Fits every member on every fold that needs it, those of one classifier together."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from core.learning.arrays import Floats
from core.learning.classifiers import Classifier, NetworkClassifier, Sample, TunedSVM
from core.learning.dataset import Dataset
from core.learning.folds import Fold
from core.learning.methods import Progress
from core.learning.mmse import fit_regressors
from core.learning.predictor import Member
from core.learning.recipes import Recipe
from core.learning.steps import Step, apply
from core.learning.transformers import midpoint

_ROWS_AT_ONCE, _FITS_AT_ONCE = 150_000, 192
"""Limits on one stack of fits, which keep memory flat however many folds there are."""

_COSTS: dict[type, int] = {NetworkClassifier: 15, TunedSVM: 15}
"""Roughly, in logistic fits, to pace the progress."""

Trial = tuple[Recipe, Fold]


@dataclass(frozen=True, eq=False)
class Fit:
    """What a member made of a fold's test rows, and of those that it learnt from."""

    votes: Floats
    training_votes: Floats
    mmse: Floats | None
    training_mmse: Floats | None
    curves: Floats | None
    member: Member | None


def fit_all(
    dataset: Dataset, trials: dict[Trial, bool], keep: Fold, progress: Progress
) -> dict[Trial, Fit]:
    """`trials` says of each whether it predicts the MMSE too. Only `keep`'s members are kept."""
    by_classifier: dict[Classifier, list[Trial]] = defaultdict(list)
    for trial in trials:
        by_classifier[trial[0].classifier].append(trial)
    size = int(np.clip(_ROWS_AT_ONCE // len(dataset.table), 1, _FITS_AT_ONCE))
    stacks = [stack for same in by_classifier.values() for stack in _evenly(same, size)]
    costs = [len(s) * _COSTS.get(type(s[0][0].classifier), 1) for s in stacks]
    matrix, mmse = cache(dataset.numbers), dataset.numbers(["mmse"])[:, 0]

    def report(index: int, share: float) -> None:
        done = (sum(costs[:index]) + share * costs[index]) / sum(costs)
        progress(done, f"Fitting and testing, round {index + 1} of {len(stacks)}")

    fits = {}
    for index, stack in enumerate(stacks):
        targets = [mmse if trials[trial] else None for trial in stack]
        members, curves = _fit_stack(stack, matrix, targets, partial(report, index))
        for (recipe, fold), member, curve in zip(stack, members, curves, strict=True):
            X = matrix(recipe.columns)
            votes, estimates = member.vote(X), member.mmse(X) if member.regressor else None
            fits[recipe, fold] = Fit(
                votes[fold.test],
                votes[fold.train],
                None if estimates is None else estimates[fold.test],
                None if estimates is None else estimates[fold.train],
                curve,
                member if fold is keep else None,
            )
    progress(1.0, "Measuring the results")
    return fits


def _evenly(trials: list[Trial], most: int) -> list[list[Trial]]:
    count = math.ceil(len(trials) / most)
    return [trials[start::count] for start in range(count)]


def _fit_stack(
    trials: Sequence[Trial],
    matrix: Callable[[tuple[str, ...]], Floats],
    mmse: Sequence[Floats | None],
    progress: Callable[[float], None],
) -> tuple[list[Member], list[Floats | None]]:
    prepared = [_prepare(recipe, fold, matrix(recipe.columns)) for recipe, fold in trials]
    starts, features, samples, watched = zip(*prepared, strict=True)
    targets = {i: scores[trials[i][1].train] for i, scores in enumerate(mmse) if scores is not None}
    share = 0.7 if targets else 1.0
    learnt = trials[0][0].classifier.learn_many(
        samples, watched, lambda done: progress(share * done)
    )
    members = [
        Member(recipe.name, recipe.columns, starts[i], features[i], learnt[i].step)
        for i, (recipe, _) in enumerate(trials)
    ]
    regressors = fit_regressors(
        [learnt[i].step for i in targets],
        [samples[i] for i in targets],
        list(targets.values()),
        trials[0][1].seed,
        lambda done: progress(share + (1 - share) * done),
    )
    for index, regressor in zip(targets, regressors, strict=True):
        members[index] = replace(members[index], regressor=regressor)
    return members, [each.curves for each in learnt]


def _prepare(
    recipe: Recipe, fold: Fold, X: Floats
) -> tuple[Floats, tuple[Step, ...], Sample, Sample]:
    """The midpoint and the feature steps, both of the training rows; then both sides' features."""
    train, labels = X[fold.train], fold.labels[fold.train]
    start = midpoint(train, labels)
    steps = []
    for transformer in recipe.transformers:
        steps.append(transformer.learn(train, labels))
        train = steps[-1](train)
    test = Sample(apply(steps, X[fold.test]), fold.labels[fold.test], fold.people[fold.test])
    return start, tuple(steps), Sample(train, labels, fold.people[fold.train]), test

"""Tests methods on people that they never saw, beside the controls that could explain them."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from core.learning import metrics
from core.learning.arrays import Floats, Mask, sigmoid
from core.learning.dataset import Dataset
from core.learning.evaluation import (
    Evaluation,
    LearningCurve,
    MethodResult,
    MmseAccuracy,
    Performance,
    Subgroup,
)
from core.learning.experiment import Experiment, Request
from core.learning.folds import Fold
from core.learning.methods import MIN_PEOPLE_PER_GROUP, Method, Progress, Protocol
from core.learning.paper_tables import paper_tables
from core.learning.verdict import Judge

DEFAULT_PROTOCOL = Protocol()


def evaluate(
    dataset: Dataset,
    methods: Sequence[Method] | None = None,
    protocol: Protocol = DEFAULT_PROTOCOL,
    seed: int = 0,
    progress: Progress | None = None,
    *,
    without_sound: bool = False,
    scenario: str = "S1",
) -> Evaluation:
    """With no methods named, every one that the cohort can feed.

    `without_sound` leaves out the members that listen to sound, and so can hear the room.
    `scenario` chooses the voice member's inputs: S1 to S4 of Tay et al.
    """
    request = Request(
        methods or (), protocol, seed, without_sound, for_bundle=False, scenario=scenario
    )
    experiment = Experiment(dataset, request, progress)
    return summarise(experiment, Judge(experiment))


def summarise(experiment: Experiment, judge: Judge) -> Evaluation:
    dataset = experiment.dataset
    results = {method: _result(experiment, judge, method) for method in experiment.methods}
    everyone = np.ones(len(dataset.table), bool)
    return Evaluation(
        participants=len(np.unique(dataset.people)),
        recordings=len(dataset.table),
        control_participants=dataset.count_people(everyone, 0),
        condition_participants=dataset.count_people(everyone, 1),
        positive=dataset.positive,
        protocol=experiment.plan.description,
        seed=experiment.request.seed,
        scenario=experiment.request.scenario,
        methods=results,
        controls=judge.controls | {"shuffled": results[experiment.methods[0]].shuffled},
        not_run=experiment.not_run
        | experiment.recipes.left_out(experiment.methods)
        | judge.not_run,
        paper_tables=() if experiment.request.for_bundle else paper_tables(experiment),
    )


def on_shuffled(experiment: Experiment, votes_of: Callable[[list[Fold]], Floats]) -> Performance:
    """The shuffles pooled, each as a cohort of its own."""
    whole, shuffles = experiment.plan.whole, experiment.shuffles
    rows = whole.train
    labels = np.concatenate([folds[0].labels[rows] for folds in shuffles])
    people = np.concatenate([whole.people[rows] * len(shuffles) + n for n in range(len(shuffles))])
    votes = np.concatenate([votes_of(folds)[rows] for folds in shuffles])
    truth = metrics.Truth(labels, people, np.arange(len(labels)), whole.seed)
    return metrics.performance(truth, votes)


def calibrated(experiment: Experiment, votes: Floats) -> Floats:
    """Each reported row's score, under a calibration that was fitted without its fold."""
    scores = np.full(len(votes), np.nan)
    for fold in experiment.plan.reported:
        calibration = experiment.calibration(votes, fold.train)
        scores[fold.test] = sigmoid(calibration(votes[fold.test, np.newaxis]))
    return scores


def _result(experiment: Experiment, judge: Judge, method: Method) -> MethodResult:
    plan, truth = experiment.plan, judge.truth
    votes = experiment.votes(method, plan.tested)
    scores = calibrated(experiment, votes)
    own = metrics.performance(truth, votes)
    shuffled = on_shuffled(experiment, partial(experiment.votes, method))
    training_split = metrics.Truth(truth.all_labels, truth.all_people, plan.whole.train, truth.seed)
    return MethodResult(
        **vars(own),
        verdict=judge.verdict(votes, own, shuffled),
        shuffled=shuffled,
        members={
            recipe.name: metrics.performance(truth, experiment.member_votes(recipe, plan.reported))
            for recipe in experiment.recipes.members(method)
        },
        brier=metrics.brier(truth, scores),
        calibration=metrics.calibration_bins(truth, scores),
        bands=metrics.band_counts(truth, scores),
        subgroups=_subgroups(experiment.dataset, truth, votes),
        learning_curves=_learning_curves(experiment, method),
        mmse=_mmse(experiment, truth, method) if experiment.predicts_mmse(method) else None,
        cross_validated=metrics.performance(training_split, votes) if plan.has_test_split else None,
    )


def _subgroups(dataset: Dataset, truth: metrics.Truth, votes: Floats) -> tuple[Subgroup, ...]:
    age, female = dataset.numbers(["age", "sex"]).T
    chosen: dict[str, Mask] = {
        "Women": female == 1,
        "Men": female == 0,
        "Under 65": age < 65,
        "65 to 74": (age >= 65) & (age < 75),
        "75 and over": age >= 75,
    }
    subgroups = []
    for name, rows in chosen.items():
        part = truth.within(rows)
        if len(part.rows):
            fewest = min(len(np.unique(part.people[part.labels == label])) for label in (0, 1))
            found = metrics.performance(part, votes) if fewest >= MIN_PEOPLE_PER_GROUP else None
            subgroups.append(Subgroup(name, len(np.unique(part.people)), len(part.rows), found))
    return tuple(subgroups)


def _learning_curves(experiment: Experiment, method: Method) -> dict[str, LearningCurve]:
    found = {}
    for recipe in experiment.recipes.members(method):
        fits = [experiment.fits[recipe, fold] for fold in experiment.plan.cross_validation]
        if curves := [fit.curves for fit in fits if fit.curves is not None]:
            means = np.mean(curves, axis=0).round(4)
            found[recipe.name] = LearningCurve(*map(tuple, means.T.tolist()))
    return found


def _mmse(experiment: Experiment, truth: metrics.Truth, method: Method) -> MmseAccuracy:
    actual, folds = experiment.true_mmse, experiment.plan.reported
    guesses = np.full(len(actual), np.nan)
    for fold in folds:
        guesses[fold.test] = np.nanmean(actual[fold.train])
    return metrics.mmse_accuracy(truth, actual, experiment.mmse(method, folds), guesses)

"""One cross-validation of some methods: every fit that it takes, and their pooled predictions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from core.errors import InputError
from core.learning import logistic, mmse
from core.learning.arrays import Floats, Ints
from core.learning.dataset import Dataset
from core.learning.fitting import Fit, Trial, fit_all
from core.learning.folds import Fold, plan, shuffles
from core.learning.methods import ENSEMBLES, SCENARIO_NAMES, Method, Progress, Protocol
from core.learning.predictor import MmseRule, Voter
from core.learning.recipes import Recipe, Recipes
from core.learning.steps import Linear

_LEAST_WEIGHT = 0.01
"""A voter that trusts no member still ranks by them, and not by its fold's intercept."""

ALONE = Voter("stacked", Linear(np.ones(1), 0.0))

TAY_SCENARIOS = {
    Method.CPCA_LR: SCENARIO_NAMES,
    Method.CPCA_SVM: SCENARIO_NAMES,
    Method.CPCA_MLP: SCENARIO_NAMES,
    Method.PCA_MLP: ("all", "S1"),
}


@dataclass(frozen=True)
class Request:
    methods: Sequence[Method]
    """Empty for every method that the cohort can feed."""
    protocol: Protocol
    seed: int
    without_sound: bool
    for_bundle: bool
    """Fit the final model too, and leave out the variants that only the papers' tables need."""
    scenario: str = "S1"


class Experiment:
    def __init__(self, dataset: Dataset, request: Request, progress: Progress | None) -> None:
        if not 0 <= request.seed < 2**32:
            raise InputError(f"A seed lies between 0 and {2**32 - 1}, not {request.seed}.")
        if request.scenario not in SCENARIO_NAMES:
            raise InputError(f"There is no scenario {request.scenario}. Choose S1, S2, S3 or S4.")
        self.dataset, self.request = dataset, request
        self.recipes = Recipes(dataset, request.seed, request.without_sound, request.scenario)
        self.not_run: dict[str, str] = {}
        self.methods = self._feasible([Method(method) for method in request.methods])
        self.plan = plan(dataset, request.protocol, request.seed)
        self.shuffles = shuffles(self.plan)
        self.true_mmse = dataset.numbers(["mmse"])[:, 0]
        self._has_mmse = self._enough_mmse()
        trials: dict[Trial, bool] = {}
        for trial, with_mmse in self._trials():
            trials[trial] = trials.get(trial, False) or with_mmse
        # The matrices are small, and the number of threads would change the rounding.
        with threadpool_limits(1):
            self.fits = fit_all(dataset, trials, self.plan.whole, progress or (lambda *_: None))

    def predicts_mmse(self, method: Method) -> bool:
        return self._has_mmse and method in (*ENSEMBLES, Method.COMBINED)

    def member_fits(self, method: Method, fold: Fold) -> list[Fit]:
        return [self.fits[recipe, fold] for recipe in self.recipes.members(method)]

    def voter(self, method: Method, fold: Fold) -> Voter:
        members = self.recipes.members(method)
        if len(members) == 1:
            return ALONE
        if not self._learns_voter(method):
            return Voter("hard" if method is Method.ENSEMBLE_HARD else "soft")
        voter = Voter("stacked" if method is Method.COMBINED else "learnt")
        votes = np.block(
            [[self.fits[r, inner].votes[:, None] for r in members] for inner in fold.inner]
        )
        rows = np.concatenate([inner.test for inner in fold.inner])
        found = logistic.weigh(voter.inputs(votes), fold.labels[rows], fold.people[rows])
        return Voter(voter.rule, Linear(np.maximum(found.weights, _LEAST_WEIGHT), found.intercept))

    def mmse_rule(self, method: Method, fold: Fold) -> MmseRule:
        by_member = np.vstack([self._estimates(method, inner) for inner in fold.inner])
        rows = np.concatenate([inner.test for inner in fold.inner])
        return mmse.fit_rule(
            by_member, self.true_mmse[rows], fold.people[rows], method in ENSEMBLES
        )

    def sides(self, method: Method, fold: Fold) -> tuple[Floats, Floats]:
        """The method's votes on a fold's training rows, and on its test rows."""
        voter, fits = self.voter(method, fold), self.member_fits(method, fold)
        train, test = [fit.training_votes for fit in fits], [fit.votes for fit in fits]
        return voter(np.column_stack(train)), voter(np.column_stack(test))

    def votes(self, method: Method, folds: list[Fold]) -> Floats:
        """For each row of the cohort, the method's vote from the fold that tested it."""
        sides = [self.sides(method, fold) for fold in folds]
        return self._pooled(folds, [test / spread(train) for train, test in sides])

    def member_votes(self, recipe: Recipe, folds: list[Fold]) -> Floats:
        fits = [self.fits[recipe, fold] for fold in folds]
        return self._pooled(folds, [fit.votes / spread(fit.training_votes) for fit in fits])

    def mmse(self, method: Method, folds: list[Fold]) -> Floats:
        """Row x (estimate, low, high), pooled like `votes`."""
        parts = [self.mmse_rule(method, fold)(self._estimates(method, fold)) for fold in folds]
        return self._pooled(folds, parts)

    def calibration(self, votes: Floats, rows: Ints) -> Linear:
        labels, people = self.dataset.labels[rows], self.dataset.people[rows]
        return logistic.weigh(votes[rows, np.newaxis], labels, people)

    def _estimates(self, method: Method, fold: Fold) -> Floats:
        return np.column_stack(
            [f.mmse for f in self.member_fits(method, fold) if f.mmse is not None]
        )

    def _pooled(self, folds: list[Fold], parts: list[Floats]) -> Floats:
        pooled = np.full((len(self.dataset.table), *parts[0].shape[1:]), np.nan)
        pooled[np.concatenate([fold.test for fold in folds])] = np.concatenate(parts)
        return pooled

    def _feasible(self, asked: list[Method]) -> list[Method]:
        for method in asked or Method:
            try:
                self.recipes.members(method)
            except InputError as error:
                # `combined` comes last; if neither it nor an ensemble can be fed, nothing can.
                if asked or (method is Method.COMBINED and Method.ENSEMBLE_HARD in self.not_run):
                    raise
                self.not_run[method.value] = str(error)
        default_first = sorted(Method, key=lambda method: method is not Method.COMBINED)
        return [m for m in dict.fromkeys(asked or default_first) if m not in self.not_run]

    def _enough_mmse(self) -> bool:
        known = np.isfinite(self.true_mmse)

        def people_with_mmse(fold: Fold) -> int:
            return len(np.unique(fold.people[fold.train][known[fold.train]]))

        count = people_with_mmse(self.plan.whole)
        folds = [inner for fold in self.plan.cross_validation for inner in fold.inner]
        if count >= mmse.MIN_PEOPLE and min(map(people_with_mmse, folds)) >= 3:
            return bool(known[self.plan.reported_rows].any()) or self._no_mmse("no tested person")
        return self._no_mmse(f"{count} people, too few") if known.any() else False

    def _no_mmse(self, who: str) -> bool:
        self.not_run["mmse"] = f"The MMSE is not predicted: it is given for {who}."
        return False

    def _learns_voter(self, method: Method) -> bool:
        stacked = method in (Method.COMBINED, Method.ENSEMBLE_LEARNT)
        return stacked and len(self.recipes.members(method)) > 1

    def _trials(self) -> Iterator[tuple[Trial, bool]]:
        true_folds = self.plan.tested + [self.plan.whole] * self.request.for_bundle
        shuffled_folds = [fold for folds in self.shuffles for fold in folds]
        for method in self.methods:
            arms = ((true_folds, self.predicts_mmse(method)), (shuffled_folds, False))
            for folds, with_mmse in arms:
                if with_mmse or self._learns_voter(method):
                    folds = folds + [inner for fold in folds for inner in fold.inner]
                for recipe in self.recipes.members(method):
                    yield from (((recipe, fold), with_mmse) for fold in folds)
        others = list(self.recipes.controls.values())
        if not self.request.for_bundle:
            others += [
                self.recipes.tay(m, s) for m in self.methods for s in TAY_SCENARIOS.get(m, ())
            ]
        yield from (((recipe, fold), False) for recipe in others for fold in self.plan.tested)


def spread(training_votes: Floats) -> float:
    """The unit in which a fold's votes are pooled with other folds'.

    A fold is most confident when the people who would have contradicted it are the ones held out.
    Pooled as they are, its large wrong votes would drag the AUC below chance.
    """
    return float(np.sqrt(np.mean(training_votes**2))) or 1.0

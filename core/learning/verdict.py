"""Judges a model against chance, and against what age, sex and background noise predict."""

import numpy as np

from core.learning import logistic, metrics
from core.learning.arrays import Floats
from core.learning.dataset import LEAST_COVERAGE
from core.learning.evaluation import Interval, Performance, Verdict
from core.learning.experiment import Experiment
from core.learning.transformers import MidpointScaler

_NOISE = "background noise"
_TOO_FEW_SILENCES = (
    f"Under {LEAST_COVERAGE:.0%} of a group's recordings have silent stretches to measure."
)


class Judge:
    def __init__(self, experiment: Experiment) -> None:
        dataset, plan = experiment.dataset, experiment.plan
        self._plan = plan
        self.truth = metrics.Truth(
            dataset.labels, dataset.people, plan.reported_rows, plan.whole.seed
        )
        self._chance_auc = _chance_auc(self.truth)
        recipes = experiment.recipes.controls
        votes = {name: experiment.member_votes(r, plan.tested) for name, r in recipes.items()}
        self._personal = list(recipes["age_sex"].columns) if "age_sex" in recipes else []
        noise = [votes["silence"]] if "silence" in votes else []
        self._confounds = np.column_stack([dataset.numbers(self._personal), *noise])
        self._age_matched = dataset.age_matched
        # A confound that few recordings give can still show a model up, but can't clear it.
        self._given = {name: [name] for name in self._personal}
        if noise:
            self._given[_NOISE] = list(recipes["silence"].columns)
        self._checked = [
            name
            for name, columns in self._given.items()
            if dataset.covers(columns, plan.has_test_split)
        ]
        self.not_run = {}
        if noise and _NOISE not in self._checked:
            self.not_run["silence"] = _TOO_FEW_SILENCES
        self.controls = {
            name: metrics.performance(self.truth, found)
            for name, found in votes.items()
            if name not in self.not_run
        }

    def verdict(self, votes: Floats, own: Performance, shuffled: Performance) -> Verdict:
        """`votes` are out of fold for every row of the cohort."""
        beats_chance = own.auc_ci[0] > 0.5 and own.auc > max(self._chance_auc, shuffled.auc)
        gain, gain_ci = self._gain(votes) if self._given else (None, None)
        adds = None if gain_ci is None else gain_ci[0] > 0
        if adds and not ("age" in self._checked or self._age_matched):
            adds = None
        sentence = self._sentence(own, shuffled, beats_chance, adds)
        return Verdict(sentence, beats_chance, self._chance_auc, adds, gain, gain_ci)

    def _gain(self, votes: Floats) -> tuple[float, Interval]:
        """The AUC of the confounds and the model together, less that of the confounds alone."""
        truth = self.truth
        alone = self._joined(self._confounds)[truth.rows]
        together = self._joined(np.column_stack([self._confounds, votes]))[truth.rows]

        def gain(counts: Floats) -> Floats:
            # Confounds that happen to fall below chance must not flatter the model.
            base = np.maximum(metrics.auc(truth.labels, alone, counts), 0.5)
            return (metrics.auc(truth.labels, together, counts) - base)[np.newaxis]

        observed, resamples = truth.resampled(gain)
        return float(observed[0]), metrics.interval(resamples[0])

    def _joined(self, X: Floats) -> Floats:
        joined = np.full(len(X), np.nan)
        # Age and sex may point either way; a vote only its own.
        rising = np.arange(X.shape[1]) >= len(self._personal)
        for fold in self._plan.reported:
            labels = fold.labels[fold.train]
            z = MidpointScaler().learn(X[fold.train], labels)(X)
            fitted = logistic.weigh(z[fold.train], labels, fold.people[fold.train], rising)
            joined[fold.test] = fitted(z[fold.test])
        return joined

    def _sentence(
        self, own: Performance, shuffled: Performance, beats_chance: bool, adds: bool | None
    ) -> str:
        low, high = own.auc_ci
        luck = f"; luck can reach {self._chance_auc:.2f} with this many people"
        text = (
            f"The model {'beats' if beats_chance else 'does not beat'} chance (AUC {own.auc:.2f}, "
            f"95% interval {low:.2f} to {high:.2f}; with shuffled labels {shuffled.auc:.2f}"
            f"{luck if low > 0.5 and not beats_chance else ''})"
        )
        rivals = self._checked if adds else list(self._given)
        if rivals and adds is not None and (beats_chance or not adds):
            link = "but" if beats_chance and not adds else "and"
            predict = "predict" if len(rivals) > 1 else "predicts"
            text += f" {link} {'adds' if adds else 'is not shown to add'} to what "
            text += f"{_listed(rivals)} already {predict}"
        clauses = [text]
        for name, control in self.controls.items():
            subjects = self._personal if name == "age_sex" else [_NOISE]
            verb = "do" if len(subjects) > 1 else "does"
            how = "worse" if control.auc < own.auc else "better"
            how = "as well" if round(control.auc, 2) == round(own.auc, 2) else how
            clauses.append(f"{_listed(subjects)} alone {verb} {how} (AUC {control.auc:.2f})")
        if unchecked := [c for c in ("age", "sex", _NOISE) if c not in self._checked]:
            clauses.append(f"{_listed(unchecked)} could not be checked in this cohort")
            clauses[-1] += ", whose makers matched its groups for age" * (
                self._age_matched and "age" in unchecked
            )
        if sparse := [name for name in self._given if name not in self._checked]:
            clauses.append(f"too few recordings give {_listed(sparse)}")
        return "; ".join(clauses) + "."


def _chance_auc(truth: metrics.Truth) -> float:
    """The 99th percentile of the AUC of guesses (Mann and Whitney), counting people.

    Resampling alone passes about one empty model in twenty, because it holds the folds' models
    fixed while they too vary with the people drawn.
    """
    controls, others = (len(np.unique(truth.people[truth.labels == label])) for label in (0, 1))
    return min(1.0, 0.5 + 2.33 * float(np.sqrt((controls + others + 1) / (12 * controls * others))))


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))

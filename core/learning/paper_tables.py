"""The result tables of both papers, filled in for the cohort at hand."""

from collections.abc import Callable, Iterator

import numpy as np

from core.learning import metrics
from core.learning.arrays import Floats, Ints
from core.learning.evaluation import PaperTable
from core.learning.experiment import Experiment
from core.learning.folds import Fold
from core.learning.methods import ENSEMBLES, SCENARIO_NAMES, Method
from core.learning.recipes import Recipe

TAY, SARAWGI = "Tay et al.", "Sarawgi et al."

_TAY_NAMES = {Method.CPCA_LR: "LR", Method.CPCA_SVM: "SVM", Method.CPCA_MLP: "ANN"}
_RATES = ("Accuracy", "Precision", "Recall", "Specificity", "F1")
_LEAK = "The paper projects each recording by its own label; here no label is used."

Sides = Callable[[Fold], tuple[Floats, Floats]]
"""A model's predictions for a fold's training rows, and for its test rows."""


def paper_tables(experiment: Experiment) -> tuple[PaperTable, ...]:
    return (*_tay(experiment), *_sarawgi(experiment))


def _tay(experiment: Experiment) -> Iterator[PaperTable]:
    def sides(method: Method, scenario: str) -> Sides:
        return _member_votes(experiment, experiment.recipes.tay(method, scenario))

    def confusions(title: str, method: Method, scenario: str, note: str) -> PaperTable:
        both = _confusions(sides(method, scenario), experiment.plan.reported)
        rows = tuple(
            (side, *(f"{n:.0f}" for n in (counts.sum(), *counts)), *_rates(counts))
            for side, counts in zip(("Training, mean of folds", "Testing"), both, strict=True)
        )
        return PaperTable(TAY, title, ("", "Total", "TP", "TN", "FP", "FN", *_RATES), rows, note)

    def accuracies(method: Method, folds: list[Fold]) -> list[str]:
        both = [counts for s in SCENARIO_NAMES for counts in _confusions(sides(method, s), folds)]
        return [_rates(counts)[0] for counts in both]

    if Method.PCA_MLP in experiment.methods:
        for table, scenario, inputs, theirs in ((1, "all", 16, 0.62), (2, "S1", 8, 0.54)):
            title = f"Table {table}: classical PCA and the network, {inputs} inputs"
            note = f"The paper's test accuracy on Pitt: {theirs}."
            yield confusions(title, Method.PCA_MLP, scenario, note)
    if names := {m: name for m, name in _TAY_NAMES.items() if m in experiment.methods}:
        yield PaperTable(
            TAY,
            "Table 4: accuracy in each scenario",
            ("", *(f"{s} {side}" for s in SCENARIO_NAMES for side in ("train", "test"))),
            tuple((name, *accuracies(m, experiment.plan.reported)) for m, name in names.items()),
            "S1 has six voice measures, XPC1 and XPC2; S2 lacks XPC1, S3 lacks XPC2, S4 both. "
            f"The paper's S1 test accuracy on Pitt: LR 0.65, SVM 0.91, ANN 0.97. {_LEAK}",
        )
        folds = experiment.plan.cross_validation
        yield PaperTable(
            TAY,
            f"Table 5: accuracy over {len(folds)} folds",
            ("", *SCENARIO_NAMES),
            tuple((name, *accuracies(m, folds)[1::2]) for m, name in names.items()),
            f"The paper's S1 on Pitt: SVM 0.947, ANN 0.972. {_LEAK}",
        )
    if Method.CPCA_MLP in experiment.methods:
        note = f"The paper's test accuracy on Pitt: 0.972. {_LEAK}"
        yield confusions(
            "Table 6: class-dependent PCA and the network", Method.CPCA_MLP, "S1", note
        )


def _sarawgi(experiment: Experiment) -> Iterator[PaperTable]:
    voters = [method for method in ENSEMBLES if method in experiment.methods]
    if not voters:
        return
    method, plan = voters[0], experiment.plan
    folds, with_mmse = plan.cross_validation, experiment.predicts_mmse(method)
    members = experiment.recipes.members(method)
    vote = {m: m.removeprefix("ensemble-").capitalize() for m in voters}

    def by_fold(name: str, votes: Sides, estimates: Sides | None = None) -> list[tuple[str, ...]]:
        columns = [_spread(votes, folds, _accuracy)]
        if estimates and with_mmse:
            columns.append(_spread(estimates, folds, lambda _, r, mmse: _rmse(experiment, r, mmse)))
        return [(name, side, *row) for side, *row in zip(("Train", "Val"), *columns, strict=True)]

    rows = []
    for recipe in members:
        rows += by_fold(recipe.name, _member_votes(experiment, recipe), _mmse(experiment, [recipe]))
    rows += by_fold("Ensemble", _votes(experiment, method), _mmse(experiment, members))
    yield PaperTable(
        SARAWGI,
        f"Table 1: each network over {len(folds)} folds, mean and SD",
        ("Model", "Split", "Accuracy", *["RMSE"] * with_mmse),
        tuple(rows),
        f"The ensemble uses the {vote[method].lower()} vote. The paper's on ADReSS: accuracy 0.92, "
        "RMSE 4.26, with the best epoch chosen on the scored fold.",
    )
    yield PaperTable(
        SARAWGI,
        f"Table 2: each vote over {len(folds)} folds, mean and SD",
        ("Vote", "Split", "Accuracy"),
        tuple(row for m in voters for row in by_fold(vote[m], _votes(experiment, m))),
        "The paper's on ADReSS: hard 0.92, soft 0.86, learnt 0.81.",
    )
    protocols = {"Cross-validation": folds} | (
        {"Test": [plan.whole]} if plan.has_test_split else {}
    )
    yield PaperTable(
        SARAWGI,
        f"Tables 3 and 5: classification by the {vote[method].lower()} vote",
        ("", *_RATES),
        tuple(
            (name, *_rates(_confusions(_votes(experiment, method), part)[1]))
            for name, part in protocols.items()
        ),
        "The paper's accuracy: 0.83 on the ADReSS test split, the figure to compare with; 0.99 "
        "leaving one out and 0.88 on Pitt, with the best epoch chosen on the scored fold.",
    )
    if with_mmse:
        everyone = np.arange(len(experiment.true_mmse))
        errors = {
            name: _rmse(experiment, everyone, experiment.mmse(method, part)[:, 0])
            for name, part in protocols.items()
        }
        yield PaperTable(
            SARAWGI,
            "Table 4: MMSE regression",
            ("", "RMSE"),
            tuple((name, f"{error:.2f}") for name, error in errors.items()),
            "The paper's on the ADReSS test split: 4.60.",
        )


def _member_votes(experiment: Experiment, recipe: Recipe) -> Sides:
    fits = experiment.fits
    return lambda fold: (fits[recipe, fold].training_votes, fits[recipe, fold].votes)


def _votes(experiment: Experiment, method: Method) -> Sides:
    return lambda fold: experiment.sides(method, fold)


def _mmse(experiment: Experiment, members: list[Recipe]) -> Sides:
    def sides(fold: Fold) -> tuple[Floats, Floats]:
        fits = [experiment.fits[recipe, fold] for recipe in members]
        train, test = [f.training_mmse for f in fits], [f.mmse for f in fits]
        return np.array(train).mean(axis=0), np.array(test).mean(axis=0)

    return sides


def _confusions(sides: Sides, folds: list[Fold]) -> tuple[Floats, Floats]:
    """The mean over folds for the training rows, and the sum for the test rows."""
    train, test = np.zeros(4), np.zeros(4)
    for fold in folds:
        training_votes, votes = sides(fold)
        train += metrics.cells(fold.labels[fold.train], training_votes).sum(axis=0)
        test += metrics.cells(fold.labels[fold.test], votes).sum(axis=0)
    return train / len(folds), test


def _rates(confusion: Floats) -> list[str]:
    return [f"{rate:.2f}" for rate in metrics.rates(confusion)]


def _spread(
    sides: Sides, folds: list[Fold], figure: Callable[[Fold, Ints, Floats], float]
) -> list[str]:
    figures = [
        [figure(f, rows, found) for rows, found in zip((f.train, f.test), sides(f), strict=True)]
        for f in folds
    ]
    means, spreads = np.nanmean(figures, axis=0), np.nanstd(figures, axis=0)
    return [f"{mean:.2f} \u00b1 {sd:.2f}" for mean, sd in zip(means, spreads, strict=True)]


def _accuracy(fold: Fold, rows: Ints, votes: Floats) -> float:
    return float(np.mean((votes > 0) == fold.labels[rows]))


def _rmse(experiment: Experiment, rows: Ints, estimates: Floats) -> float:
    errors = estimates - experiment.true_mmse[rows]
    return float(np.sqrt(np.nanmean(errors**2))) if np.isfinite(errors).any() else np.nan

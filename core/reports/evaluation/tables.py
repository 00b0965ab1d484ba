"""An evaluation's figures as tables of text, the same for the terminal, the report and a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.learning.evaluation import (
    CONTROL_LABELS,
    Evaluation,
    Interval,
    MethodResult,
    Performance,
)
from core.learning.methods import Method
from core.learning.score import MMSE_COVERAGE

_RATES = ("AUC", "Accuracy", "Precision", "Recall", "Specificity", "F1")
_INTERVALS = "Below each figure is its 95% interval, from resampling participants."


@dataclass(frozen=True)
class TextTable:
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    """A cell's second line, if it has one, is the interval of its first."""
    note: str = ""


def leading_method(evaluation: Evaluation) -> Method:
    """The default method or else the first: picking the best after seeing the scores flatters."""
    return (
        Method.COMBINED if Method.COMBINED in evaluation.methods else next(iter(evaluation.methods))
    )


def describe_cohort(evaluation: Evaluation) -> str:
    scenario = (
        "" if evaluation.scenario == Evaluation.scenario else f"; scenario {evaluation.scenario}"
    )
    return (
        f"{evaluation.recordings:,} recordings of {evaluation.participants:,} participants "
        f"({evaluation.control_participants:,} control, {evaluation.condition_participants:,} "
        f"{evaluation.positive}); {evaluation.protocol}{scenario}; seed {evaluation.seed}."
    )


def results_table(evaluation: Evaluation) -> TextTable:
    rows = {str(method): result for method, result in evaluation.methods.items()}
    controls = {CONTROL_LABELS[name]: found for name, found in evaluation.controls.items()}
    return _rates_table("Methods and controls", rows | controls, _INTERVALS)


def confusion_table(evaluation: Evaluation) -> TextTable:
    counts = {method: result.confusion for method, result in evaluation.methods.items()}
    return TextTable(
        "Confusion matrices",
        ("", "True positive", "False negative", "False positive", "True negative"),
        tuple((m, *map(str, (c.tp, c.fn, c.fp, c.tn))) for m, c in counts.items()),
        f"Counts of recordings. Positive is {evaluation.positive}.",
    )


def predictive_table(evaluation: Evaluation, prevalences: Sequence[float]) -> TextTable:
    def cells(result: Performance, prevalence: float) -> tuple[str, ...]:
        values = result.predictive_values(prevalence)
        return tuple("n/a" if v is None else f"{v:.2f}" for v in (values.positive, values.negative))

    return TextTable(
        "Predictive values",
        ("", *(f"{kind} at {100 * p:g}%" for p in prevalences for kind in ("PPV", "NPV"))),
        tuple(
            (method, *(cell for p in prevalences for cell in cells(result, p)))
            for method, result in evaluation.methods.items()
        ),
        "Where this share of the people tested has the condition: how many of those flagged have "
        "it (PPV), and how many of those not flagged don't (NPV).",
    )


def mmse_table(evaluation: Evaluation) -> TextTable:
    found = {method: result.mmse for method, result in evaluation.methods.items() if result.mmse}
    return TextTable(
        "Predicted MMSE",
        ("", "Recordings", "RMSE", "MAE", "RMSE of the mean", "Coverage", "Interval width"),
        tuple(
            (
                method,
                str(mmse.recordings),
                _figure(mmse.rmse, mmse.rmse_ci),
                _figure(mmse.mae, mmse.mae_ci),
                f"{mmse.baseline_rmse:.2f}",
                _figure(mmse.coverage, mmse.coverage_ci),
                f"{mmse.interval_width:.1f}",
            )
            for method, mmse in found.items()
        ),
        "In MMSE points. The mean is that of the training rows, given to everybody. Coverage is "
        f"the share of true scores that the {MMSE_COVERAGE:.0%} interval held.",
    )


def members_table(result: MethodResult) -> TextTable:
    rows: dict[str, Performance] = dict(result.members) if len(result.members) > 1 else {}
    if result.cross_validated:
        rows["Cross-validated in the training split"] = result.cross_validated
    rows["With shuffled labels"] = result.shuffled
    return _rates_table("Its parts and checks", {"This method": result} | rows)


def subgroup_table(result: MethodResult) -> TextTable:
    too_few = ("too few", *[""] * (len(_RATES) - 1))
    return TextTable(
        "By sex and age",
        ("", "People", *_RATES),
        tuple(
            (g.name, str(g.participants), *(_rates(g.performance) if g.performance else too_few))
            for g in result.subgroups
        ),
    )


def band_table(result: MethodResult, positive: str) -> TextTable:
    return TextTable(
        "What a clinician would have been told",
        ("", "Control recordings", f"Recordings labelled {positive}"),
        tuple((b.band.label(positive), str(b.control), str(b.condition)) for b in result.bands),
    )


def paper_tables(evaluation: Evaluation) -> list[TextTable]:
    return [
        TextTable(f"{table.paper}, {table.title}", table.columns, table.rows, table.note)
        for table in evaluation.paper_tables
    ]


def not_run(evaluation: Evaluation) -> list[str]:
    """One line for each reason, with everything that it kept from running."""
    names: dict[str, list[str]] = {}
    for name, why in evaluation.not_run.items():
        reason = why.removeprefix(f"{name} can't be trained on this cohort. ")
        names.setdefault(reason, []).append(CONTROL_LABELS.get(name, name))
    return [f"{', '.join(found)}: {reason}" for reason, found in names.items()]


def _rates_table(title: str, rows: Mapping[str, Performance], note: str = "") -> TextTable:
    return TextTable(
        title, ("", *_RATES), tuple((name, *_rates(found)) for name, found in rows.items()), note
    )


def _rates(found: Performance) -> tuple[str, ...]:
    keys = map(str.lower, _RATES)
    return tuple(_figure(getattr(found, key), getattr(found, f"{key}_ci")) for key in keys)


def _figure(value: float, interval: Interval) -> str:
    return f"{value:.2f}\n{interval[0]:.2f}-{interval[1]:.2f}"

"""Tables of measures and of scores against norms."""

import streamlit as st

from core.clinic.history import VisitFindings
from core.clinic.sentences import percentile_text
from core.learning.card import Card
from core.measures.catalogue import Group, Measure, measures_for
from core.measures.measured import Measured
from core.norms.expected import LIMITS, SOURCE, NormedScore
from core.tasks import Task
from dashboard.components.table import Cell, Range, Row, table


def norms_table(findings: VisitFindings) -> None:
    rows = []
    for test, result in findings.norms.items():
        cells: list[Cell | str] = [test.label, f"{result.score:.0f}"]
        if isinstance(result, NormedScore):
            reading = f"{result.place.capitalize()} the expected range"
            note = "The recording was shorter than the minute." * result.at_least
            cells += [f"{result.expected:.0f}", f"{result.z:+z.2f}"]
            cells.append(percentile_text(result.percentile))
            cells.append(Cell(reading, note, "attention" if result.below else ""))
        else:
            cells += ["", "", "", Cell("Not compared", result.reason, "quiet")]
        rows.append(Row(cells))
    columns = ["Test", "Score", "Expected", "z", "Percentile", "For age, sex and education"]
    table("norms", "Scores against norms", columns, rows)
    with st.expander("Where the norms come from", type="compact"):
        st.write(f"{SOURCE} {LIMITS}")


def measure_tables(task: Task, measured: Measured, card: Card | None) -> None:
    """The few that matter, then each group one click further."""
    card = card if card and card.task is task else None
    rows = measures_for(task)
    spoken = [row for row in rows if row.headline and row.group is not Group.VOICE]
    has_spoken = any(row.key in measured.values for row in spoken)
    first = spoken if has_spoken else [r for r in rows if r.headline and r.group is Group.VOICE]
    _table("key", "Key measures", first, measured, card)
    if card:
        st.caption(
            "The diamond is this recording. The box holds the middle half of the model's "
            f"{'synthetic ' * card.synthetic}control group, and the line nine in ten of them."
        )
    for group in Group:
        if members := [row for row in rows if row.group is group]:
            panel = st.expander(f"{group}: all measures", key=f"all-{group}", on_change="rerun")
            if panel.open:
                with panel:
                    _table(group.name, group, members, measured, card)


def _table(
    key: str, label: str, rows: list[Measure], measured: Measured, card: Card | None
) -> None:
    columns = ["Measure", "This recording", *["Against the control group"] * bool(card)]
    table(f"measures-{key}", label, columns, [_row(row, measured, card) for row in rows])


def _row(measure: Measure, measured: Measured, card: Card | None) -> Row:
    value = measured.values.get(measure.key)
    cells: list[Cell | str] = [Cell(measure.name, measure.meaning)]
    if value is None:
        cells.append(Cell("Not measured", measured.withheld.get(measure.key, ""), "quiet"))
    else:
        cells.append(measure.format(value))
    if card is None:
        return Row(cells)
    reference = card.references.get(measure.key)
    if value is None or not reference or not (control := reference.control):
        return Row([*cells, ""])
    place = "Higher than most" if value > control.p95 else "Lower than most"
    outside = not control.p05 <= value <= control.p95
    quantiles = (control.p05, control.p25, control.p50, control.p75, control.p95)
    note = f"Median {measure.format(control.p50)}"
    return Row([*cells, Cell(place if outside else "", note, range=Range(value, quantiles))])

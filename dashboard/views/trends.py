"""The parts of a patient's history: trends, any one measure, and two visits side by side."""

import streamlit as st

from core.clinic.history import History, VisitFindings
from core.clinic.sentences import trend_note, trend_title
from core.measures.catalogue import CATALOGUE, Group, Measure, measures_for
from core.norms.change import Change, Trend
from core.tasks import Task
from dashboard.charts.history import cognition_chart, measure_chart, trend_chart
from dashboard.components.table import Cell, Row, table
from dashboard.views.chart import show_chart
from dashboard.views.text import day_text, plain


def primary_trends(history: History) -> None:
    trends, cognition = list(history.trends.values()), cognition_chart(history)
    if not trends and not cognition:
        st.info("No primary measure has been taken yet. The voice is under Any measure.")
        return
    with st.grid(2):
        for trend in trends:
            with st.container(gap="xsmall"):
                _trend(trend, history)
        if cognition:
            with st.container(gap="xsmall"):
                st.markdown("**MMSE and MoCA**")
                show_chart(cognition, "MMSE and MoCA totals over time")
    if trends:
        st.caption(
            "The grey band is what measurement noise would explain around this patient's "
            "baseline. A cross marks a reliable decline, and a star a reliable improvement."
        )


def _trend(trend: Trend, history: History) -> None:
    verdict = f":orange[**{trend.verdict}**]" if trend.verdict is Change.DECLINE else trend.verdict
    st.markdown(f"**{trend_title(trend, history)}** · {verdict}")
    show_chart(trend_chart(trend), f"{trend.primary.label} over time")
    st.caption(plain(trend_note(trend)))


def any_measure(history: History) -> None:
    tasks = [task for task in Task if any(task in each.values for each in history.visits)]
    if not tasks:
        st.info("Nothing has been measured yet.")
        return
    left, right = st.columns(2)
    task = left.selectbox("Task", tasks, format_func=lambda each: each.protocol.name)
    measured = [each for each in history.visits if task in each.values]
    keys = [m.key for m in measures_for(task) if any(m.key in f.values[task] for f in measured)]
    if key := right.selectbox("Measure", keys, format_func=lambda each: CATALOGUE[each].label):
        points = [(f.visit.day, f.values[task][key]) for f in measured if key in f.values[task]]
        days, values = zip(*points, strict=True)
        show_chart(measure_chart(CATALOGUE[key], days, values), f"{CATALOGUE[key].name} by visit")
        st.caption(f"{CATALOGUE[key].meaning} Change is flagged only under Trends.")


def two_visits(history: History) -> None:
    visits = [each for each in history.visits if each.results]
    if len(visits) < 2:
        st.info("Two visits can be compared once there is a second.")
        return
    labels = [f"{day_text(each.visit.day)} (visit {n})" for n, each in enumerate(visits, 1)]
    columns = st.columns(3)
    first, second = (
        visits[labels.index(column.selectbox(name, labels, index))]
        for column, name, index in zip(columns, ("From", "To"), (0, len(labels) - 1), strict=False)
    )
    tasks = [task for task in first.results if task in second.results]
    if not tasks:
        st.info("These visits have no task in common.")
        return
    task = columns[2].selectbox("Task", tasks, format_func=lambda each: each.protocol.name)
    takes = (first.visit.chosen[task], second.visit.chosen[task])
    if takes[0].microphone != takes[1].microphone or takes[0].picture != takes[1].picture:
        st.caption("The microphone or the picture differs, which can itself move these measures.")
    rows = [
        _compared(measure, task, first, second)
        for group in Group
        for measure in measures_for(task)
        if measure.group is group
    ]
    card = history.card
    if card and card.task is task and first.score and second.score:
        before, after = first.score.score, second.score.score
        name = "Model score" + " (demo model)" * card.synthetic
        rows.insert(0, Row([name, f"{before:.2f}", f"{after:.2f}", f"{after - before:+.2f}"]))
    headings = ["Measure", day_text(first.visit.day), day_text(second.visit.day), "Difference"]
    table("two-visits", "Two visits side by side", headings, rows)


def _compared(measure: Measure, task: Task, first: VisitFindings, second: VisitFindings) -> Row:
    before, after = (each.values[task].get(measure.key) for each in (first, second))
    cells = [
        Cell("Not measured", tone="quiet") if value is None else Cell(measure.format(value))
        for value in (before, after)
    ]
    if before is None or after is None:
        return Row([measure.name, *cells, ""])
    return Row([measure.name, *cells, f"{after - before:+z,.{measure.decimals}f}"])

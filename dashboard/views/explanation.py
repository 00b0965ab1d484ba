"""The parts of a score's explanation. Under each plot is how to read it."""

from collections.abc import Sequence

import streamlit as st

from core.clinic.reasons import adding_up, reasons, reasons_sentence, value_text
from core.clinic.scores import EarlierScore
from core.learning.card import Card, Quantiles
from core.learning.explanation import Contribution, Explanation, VoicePlot
from core.learning.methods import ENSEMBLES, Method
from core.learning.score import Score
from dashboard.charts import explanation as charts
from dashboard.charts.explanation import signed
from dashboard.components.table import Cell, Row, table
from dashboard.views.chart import read_chart, show_chart
from dashboard.views.model_text import capitalised, model_name
from dashboard.views.text import answer, count_text, plain

_MOST_STEPS = 9

_VOTING = {
    Method.ENSEMBLE_HARD: "The majority decides, and the result is calibrated.",
    Method.ENSEMBLE_SOFT: "The votes are averaged, and the result is calibrated.",
}
_WEIGHED = "A member that did better in training counts for more."
_ONE_MEMBER = "This score has one member, whose vote is calibrated to give it."


def measures_view(explanation: Explanation, card: Card) -> None:
    score, baseline = _ends(explanation)
    answer(reasons_sentence(explanation, card))
    found = reasons(explanation, card)
    shown = found if len(found) <= _MOST_STEPS else found[: _MOST_STEPS - 1]
    labels, amounts = [r.label for r in shown], [r.amount for r in shown]
    if rest := found[len(shown) :]:
        labels.append(f"The other {len(rest)} together")
        amounts.append(sum(reason.amount for reason in rest))
    total = adding_up(baseline, amounts, score, 2)
    up, down = (sum(abs(a) for a in total.amounts if a * sign > 0) for sign in (1, -1))
    read_chart(
        "What each measure added",
        charts.steps_figure(labels, total, card.positive),
        f"Read it from the top. The starting point is the score {_start(explanation, card)}. "
        "Each bar moves it right, towards the "
        f"{card.positive} group, or left, towards the controls: {total.start:.2f} + {up:.2f} "
        f"\u2212 {down:.2f} = {total.score:.2f}. The shaded middle is indeterminate. A bar shows "
        "what the model relied on, not what caused it.",
    )
    if withheld := sum(each.withheld for each in explanation.contributions):
        st.caption(
            f"{count_text(withheld, 'measure')} could not be taken from this recording. That never "
            "counts towards the controls."
        )
    votes = explanation.votes
    voting = _VOTING.get(card.method, _WEIGHED) if len(votes) > 1 else _ONE_MEMBER
    shares = adding_up(baseline, [vote.amount for vote in votes], score, 2).amounts
    read_chart(
        "How each member voted",
        charts.votes_figure(votes, shares, card.positive),
        "A member is a part of the model that reads one kind of measure. Its vote runs from 0, "
        f"like the controls, to 1. In brackets is what it added to the score. {voting}",
    )


def table_view(explanation: Explanation, card: Card) -> None:
    score, baseline = _ends(explanation)
    parts = explanation.contributions
    total = adding_up(baseline, [part.amount for part in parts], score, 3)
    blank, start = [""] * 3, Cell("Starting point", f"The score {_start(explanation, card)}")
    rows = [
        Row([start, *blank, f"{total.start:.3f}"]),
        *(_row(part, amount, card) for part, amount in zip(parts, total.amounts, strict=True)),
        Row([Cell("Score", "Synthetic model" * card.synthetic), *blank, f"{total.score:.3f}"]),
    ]
    medians = ["Control median", f"{capitalised(card.positive)} median"]
    columns = ["Measure", "This recording", *medians, "Added to the score"]
    table("contributions", "Every measure's contribution", columns, rows)
    st.caption(
        "The last column adds up to the score. Each figure is a Shapley value: what the measure "
        "adds, averaged over the orders in which the measures could be taken into account."
    )


def voice_view(explanation: Explanation, card: Card) -> None:
    voice, positive = explanation.voice, card.positive
    assert voice is not None
    st.write(plain(_voice_sentence(voice, card)))
    left, right = st.columns(2)
    with left:
        read_chart(
            "Which group's axes fit this voice",
            charts.errors_figure(voice, positive),
            "Each mark is a training recording, and the star is this one. An error is what a "
            "group's two axes fail to reconstruct of the voice. Above the line the control axes "
            f"fit better, and below it the {positive} axes. Far from the corner, neither fits.",
        )
    with right:
        read_chart(
            "Its place on the XPC plane",
            charts.plane_figure(voice, positive),
            "Each recording is placed on the two axes of the group that fits it better, never by "
            "its label. Where the two kinds of mark mingle, this plane can't tell them apart.",
        )
    st.subheader("What each group's axes are made of", anchor=False)
    for axis, column in enumerate(st.columns(2)):
        with column:
            show_chart(
                charts.loadings_figure(voice, positive, axis), f"Loadings of axis {axis + 1}"
            )
    st.caption(
        "The loadings: the longer a bar, the more that measure counts on the axis. Where the two "
        "groups' bars differ, their voices vary in different ways. They describe the model, and "
        "are the same for every patient."
    )
    kept = [sum(axes.explained_variance[:2]) for axes in (voice.control, voice.condition)]
    read_chart(
        "How much the axes explain",
        charts.variance_figure(voice, positive),
        f"The two shaded axes are kept. They hold {kept[0]:.0%} of the variation in jitter and "
        f"shimmer among the controls, and {kept[1]:.0%} in the {positive} group. This says how "
        "well they describe each group, not how well they separate the two.",
    )


def out_of_range_view(voice: VoicePlot) -> None:
    read_chart(
        f"{count_text(len(voice.out_of_range), 'measure')} out of range",
        charts.out_of_range_figure(voice.out_of_range),
        "The bar is what the model accepts, which reaches well beyond the nearer training group. "
        "The star is on the side where this recording lies, and is not to scale. The model has "
        "met no such voice, so a score would be a guess.",
    )


def earlier_view(scores: Sequence[EarlierScore]) -> None:
    st.subheader("Earlier scores of this visit", anchor=False)
    columns = ["Model", "Task", "What it said"]
    table("earlier", "Earlier scores", columns, [*map(_earlier_row, scores)])
    st.caption("Kept as a record. Trends use the active model alone, as models' scales differ.")


def _ends(explanation: Explanation) -> tuple[float, float]:
    assert isinstance(explanation.outcome, Score) and explanation.baseline is not None
    return explanation.outcome.score, explanation.baseline


def _start(explanation: Explanation, card: Card) -> str:
    if card.method in ENSEMBLES and len(explanation.votes) > 1:
        return "before any member has voted"
    return f"of a recording midway between the two {'synthetic ' * card.synthetic}groups"


def _row(part: Contribution, amount: float, card: Card) -> Row:
    reference = card.references.get(part.key)

    def median(group: Quantiles | None) -> str:
        return value_text(part.key, group.p50) if group else ""

    value = Cell("Not measured" if part.withheld else "Not a single number", tone="quiet")
    if part.value is not None:
        value = Cell(value_text(part.key, part.value))
    groups = (reference.control, reference.condition) if reference else (None, None)
    return Row([Cell(part.label, part.member), value, *map(median, groups), signed(amount, 3)])


def _voice_sentence(voice: VoicePlot, card: Card) -> str:
    text = "Each training group has two axes of its own, along which its jitter and shimmer vary. "
    if (place := voice.placement) is None:
        text += "They could not be measured in this recording, so it has no star in these plots."
    elif voice.out_of_range:
        text += "The star shows how far this voice lies from both groups."
    elif round(place.control_error, 2) == round(place.condition_error, 2):
        text += f"Both groups' axes fit this voice alike (error {place.control_error:.2f})."
    else:
        own, other = sorted([place.control_error, place.condition_error])
        nearer = card.positive if place.nearer_condition else "control"
        text += f"The {nearer} axes fit this voice better (error {own:.2f} against {other:.2f})."
    if card.method in (*ENSEMBLES, Method.PCA_MLP):
        text += " This method does not score with these axes: the plots only describe the voice."
    elif place and not voice.out_of_range:
        text += " That alone does not decide the score."
    return text + " The training voices are synthetic." * card.synthetic


def _earlier_row(earlier: EarlierScore) -> Row:
    card, outcome = earlier.card, earlier.outcome
    notes = {
        "Synthetic model, which says nothing about health.": card.synthetic,
        "The patient was in its training set.": earlier.trained_on,
        "The recording has been corrected or analysed again since.": earlier.is_outdated,
    }
    note = " ".join(text for text, applies in notes.items() if applies)
    if isinstance(outcome, Score):
        alone = ", on the voice alone" * outcome.voice_only
        said = Cell(f"{outcome.band.label(card.positive)} ({outcome.score:.2f}{alone})", note)
    else:
        said = Cell("Not scored", f"{outcome.reason} {note}", "quiet")
    return Row([Cell(model_name(card), card.method.label), card.task.protocol.name, said])

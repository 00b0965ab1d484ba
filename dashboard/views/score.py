"""A model's score: the sentence, and where it lies among the three bands."""

import html

import streamlit as st

from core.clinic.history import History, VisitFindings
from core.clinic.sentences import TRAINED_ON
from core.learning.card import Card
from core.learning.score import (
    INDETERMINATE_FROM,
    INDETERMINATE_TO,
    Band,
    Score,
    mmse_sentence,
    sentence,
)
from dashboard.views.text import answer


def score_answer(history: History, findings: VisitFindings) -> None:
    card, outcome = history.card, findings.outcome
    if card is None or outcome is None:
        return
    answer(sentence(outcome, card.positive, card.synthetic))
    if isinstance(outcome, Score):
        _scale(outcome, card)
        notes = [mmse_sentence(outcome)] if outcome.mmse is not None else []
        if history.trained_on:
            notes.append(TRAINED_ON)
        if notes:
            st.write(" ".join(notes))


def _scale(score: Score, card: Card) -> None:
    widths = (INDETERMINATE_FROM, INDETERMINATE_TO - INDETERMINATE_FROM, 1 - INDETERMINATE_TO)
    bands = "".join(
        f'<div class="{band}{" reached" * (band is score.band)}" style="width:{width:.0%}">'
        f"{html.escape(band.label(card.positive))}</div>"
        for band, width in zip(Band, widths, strict=True)
    )
    marker = f'<span style="left:{score.score:.1%}">{score.score:.2f}</span>'
    st.html(f'<div class="scale" aria-hidden="true">{marker}{bands}</div>')

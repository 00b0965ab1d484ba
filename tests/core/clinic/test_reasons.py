import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.clinic.reasons import adding_up, reasons, reasons_sentence
from core.learning.explanation import Contribution, Explanation
from core.learning.score import Band, Score
from tests.support.trainees import voice_model


def explanation(*parts):
    found = [
        Contribution(key, name, "", value, value is None, by) for key, name, value, by in parts
    ]
    return Explanation(Score(0.5, Band.INDETERMINATE), 0.5, tuple(found), (), None)


def test_near_copies_count_together_and_the_heavier_side_is_named_first():
    found = explanation(
        ("hnr_db", "Voice clarity", 40.0, -0.15),
        ("jitter_rap_pct", "Jitter over 3 cycles", 1.0, 0.1),
        ("jitter_ddp_pct", "Jitter of differences", 3.0, 0.1),
        ("mattr", "Variety of words", None, 0.05),
        ("f0_mean_hz", "Mean pitch", 150.0, 0.02),
    )
    card = voice_model().card
    assert [(reason.label, reason.amount) for reason in reasons(found, card)][:3] == [
        ("Jitter (2 measures)", 0.2),
        ("Voice clarity (40.0 dB)", -0.15),
        ("Variety of words (not measured)", 0.05),
    ]
    assert reasons_sentence(found, card) == (
        "Jitter (unsteadiness of pitch) and variety of words (which could not be measured) weighed "
        "most towards the dementia group. Voice clarity (40.0 dB, higher than most controls) "
        "pulled the other way."
    )


def test_nothing_is_named_where_nothing_weighed():
    found = explanation(("hnr_db", "Voice clarity", 15.0, 0.004))
    assert reasons_sentence(found, voice_model().card).startswith("No measure weighed")


@given(st.floats(0, 1), st.lists(st.floats(-0.3, 0.3), min_size=1, max_size=40))
def test_the_printed_figures_add_up_and_stay_close(baseline, amounts):
    total = adding_up(baseline, amounts, baseline + sum(amounts), 2)
    assert total.start + sum(total.amounts) == pytest.approx(total.score, abs=1e-9)
    assert total.score == round(baseline + sum(amounts), 2)
    assert total.amounts == pytest.approx(amounts, abs=0.0151)

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from core.measures.catalogue import CATALOGUE
from core.norms.change import Change, NoiseSource, Observation, follow
from core.norms.primary import Primary, primary_values, was_cut_short
from core.tasks import Task


def yearly(*values):
    return [Observation(date(2010 + year, 5, 1), value) for year, value in enumerate(values)]


def test_a_real_change_from_one_visit_is_ten_animals():
    verdicts = [follow(Primary.ANIMALS, yearly(20, now)).verdict for now in (10, 11, 29, 30)]
    assert verdicts == [Change.DECLINE, *[Change.NONE_DETECTED] * 2, Change.IMPROVEMENT]
    assert follow(Primary.ANIMALS, yearly(20, 10)).sentence == (
        "Animal naming: reliable decline. 10 words against a baseline of 20; "
        "measurement noise would explain 11 to 29."
    )


def test_noise_is_published_else_the_cohorts_else_the_patients_own():
    visits = yearly(100, 110, 121, 110)
    assert follow(Primary.LETTERS, visits, 5).latest.band.source is NoiseSource.PUBLISHED
    cohort = follow(Primary.SPEECH_RATE, visits, 5).latest.band
    own = follow(Primary.SPEECH_RATE, visits).latest.band
    assert (cohort.source, own.source) == (NoiseSource.COHORT, NoiseSource.OWN)
    assert own.high == pytest.approx(110 * 1.1 ** (4.303 * (4 / 3) ** 0.5), abs=0.01)


def test_an_own_baseline_needs_three_earlier_visits():
    trend = follow(Primary.SPEECH_RATE, yearly(150, 150, 20))
    assert trend.verdict is Change.NOT_JUDGED
    assert "3 earlier visits, and this patient has 2" in trend.sentence
    assert follow(Primary.ANIMALS, []).verdict is Change.NOT_JUDGED


@pytest.mark.parametrize(
    ("primary", "scale"), [(Primary.PAUSE_SHARE, 100), (Primary.MODEL_SCORE, 1)]
)
def test_a_rise_is_a_decline_and_a_trifle_is_not(primary, scale):
    assert follow(primary, yearly(*[0.2 * scale] * 3, 0.6 * scale)).verdict is Change.DECLINE
    assert follow(primary, yearly(*[0.2 * scale] * 3, 0.21 * scale)).verdict is Change.NONE_DETECTED


@pytest.mark.parametrize("value", [0.0, 1.0])
def test_a_score_that_stays_at_its_limit_has_not_changed(value):
    assert follow(Primary.MODEL_SCORE, yearly(*[value] * 4)).verdict is Change.NONE_DETECTED


def test_a_decline_does_not_become_the_baseline():
    assert follow(Primary.ANIMALS, yearly(22, 10, 11, 10)).verdict is Change.DECLINE
    assert follow(Primary.ANIMALS, yearly(*range(24, 10, -2), 12)).verdict is Change.DECLINE


@pytest.mark.parametrize("counts", [(20, 11, 7), (20, 11, 7, 5), (20, 15, 10), (20, 20, 20, 11)])
def test_visits_in_between_hide_no_decline(counts):
    assert follow(Primary.ANIMALS, yearly(*counts)).verdict is Change.DECLINE
    pauses = yearly(*(40 - count for count in counts))
    assert follow(Primary.PAUSE_SHARE, pauses, 3.6).verdict is Change.DECLINE


def test_a_new_microphone_breaks_only_the_measures_that_it_affects():
    first, second, third = yearly(30, 60, 60)
    visits = [third, replace(second, microphone="Headset"), first]
    assert follow(Primary.SPEECH_RATE, visits, 3).points[1].verdict is Change.IMPROVEMENT
    _, across, back = follow(Primary.PAUSE_SHARE, visits, 3).points
    assert (across.verdict, across.break_reason) == (Change.NOT_JUDGED, "Different microphone")
    assert (back.verdict, back.band.baseline) == (Change.DECLINE, 30)


def test_a_recording_cut_short_is_neither_a_decline_nor_a_baseline():
    first, short, last = yearly(22, 8, 21)
    trend = follow(Primary.ANIMALS, [first, replace(short, cut_short=True), last])
    assert trend.points[1].verdict is Change.NOT_JUDGED
    assert trend.latest.band.baseline == 22


def test_a_visits_primary_values():
    visit = {Task.LETTER_F: {"fluency_correct": 9}, Task.PICTURE: {"words_per_min": 120}}
    assert primary_values(visit, 0.0) == {Primary.SPEECH_RATE: 120, Primary.MODEL_SCORE: 0.0}
    visit[Task.LETTER_L] = {"fluency_correct": 7, "fluency_time_s": 30}
    assert primary_values(visit)[Primary.LETTERS] == 16
    assert [primary for primary in Primary if was_cut_short(primary, visit)] == [Primary.LETTERS]


def test_primary_measures_are_in_the_catalogue():
    assert {primary.measure_key for primary in Primary} - {None} <= CATALOGUE.keys()


@pytest.mark.parametrize("primary", [Primary.ANIMALS, Primary.SPEECH_RATE])
def test_about_one_in_twenty_unchanged_people_is_flagged(primary):
    people = (
        np.random.default_rng(0).normal(100, primary.traits.published_sem or 12, (2000, 4)).tolist()
    )
    flagged = [follow(primary, yearly(*p)).verdict is not Change.NONE_DETECTED for p in people]
    assert 0.025 < np.mean(flagged) < 0.07

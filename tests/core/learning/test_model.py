from dataclasses import replace

import numpy as np
import pytest

from core.learning.dataset import Dataset
from core.learning.methods import ENSEMBLES, Method, Protocol
from core.learning.predictor import Voter
from core.learning.score import Band, Score, Unscored, sentence
from core.learning.train import train
from core.learning.transformers import PERTURBATION, VOICE
from core.measures.catalogue import Group, keys_of
from core.speech.transcript import TranscriptSource
from core.tasks import Task
from tests.support.cohorts import INPUTS, cohort, cohort_table, inputs_of

AS_TRAINED = (Task.PICTURE, TranscriptSource.AUTOMATIC)
NO_WORDS = (Task.PICTURE, None)
THREE = Protocol(folds=3)
WORDS = keys_of(Group.TIMING) + keys_of(Group.LANGUAGE)


@pytest.fixture
def row(dataset):
    return inputs_of(dataset.table[:1])[0]


def without(inputs, keys):
    return {key: value for key, value in inputs.items() if key not in keys}


@pytest.mark.parametrize("method", Method)
def test_new_people_score_with_their_group(trained, method):
    new = cohort_table(60, 1, dict.fromkeys(INPUTS[:-1], 3.5), seed=9)
    scores = trained(method).score_many((inputs, *AS_TRAINED) for inputs in inputs_of(new))
    assert np.mean((np.array([s.score for s in scores]) > 0.5) == new.label) > 0.75


@pytest.mark.parametrize("conditions", [AS_TRAINED, NO_WORDS])
@pytest.mark.parametrize("method", Method)
def test_contributions_add_up_to_the_score(trained, row, method, conditions):
    model, inputs = trained(method), without(row, ["hnr_db", WORDS[0]])
    found = model.explain(inputs, *conditions)
    assert found.outcome == model.score(inputs, *conditions)
    for parts in (found.contributions, found.votes):
        assert found.baseline + sum(p.amount for p in parts) == pytest.approx(found.outcome.score)
    assert not any("_" in each.label for each in found.contributions)
    assert all(each.amount == 0 for each in found.contributions if each.withheld)


def test_the_explanation_names_the_one_measure_that_differs(trained):
    model = trained(Method.COMBINED)
    members = model.parts.predictor.members
    inputs = {k: v for m in members for k, v in zip(m.columns, m.midpoint, strict=True)}
    inputs["hnr_db"] -= 3
    first, *others = model.explain(inputs, *AS_TRAINED).contributions
    assert (first.label, first.member) == ("Voice clarity", "Voice")
    assert first.amount > 0
    assert all(each.amount == pytest.approx(0) for each in others)


def test_scores_and_mmse_intervals_hold_for_new_people():
    table = cohort_table(2200, 1, {"timing": 1.2, "language": 1.2}, mmse=True, inputs=INPUTS[:3])
    model, new = train(Dataset(table[:200]), protocol=THREE), table[200:]
    found = model.score_many((inputs, *AS_TRAINED) for inputs in inputs_of(new))
    scores, low, high = np.array([(s.score, *s.mmse_interval) for s in found]).T
    assert 0.85 <= np.mean((low <= new.mmse) & (new.mmse <= high)) <= 0.95
    for band in Band:
        inside = np.array([s.band is band for s in found])
        assert new.label[inside].mean() == pytest.approx(scores[inside].mean(), abs=0.08)


def test_a_model_that_learnt_nothing_stays_indeterminate_and_is_refused():
    dataset = cohort(100, seed=1)
    model = train(dataset, protocol=THREE)
    scores = model.score_many((inputs, *AS_TRAINED) for inputs in inputs_of(dataset.table))
    assert np.mean([score.band is Band.INDETERMINATE for score in scores]) > 0.95
    assert "does not beat chance" in model.card.refusal


def test_the_majority_outvotes_one_confident_member():
    votes = np.array([[0.1, 0.1, -9.0]])
    assert Voter("soft")(votes) < 0 < Voter("hard")(votes)


def test_a_batch_equals_its_single_scores(trained, dataset):
    model = trained(Method.COMBINED)
    conditions = [AS_TRAINED, NO_WORDS, (Task.VOWEL, None)] * 400
    batch = [(x, *c) for x, c in zip(inputs_of(dataset.table) * 15, conditions, strict=True)]
    for recording, outcome in list(zip(batch, model.score_many(batch), strict=True))[::41]:
        single = model.score(*recording)
        assert sentence(outcome, "") == sentence(single, "")
        assert getattr(outcome, "mmse", None) == getattr(single, "mmse", None)


def test_another_task_or_transcript_source_is_not_scored(trained, row):
    model, hand_coded = trained(Method.COMBINED), (Task.PICTURE, TranscriptSource.HAND_CODED)
    assert "sustained vowel" in model.score(row, Task.VOWEL, None).reason
    assert "hand-coded" in model.score(row, *hand_coded).reason
    assert isinstance(trained(Method.CPCA_LR).score(row, *hand_coded), Score)


def test_without_a_transcript_the_voice_scores_under_its_own_calibration(trained, row):
    found = trained(Method.COMBINED).score(row, *NO_WORDS)
    assert (found.voice_only, found.mmse) == (True, None)
    assert found.score == pytest.approx(trained(Method.CPCA_LR).score(row, *NO_WORDS).score)
    assert sentence(found, "dementia").startswith("On the voice alone")


def test_a_voice_member_at_chance_gives_a_reason_unless_it_is_the_demo(row):
    dataset = cohort(60, 1, {"language": 3})
    model = train(dataset, protocol=THREE)
    assert model.card.refusal is None
    assert "no better than chance" in model.score(row, *NO_WORDS).reason
    demo = train(replace(dataset, synthetic=True), protocol=THREE)
    assert "synthetic" in demo.card.refusal
    assert demo.score(row, *NO_WORDS).voice_only


def test_a_clinic_cannot_activate_a_model_of_hand_coded_transcripts(trained):
    card = trained(Method.COMBINED).card
    assert card.refusal is None
    assert "hand-coded" in replace(card, transcript_source=TranscriptSource.HAND_CODED).refusal


def test_scenario_s4_ignores_the_measures_that_only_the_axes_read(dataset, trained, row):
    def amount(model):
        found = model.explain(row, *AS_TRAINED).contributions
        return next(each.amount for each in found if each.key == "shimmer_apq11_pct")

    assert amount(train(dataset, Method.CPCA_LR, THREE, scenario="S4")) == pytest.approx(0)
    assert abs(amount(trained(Method.CPCA_LR))) > 1e-9


def test_a_confounded_model_is_refused_with_what_to_try():
    refusal = train(cohort(120, 1, {"room": 2}), protocol=THREE).card.refusal
    assert "background noise alone does better" in refusal
    assert "leave out the members that listen to sound" in refusal


@pytest.mark.parametrize("mostly_withheld_in", [0, 1])
def test_withholding_may_count_towards_the_condition_and_never_against(row, mostly_withheld_in):
    table = cohort_table(120, 1, {"timing": 1.5, "language": 1})
    language = keys_of(Group.LANGUAGE)
    table.loc[(table.label == mostly_withheld_in) & (table.index % 3 > 0), language] = np.nan
    found = train(Dataset(table), protocol=THREE).explain(without(row, language), *AS_TRAINED)
    vote = next(vote for vote in found.votes if vote.member == "Language")
    assert vote.score >= 0.5
    assert vote.amount > 0.02 if mostly_withheld_in else vote.amount >= 0


def test_withheld_members_do_not_block_the_score_until_nothing_is_left(trained, row):
    model = trained(Method.COMBINED)
    assert isinstance(model.score(without(row, WORDS), *AS_TRAINED), Score)
    assert isinstance(model.score(without(row, VOICE), *AS_TRAINED), Score)
    assert "None of the measures" in model.score({"hnr_db": np.nan}, *AS_TRAINED).reason


@pytest.mark.parametrize("method", [Method.CPCA_MLP, Method.ENSEMBLE_SOFT, Method.COMBINED])
@pytest.mark.parametrize(
    ("factor", "scored"), [(0.002, False), (0.6, True), (1.7, True), (12, False)]
)
def test_only_a_voice_far_outside_both_groups_is_refused(trained, row, method, factor, scored):
    inputs = row | {key: row[key] * factor for key in PERTURBATION}
    found = trained(method).explain(inputs, *AS_TRAINED)
    assert isinstance(found.outcome, Score) is scored
    assert bool(found.voice.out_of_range) is not scored
    assert all(not each.low <= each.value <= each.high for each in found.voice.out_of_range)
    assert len(found.voice.control.points) == 40
    if factor > 10:
        assert "far outside" in found.outcome.reason
        assert found.voice.placement.xpc1 > 3 * max(p.xpc1 for p in found.voice.condition.points)


def test_compare_features_are_preferred_and_then_required():
    table = cohort_table(24, 1, {"acoustic": 3}, inputs=["voice", "acoustic", "disfluency"])
    table = table.join(table.filter(like="acoustic_").add_prefix("compare_"))
    model, inputs = train(Dataset(table), Method.ENSEMBLE_SOFT, THREE), inputs_of(table)[0]
    assert model.card.acoustic_set == "compare"
    assert isinstance(model.score(inputs, *AS_TRAINED), Score)
    lacking = {key: value for key, value in inputs.items() if not key.startswith("compare_")}
    assert "openSMILE" in model.score(lacking, *AS_TRAINED).reason


def test_the_card_describes_the_groups_and_the_retest_spread(trained, dataset):
    card, table = trained(Method.COMBINED).card, dataset.table
    controls, reference = table[table.label == 0], card.references["hnr_db"]
    assert reference.control.p50 == pytest.approx(controls.hnr_db.median())
    assert reference.condition.p75 < reference.control.p25
    pooled = np.sqrt(controls.groupby("participant").hnr_db.var().mean())
    assert (reference.retest.sd, reference.retest.degrees_of_freedom) == pytest.approx((pooled, 20))
    assert 0 < card.score_retest.sd < 0.15
    assert train(cohort(20), protocol=THREE).card.score_retest is None


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (0.29, "resembles the control group of the training cohort"),
        (0.31, "does not clearly resemble either"),
        (0.71, "resembles the parkinson group of the training cohort"),
    ],
)
def test_a_score_in_words(value, words):
    score = Score(value, Band.of(value), 24.0, (20.0, 28.0))
    assert words in sentence(score, "parkinson")
    assert "synthetic" in sentence(score, "parkinson", synthetic=True)
    assert sentence(Unscored("Too short."), "parkinson") == "Not scored. Too short."


@pytest.mark.parametrize("method", ENSEMBLES)
def test_an_ensembles_member_is_credited_in_the_direction_of_its_vote(trained, method):
    for inputs in inputs_of(cohort_table(12, seed=3)):
        found = trained(method).explain(inputs, *AS_TRAINED)
        assert Band.of(found.baseline) is Band.INDETERMINATE
        for vote in found.votes:
            assert vote.amount * (vote.score - 0.5) >= 0 or abs(vote.score - 0.5) < 0.1


@pytest.mark.parametrize("with_age", [0, 20])
def test_leaving_out_the_ages_does_not_get_a_model_of_age_activated(with_age):
    table = cohort_table(100, signal={"age": 2}, inputs=["voice"])
    table.loc[with_age:, "age"] = np.nan
    card = train(Dataset(table), Method.CPCA_LR, THREE).card
    assert card.result.verdict.beats_chance
    assert "age and background noise could not be checked" in card.verdict
    assert "Give everybody's age" in card.refusal


def test_a_corpus_that_was_matched_for_age_needs_no_ages():
    table = cohort_table(80, signal={"voice": 3}).drop(columns=["age", "sex"])
    card = train(Dataset(table, age_matched=True), Method.CPCA_LR, THREE).card
    assert card.refusal is None
    assert "matched its groups for age" in card.verdict


def with_silences_in(rows, table):
    table.loc[rows:, table.columns.str.startswith("silence")] = np.nan
    return Dataset(table)


@pytest.mark.parametrize("rows", [0, 6])
def test_a_card_says_when_noise_went_unchecked(rows):
    dataset = with_silences_in(rows, cohort_table(60, signal={"voice": 4, "language": 3}))
    card = train(dataset, Method.CPCA_LR, THREE).card
    assert card.refusal is None
    assert "adds to what age and sex already predict" in card.verdict
    assert "background noise could not be checked" in card.verdict
    assert "silence" in card.evaluation.not_run.keys() - card.evaluation.controls.keys()
    assert "may have learnt the recording room" in card.caveats[0]
    assert not train(dataset, protocol=THREE, without_sound=True).card.caveats


def test_too_few_silences_to_clear_a_model_can_still_refuse_it():
    dataset = with_silences_in(90, cohort_table(120, 1, {"room": 2}))
    refusal = train(dataset, protocol=THREE).card.refusal
    assert "not shown to add to what age, sex and background noise" in refusal
    assert "too few recordings give background noise" in refusal


def test_a_few_sexes_do_not_count_as_a_check():
    table = cohort_table(60, signal={"voice": 4})
    table.loc[6:, "sex"] = None
    verdict = train(Dataset(table), Method.CPCA_LR, THREE).card.verdict
    assert "adds to what age and background noise already predict" in verdict
    assert "sex could not be checked" in verdict


def test_an_mmse_no_better_than_the_mean_is_withheld(trained, row):
    table = cohort_table(60, signal={"timing": 3})
    table["mmse"] = np.random.default_rng(1).integers(15, 31, 60)
    model = train(Dataset(table), protocol=THREE)
    assert model.card.result.mmse.rmse > model.card.result.mmse.baseline_rmse
    found = model.score(row, *AS_TRAINED)
    assert (found.mmse, found.mmse_interval) == (None, None)
    assert "none is shown for a patient" in model.card.caveats[0]
    assert trained(Method.COMBINED).score(row, *AS_TRAINED).mmse is not None
    assert not trained(Method.COMBINED).card.caveats

"""Known answers, one cohort each. `benchmarks/known_answers.py` repeats them over many."""

import json

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.learning.dataset import Dataset
from core.learning.evaluate import evaluate
from core.learning.experiment import Experiment, Request
from core.learning.methods import ENSEMBLES, Method, Protocol
from tests.support.cohorts import cohort, cohort_table

THREE = Protocol(folds=3)
MEMBERS = {
    "voice": "Voice",
    "timing": "Timing",
    "language": "Language",
    "disfluency": "Disfluency",
    "acoustic": "Acoustics",
    "interventions": "Interventions",
}


def combined(dataset, protocol=THREE, **options):
    return evaluate(dataset, [Method.COMBINED], protocol, **options).methods[Method.COMBINED]


@pytest.fixture(scope="module")
def everything():
    return evaluate(cohort(150, 1, dict.fromkeys(MEMBERS, 1.4), mmse=True), protocol=THREE)


def test_every_method_finds_a_planted_difference_and_loses_it_when_shuffled(everything):
    assert set(everything.methods) == set(Method)
    for result in everything.methods.values():
        assert result.auc > 0.7
        assert result.verdict.passes
        assert 0.33 < result.shuffled.auc < 0.67


@pytest.mark.parametrize("method", [*ENSEMBLES, Method.COMBINED])
def test_joined_members_beat_the_best_one_and_predict_the_mmse(everything, method):
    result = everything.methods[method]
    assert len(result.members) == 3
    assert result.auc > max(member.auc for member in result.members.values())
    assert result.mmse.rmse < 0.95 * result.mmse.baseline_rmse
    assert 0.85 <= result.mmse.coverage <= 0.95


def test_the_json_has_the_documented_keys(everything):
    document = json.loads(json.dumps(everything.to_json(), allow_nan=False))
    assert (document["participants"], document["recordings"]) == (150, 150)
    assert set(document["controls"]) == {"age_sex", "silence", "shuffled"}
    network = document["methods"]["cpca-mlp"]
    assert network["auc_ci"][0] < network["auc"] < network["auc_ci"][1]
    assert sum(network["confusion"].values()) == 150
    losses = network["learning_curves"]["Voice"]["training_loss"]
    assert len(losses) == 100
    assert losses[-1] < losses[0]


def test_subgroups_bands_and_bins_each_hold_everybody(everything):
    result = everything.methods[Method.COMBINED]
    counts = {group.name: group.recordings for group in result.subgroups}
    assert counts.pop("Women") + counts.pop("Men") == sum(counts.values()) == 150
    assert sum(band.control + band.condition for band in result.bands) == 150
    assert sum(each.recordings for each in result.calibration) == 150
    assert result.calibration[0].observed < 0.2 < 0.8 < result.calibration[-1].observed


def test_the_papers_tables_agree_with_the_methods(everything):
    tables = {(t.paper[:3], t.title.split(":")[0]): t for t in everything.paper_tables}
    assert len(tables) == 9
    assert all(len(row) == len(t.columns) for t in tables.values() for row in t.rows)
    tay = (Method.CPCA_LR, Method.CPCA_SVM, Method.CPCA_MLP)
    accuracy = {method: f"{result.accuracy:.2f}" for method, result in everything.methods.items()}
    assert [row[1] for row in tables["Tay", "Table 5"].rows] == [accuracy[m] for m in tay]
    assert tables["Sar", "Tables 3 and 5"].rows[0][1] == accuracy[Method.ENSEMBLE_HARD]


@pytest.mark.parametrize("planted", MEMBERS)
def test_a_member_finds_the_signal_in_its_own_input_and_no_other(planted):
    method = Method.COMBINED if planted in list(MEMBERS)[:3] else Method.ENSEMBLE_SOFT
    found = evaluate(cohort(120, 1, {planted: 2.5}), [method], THREE).methods[method].members
    assert found.pop(MEMBERS[planted]).auc > 0.8
    assert all(0.3 < other.auc < 0.67 for other in found.values())


def test_labels_that_only_a_persons_identity_predicts_give_chance():
    methods = [m for m in Method if m is not Method.ENSEMBLE_LEARNT]
    found = evaluate(cohort(50, visits=3, visit_sd=0.02), methods, THREE)
    for result in found.methods.values():
        assert 0.27 < result.auc < 0.7
        assert not result.verdict.beats_chance


@pytest.mark.parametrize("method", [Method.CPCA_LR, Method.COMBINED])
def test_pooling_small_uneven_folds_does_not_fall_below_chance(method):
    protocol = Protocol(leave_one_out=method is Method.CPCA_LR, folds=4)
    request = Request([method], protocol, 0, without_sound=False, for_bundle=True)
    aucs = []
    for seed in range(25):
        dataset = cohort(26, seed=seed, inputs=["voice", "timing"], condition_share=0.35)
        experiment = Experiment(dataset, request, None)
        votes, ill = experiment.votes(method, experiment.plan.tested), dataset.labels == 1
        aucs.append(np.mean(votes[ill, None] > votes[~ill]))
    assert 0.42 < np.mean(aucs) < 0.58


@pytest.mark.parametrize(
    ("confound", "control", "words"),
    [
        ("age", "age_sex", "age and sex alone do better"),
        ("room", "silence", "noise alone does better"),
    ],
)
def test_a_confound_is_caught_by_its_control(confound, control, words):
    found = evaluate(cohort(150, 1, {confound: 2}), [Method.COMBINED], THREE)
    verdict = found.methods[Method.COMBINED].verdict
    assert found.controls[control].auc > 0.85
    assert verdict.beats_chance
    assert not verdict.passes
    assert words in verdict.sentence


def test_a_real_signal_passes_beside_an_age_difference():
    assert combined(cohort(150, 1, {"age": 0.8, "language": 2})).verdict.passes


def test_leaving_out_sound_removes_the_rooms_signal():
    result = combined(cohort(150, 1, {"room": 2}), without_sound=True)
    assert set(result.members) == {"Timing", "Language"}
    assert not result.verdict.beats_chance


def test_a_test_split_is_reported_on_and_never_learnt_from():
    table = cohort_table(120, 1, {"timing": 3}, mmse=True).assign(
        split=["train", "train", "test"] * 40
    )
    table.loc[table.split == "test", "label"] ^= 1
    result = combined(Dataset(table))
    assert sum(vars(result.confusion).values()) == result.mmse.recordings == 40
    assert result.cross_validated.auc > 0.9
    assert result.auc < 0.1
    assert not result.verdict.passes


def test_a_missing_mmse_leaves_a_row_out_of_the_regression_only():
    table = cohort_table(60, 1, {"timing": 2}, mmse=True)
    whole = combined(Dataset(table))
    table.loc[:14, "mmse"] = np.nan
    holed = combined(Dataset(table))
    assert (holed.auc, holed.mmse.recordings) == (whole.auc, 45)
    table.loc[:50, "mmse"] = np.nan
    assert "9 people" in evaluate(Dataset(table), [Method.COMBINED], THREE).not_run["mmse"]


def test_what_a_cohort_cannot_feed_is_named():
    table = cohort_table(20, inputs=["timing"]).drop(columns=["age", "sex"])
    found = evaluate(Dataset(table), protocol=THREE)
    assert list(found.methods) == [Method.COMBINED]
    assert {"cpca-lr", "ensemble-hard", "Voice", "age_sex", "silence"} <= set(found.not_run)
    assert "could not be checked" in found.methods[Method.COMBINED].verdict.sentence


@pytest.mark.parametrize("methods", [[Method.CPCA_SVM], None])
def test_a_missing_column_is_named(methods):
    table = cohort_table(20, inputs=["voice"]).drop(columns="hnr_db")
    with pytest.raises(InputError, match="no values for hnr_db"):
        evaluate(Dataset(table), methods)


@pytest.mark.filterwarnings("error")
def test_the_smallest_cohort_with_holes_and_constants_runs_with_progress():
    table = cohort_table(10).assign(f0_mean_hz=100.0)
    table.iloc[0, 2:] = np.nan
    shares = []
    found = evaluate(
        Dataset(table), None, Protocol(2), progress=lambda share, _: shares.append(share)
    )
    json.dumps(found.to_json(), allow_nan=False)
    assert len(found.methods) == 8
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_forty_peoples_voices_do_not_give_the_papers_accuracy(shared):
    table = pd.read_csv(shared / "parkinson-tables" / "sakar.csv")
    result = combined(Dataset(table.assign(label=(table.label != "control") * 1)), Protocol())
    assert 0.45 < result.accuracy < 0.65
    assert not result.verdict.beats_chance

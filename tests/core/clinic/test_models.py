from dataclasses import replace
from datetime import date
from importlib.util import find_spec

import pytest

from core.clinic import models
from core.clinic.history import get_history
from core.clinic.queue import next_job
from core.clinic.scores import earlier_scores, explain_result, rescore_some, rescoring_progress
from core.clinic.training import discard_training, request_training
from core.clinic.training_request import TrainingRequest
from core.clinic.training_set import get_training_set
from core.clinic.vocabulary import Stage
from core.errors import ForbiddenError, InputError
from core.learning.bundle import load_bundle, with_id, zip_bundle
from core.learning.dataset import Dataset
from core.learning.methods import Method, Protocol
from core.learning.train import train
from core.speech.transcript import TranscriptSource
from core.tasks import Task
from tests.support.clinics import analysed, new_patient
from tests.support.cohorts import cohort_table
from tests.support.needs import require
from tests.support.trainees import age_model, voice_model


def altered(**changes):
    model = voice_model()
    return with_id(replace(model, card=replace(model.card, **changes)))


def rescore(clinic):
    while rescore_some(clinic):
        pass


@pytest.mark.both_databases
def test_activating_rescores_the_history_and_keeps_the_earlier_scores(clinic):
    patient = new_patient(clinic)
    analysed(clinic, patient, date(2023, 1, 1), hnr_db=19)
    models.install(clinic, voice_model())
    analysed(clinic, patient, date(2024, 1, 1), hnr_db=11)
    rescore(clinic)
    first = [score for _, score in get_history(clinic, patient.id).scores]
    assert first[0].score < first[1].score

    models.install(clinic, voice_model(seed=1))
    assert get_history(clinic, patient.id).scores == []
    assert rescoring_progress(clinic) == (0, 1)
    rescore(clinic)
    history = get_history(clinic, patient.id)
    assert rescoring_progress(clinic) == (1, 1)
    assert [model.is_active for model in models.list_models(clinic)] == [True, False]
    for (findings, score), before in zip(history.scores, first, strict=True):
        result = findings.results[history.card.task]
        alone = voice_model(seed=1).score(result.measured.values, history.card.task, None)
        assert alone == explain_result(clinic, history.card.id, result.id).outcome
        # Scoring in a batch may round the last digit differently.
        assert score == replace(alone, score=pytest.approx(alone.score, abs=1e-12))
        [earlier] = earlier_scores(clinic, findings.visit, history.card)
        assert (earlier.card.id, earlier.outcome) == (voice_model().card.id, before)


def test_deactivating_hides_the_scores_and_a_model_that_has_scored_stays(clinic):
    patient, model_id = new_patient(clinic), voice_model().card.id
    models.install(clinic, voice_model())
    analysed(clinic, patient)
    models.deactivate(clinic, model_id)
    assert get_history(clinic, patient.id).scores == []
    unused = models.add_model(clinic, voice_model(seed=1))
    models.remove_model(clinic, unused)
    with pytest.raises(InputError, match="has scored"):
        models.remove_model(clinic, model_id)
    assert [model.card.id for model in models.list_models(clinic)] == [model_id]


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (age_model, "matched for age.*leave out the members that listen to sound"),
        (lambda: altered(synthetic=True), "synthetic voices"),
        (lambda: altered(transcript_source=TranscriptSource.HAND_CODED), "hand-coded"),
    ],
)
def test_a_real_clinic_refuses_by_every_route(clinic, make, why):
    with pytest.raises(InputError, match=why):
        models.install(clinic, make())
    assert models.list_models(clinic) == []
    with pytest.raises(InputError, match=why):
        models.activate(clinic, models.import_model(clinic, zip_bundle(make())))
    assert models.get_active_model(clinic) is None


def test_the_demo_takes_synthetic_models_only_and_loses_its_own_in_a_real_clinic(clinic):
    demo = replace(clinic, is_demo=True)
    with pytest.raises(InputError, match="synthetic models only"):
        models.install(demo, voice_model())
    models.install(demo, altered(synthetic=True))
    models.deactivate_if_refused(demo)
    assert models.get_active_model(demo)
    models.deactivate_if_refused(clinic)
    assert models.get_active_model(clinic) is None


def test_a_model_of_compare_features_has_its_task_measured_again(clinic):
    require(find_spec("opensmile"), "the compare extra is not installed")
    patient = new_patient(clinic)
    analysed(clinic, patient, task=Task.VOWEL)
    picture = analysed(clinic, patient)
    signal = {"acoustic": 4, "disfluency": 4}
    table = cohort_table(40, signal=signal, inputs=list(signal))
    dataset = Dataset(table.rename(columns=lambda name: name.replace("acoustic_", "compare_")))
    models.install(clinic, train(dataset, Method.ENSEMBLE_SOFT, Protocol(folds=2)))
    job = next_job(clinic, Stage.VOICE)
    assert (job.recording_id, job.setup.compare, job.in_backlog) == (picture.id, True, True)
    assert next_job(clinic, Stage.VOICE, [picture.id]) is None


def test_an_export_imports_as_the_same_model_once(clinic):
    model_id = models.add_model(clinic, voice_model())
    exported = models.export_model(clinic, model_id)
    assert load_bundle(exported).card == voice_model().card
    assert models.import_model(clinic, exported) == model_id
    assert len(models.list_models(clinic)) == 1
    with pytest.raises(InputError, match="not a Cogvox model"):
        models.import_model(clinic, b"participant,label")


def test_a_clinician_reads_the_models_and_changes_none(clinic):
    model_id = models.add_model(clinic, voice_model())
    clinician = replace(clinic, is_administrator=False)
    for act, argument in [
        (models.install, voice_model()),
        (models.import_model, zip_bundle(voice_model())),
        (request_training, TrainingRequest()),
        (get_training_set, TrainingRequest()),
        (discard_training, "any"),
        *(
            (act, model_id)
            for act in (
                models.activate,
                models.deactivate,
                models.export_model,
                models.remove_model,
            )
        ),
    ]:
        with pytest.raises(ForbiddenError):
            act(clinician, argument)
    assert [model.is_active for model in models.list_models(clinician)] == [False]

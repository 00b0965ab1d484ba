from dataclasses import replace
from datetime import date, timedelta

import pytest

from core.clinic.patients import PatientDetails, get_patient, search, update_patient
from core.clinic.recordings import mark_reviewed
from core.errors import ConflictError, InputError, NotFoundError
from core.tasks import Task
from tests.support.clinics import analysed, naming, new_patient


def names(clinic, query=""):
    return [patient.name for patient in search(clinic, query)[0]]


def test_search_ignores_case_accents_and_order_and_takes_wildcards_as_text(clinic):
    new_patient(clinic, name="José García", record_number="007")
    new_patient(clinic, name="100% Test", record_number="B", born=date(1950, 1, 1))
    for query in ("GARCIA, jose", "007", "1949"):
        assert names(clinic, query) == ["José García"]
    assert names(clinic, "%") == ["100% Test"]
    assert names(clinic, "_") == names(clinic, "' OR 1=1 --") == []


@pytest.mark.parametrize(
    ("details", "reason"),
    [
        ({"name": "  "}, "name is missing"),
        ({"name": "x" * 201}, "longer than 200"),
        ({"record_number": "ab 1"}, "Another patient has this record number"),
        ({"born": date.today() + timedelta(days=2)}, "date of birth"),
        ({"education_years": 31}, "education"),
    ],
)
def test_impossible_details_are_refused(clinic, details, reason):
    new_patient(clinic, record_number="AB1")
    with pytest.raises(InputError, match=reason):
        new_patient(clinic, **details)
    assert search(clinic)[1] == 1


def test_an_edit_to_a_record_that_has_changed_is_refused(clinic):
    patient = new_patient(clinic)
    seen = PatientDetails.of(patient)
    update_patient(clinic, patient.id, patient.revision, replace(seen, name="First"))
    with pytest.raises(ConflictError):
        update_patient(clinic, patient.id, patient.revision, replace(seen, name="Second"))
    assert get_patient(clinic, patient.id).name == "First"


@pytest.mark.parametrize("address", ["", "0" * 32, "\0"])
def test_a_mistyped_address_finds_nobody(clinic, address):
    with pytest.raises(NotFoundError):
        get_patient(clinic, address)


def test_those_who_need_attention_come_first(clinic):
    today, long_ago = date.today(), date.today() - timedelta(days=400)
    visits = {
        "A seen lately": [(today, 20)],
        "B overdue": [(long_ago, 20)],
        "C unreviewed": [(today, 20)],
        "D declining": [(long_ago, 22), (today, 8)],
    }
    for name, counts in visits.items():
        patient = new_patient(clinic, name=name)
        for day, count in counts:
            recording = analysed(clinic, patient, day, Task.ANIMALS, naming(count))
            if "unreviewed" not in name:
                mark_reviewed(clinic, recording.id, 1)
    assert names(clinic) == [*reversed(visits)]
    assert search(clinic)[0][0].latest_result.startswith("Below the expected range")

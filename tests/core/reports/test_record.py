import io
import json
from dataclasses import replace
from zipfile import ZipFile

import pytest

from core.audio.sound import Span
from core.clinic.audit import AuditFilter, read_log
from core.clinic.recordings import save_corrections
from core.clinic.signed_reports import signed_pdf
from core.reports.pdf.draft import get_draft
from core.reports.pdf.signing import sign
from core.reports.record import record_zip
from core.speech.corrections import Corrections, Rewrite
from tests.support.clinics import analysed, new_patient

VISIT = "visit-01-2024-06-01"


@pytest.mark.both_databases
def test_the_whole_record_holds_all_of_one_patient_and_nothing_of_another(clinic):
    patient, other = new_patient(clinic, name="Ada Sample"), new_patient(clinic, name="Quixley")
    take = analysed(clinic, patient)
    analysed(clinic, other)
    save_corrections(clinic, take.id, take.revision, Corrections((Rewrite(Span(10, 12), "Oops."),)))
    report = sign(clinic, get_draft(clinic, take.visit_id), "Dr One", "As expected.")
    archive = ZipFile(io.BytesIO(record_zip(clinic, patient.id)))
    files = {name: archive.read(name) for name in archive.namelist()}

    assert files[f"{VISIT}/1-picture.wav"] == clinic.audio_path(take.audio_name).read_bytes()
    assert files[f"{VISIT}/signed-report-1.pdf"] == signed_pdf(clinic, report.id)
    assert b"Patient: Oops.\nExaminer: Anything else?" in files[f"{VISIT}/1-picture.txt"]
    assert not [
        name for name, data in files.items() if b"Quixley" in data or other.id.encode() in data
    ]
    record = json.loads(files["record.json"])
    assert (record["name"], record["consent_to_train"]) == ("Ada Sample", True)
    (recording,) = record["visits"][0]["recordings"]
    assert "falls" in json.dumps(recording["results"][0]["hearing"])
    assert "Oops" in json.dumps(recording["review"])
    listed = {*recording["files"], record["visits"][0]["signed_reports"][0]["file"]}
    assert set(files) == listed | {"README.txt", "record.json", "visits.xlsx", "fhir.json"}
    assert record["audit_log"][-1]["subject"] == "signed report"
    assert read_log(clinic, AuditFilter(patient_id=patient.id))[0][0].subject == "whole record"


def test_without_kept_audio_or_the_right_to_read_the_audit_log(clinic):
    patient = new_patient(clinic, consent_to_keep_audio=False)
    analysed(clinic, patient)
    archive = ZipFile(io.BytesIO(record_zip(replace(clinic, is_administrator=False), patient.id)))
    in_visit = [name for name in archive.namelist() if name.startswith(VISIT)]
    assert in_visit == [f"{VISIT}/1-picture.txt", f"{VISIT}/1-picture.cha"]
    assert "audit_log" not in json.loads(archive.read("record.json"))

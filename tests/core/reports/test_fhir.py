import json
import re
from base64 import b64decode
from datetime import date

from fhir.resources.R4B.bundle import Bundle

from core.clinic.audit import AuditFilter, read_log
from core.clinic.signed_reports import signed_pdf
from core.measures.catalogue import CATALOGUE
from core.reports.fhir.bundle import fhir_json
from core.reports.fhir.elements import quantity
from core.reports.pdf.draft import get_draft
from core.reports.pdf.signing import sign
from tests.support.clinics import new_patient
from tests.support.records import amend, animals_visit, whole_visit, with_demo_model


def resources(clinic, patient, kind):
    entries = json.loads(fhir_json(clinic, patient.id))["entry"]
    return [each["resource"] for each in entries if each["resource"]["resourceType"] == kind]


def by_code(elements):
    return {element["code"]["coding"][0]["code"]: element for element in elements}


def test_the_bundle_is_valid_whole_and_the_same_each_time(clinic):
    patient = new_patient(clinic, name="王秀英", record_number="007")
    whole_visit(clinic, patient, mmse=0, moca=19)
    text = fhir_json(clinic, patient.id).decode()
    bundle = Bundle.model_validate_json(text)
    first = bundle.entry[0].resource
    assert (first.name[0].text, first.identifier[0].value) == ("王秀英", "007")
    assert (first.gender, first.birthDate) == ("female", date(1949, 3, 1))
    addresses = [entry.fullUrl for entry in bundle.entry]
    assert len(set(addresses)) == len(addresses)
    assert set(re.findall(r'"reference": "(.+?)"', text)) == set(addresses[:-1])
    assert not re.search(r': (null|""|\[\]|\{\})', text)
    assert json.loads(text)["entry"] == json.loads(fhir_json(clinic, patient.id))["entry"]
    assert read_log(clinic, AuditFilter(patient_id=patient.id))[0][0].subject == "FHIR bundle"

    found = by_code(resources(clinic, patient, "Observation"))
    assert found["72106-8"]["valueQuantity"] == quantity(0, "points")
    assert found["72172-0"]["interpretation"][0]["coding"][0]["code"] == "L"
    animals = found["animals"]
    assert (animals["valueQuantity"]["value"], animals["effectiveDateTime"]) == (12, "2024-06-01")
    assert by_code(animals["component"])["z"]["valueQuantity"]["value"] == -1.27
    # 18.6 are expected, and 1.5 standard deviations fewer is 10.8.
    assert animals["referenceRange"][0]["low"]["value"] == 11 and "interpretation" not in animals
    withheld = by_code(found["picture-measures"]["component"])["mattr"]
    assert "valueQuantity" not in withheld and "needs" in withheld["dataAbsentReason"]["text"]


def test_every_measure_has_a_coded_unit():
    assert all(quantity(1, measure.unit)["code"] for measure in CATALOGUE.values())


def test_a_patient_with_no_details_or_visits(clinic):
    patient = new_patient(clinic, born=None, sex=None)
    (entry,) = json.loads(fhir_json(clinic, patient.id))["entry"]
    assert set(entry["resource"]) == {"resourceType", "id", "identifier", "name"}


def test_a_reliable_decline_is_coded_as_worse(clinic):
    patient = new_patient(clinic)
    animals_visit(clinic, patient, date(2023, 6, 1), 26)
    animals_visit(clinic, patient, animals=12)
    *_, latest, _ = resources(clinic, patient, "Observation")
    assert [each["coding"][0]["code"] for each in latest["interpretation"]] == ["W"]


def test_results_are_final_only_while_they_are_what_was_signed(clinic):
    patient = new_patient(clinic)
    visit_id = animals_visit(clinic, patient)

    def states():
        reports = resources(clinic, patient, "DiagnosticReport")
        (observed,) = {each["status"] for each in resources(clinic, patient, "Observation")}
        return observed, [(each["status"], "result" in each) for each in reports]

    assert states() == ("preliminary", [("preliminary", True)])
    signed = sign(clinic, get_draft(clinic, visit_id), "Dr One", "As expected.")
    assert states() == ("final", [("final", True)])
    amend(clinic, visit_id, moca=20)
    assert states() == ("preliminary", [("final", False), ("preliminary", True)])
    sign(clinic, get_draft(clinic, visit_id), "Dr One", "With the MoCA.")
    assert states() == ("final", [("final", False), ("amended", True)])
    first = resources(clinic, patient, "DiagnosticReport")[0]
    assert b64decode(first["presentedForm"][0]["data"]) == signed_pdf(clinic, signed.id)
    assert first["conclusion"] == "As expected."


def test_the_demo_is_marked_as_test_data(clinic):
    patient = new_patient(clinic)
    whole_visit(clinic, patient)
    observations = resources(with_demo_model(clinic), patient, "Observation")
    assert {each["meta"]["security"][0]["code"] for each in observations} == {"HTEST"}
    assert by_code(observations)["model-score"]["code"]["text"] == "Model score (demo model)"

"""One patient's record as a FHIR R4 collection, validated before it leaves."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence

from fhir.resources.R4B.bundle import Bundle
from pydantic_core import to_json
from sqlalchemy.orm import Session

from core.clinic.audit import note_export
from core.clinic.clinic import Clinic
from core.clinic.columns import now
from core.clinic.history import History, VisitFindings, read_history
from core.clinic.pictures import picture_names
from core.clinic.schema import Patient, SignedReport
from core.clinic.sentences import NOT_A_DEVICE, findings_sentence
from core.clinic.signed_reports import reports_of_patient
from core.reports.fhir.elements import (
    OWN_CODES,
    TERMINOLOGY,
    Json,
    concept,
    filled,
    reference,
    resource_id,
)
from core.reports.fhir.observations import observations_of
from core.reports.pdf.content import content_of

_REPORT = concept(OWN_CODES, "screening", "Speech and language screening")
_SURVEY = concept(f"{TERMINOLOGY}/observation-category", "survey", "Survey")
_TEST_DATA = {"security": [{"system": f"{TERMINOLOGY}/v3-ActReason", "code": "HTEST"}]}


def fhir_json(clinic: Clinic, patient_id: str) -> bytes:
    with clinic.reading() as session:
        bundle = bundle_bytes(clinic, session, read_history(session, patient_id))
    note_export(clinic, "FHIR bundle", patient_id)
    return bundle


def bundle_bytes(clinic: Clinic, session: Session, history: History) -> bytes:
    patient, pictures = _patient(history.patient), picture_names(clinic)
    signed = reports_of_patient(session, history.patient.id)
    resources = [patient]
    for findings in history.visits:
        resources += _visit(history, findings, patient, signed.get(findings.visit.id, []), pictures)
    marks = {"meta": _TEST_DATA} if clinic.is_demo else {}
    entries = [{"fullUrl": reference(r)["reference"], "resource": r | marks} for r in resources]
    bundle = {
        "resourceType": "Bundle",
        **marks,
        "type": "collection",
        "timestamp": now().isoformat(timespec="seconds"),
        "entry": entries,
    }
    # The library has R4B and not R4. The two define every element that is used here alike.
    Bundle.model_validate(bundle)
    return to_json(bundle, indent=1)


def _patient(patient: Patient) -> Json:
    record = concept(f"{TERMINOLOGY}/v2-0203", "MR", "Record number")
    return filled(
        {
            "resourceType": "Patient",
            "id": resource_id(patient.id, "patient"),
            "identifier": [{"type": record, "value": patient.record_number}],
            # Which part of a name is the family's can't be told safely.
            "name": [{"text": patient.name}],
            "gender": patient.sex and str(patient.sex),
            "birthDate": patient.born and patient.born.isoformat(),
        }
    )


def _visit(
    history: History,
    findings: VisitFindings,
    patient: Json,
    signed: Sequence[SignedReport],
    pictures: Mapping[str, str],
) -> Iterator[Json]:
    """Results are final only while they are still what the last report was signed for."""
    visit = findings.visit
    whose = {"subject": reference(patient), "effectiveDateTime": visit.day.isoformat()}
    digest = content_of(history, visit.id, pictures).digest if signed else None
    is_final = bool(signed) and signed[-1].findings_digest == digest
    results = []
    for measured in observations_of(history, findings):
        head = {
            "resourceType": "Observation",
            "id": resource_id(visit.id, measured["code"]["coding"][0]["code"]),
            "status": "final" if is_final else "preliminary",
            "category": [_SURVEY],
            "performer": [{"display": visit.clinician}] * bool(visit.clinician),
        }
        yield filled(head | whose | measured)
        results.append(reference(head))
    report = {"resourceType": "DiagnosticReport", "code": _REPORT, **whose}
    for number, each in enumerate(signed):
        status = {"status": "amended" if number else "final"}
        linked = {"result": results} if is_final and each is signed[-1] else {}
        yield filled(report | status | _signature(each) | linked)
    if results and not is_final:
        found = findings_sentence(history, findings)
        yield report | {
            "id": resource_id(visit.id, "unsigned report"),
            "status": "preliminary",
            "result": results,
            "conclusion": f"{found} Not signed by a clinician. {NOT_A_DEVICE}".lstrip(),
        }


def _signature(report: SignedReport) -> Json:
    pdf = {"contentType": "application/pdf", "data": b64encode(report.pdf).decode()}
    return {
        "id": resource_id(report.id, "report"),
        "issued": report.signed_at.isoformat(timespec="seconds"),
        "resultsInterpreter": [{"display": report.signed_by}],
        "conclusion": report.interpretation,
        "presentedForm": [pdf],
    }

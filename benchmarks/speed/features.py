"""The features that have no baseline, each on a small and a large input."""

import subprocess
import sys

from benchmarks.speed.bench import report, timed
from benchmarks.speed.pages import LONG, USUAL
from core.clinic import models, patient_import
from core.clinic.backup import write_backup
from core.clinic.history import get_history
from core.clinic.patient_list import read_list
from core.clinic.patients import search
from core.clinic.scores import explain_result, rescore_some
from core.reports.fhir.bundle import fhir_json
from core.reports.pdf.draft import get_draft
from core.reports.pdf.typeset import report_pdf
from core.reports.tables.export import clinic_table, patient_table


def features(bench):
    clinic = bench.clinic(100)
    for name in (USUAL, LONG):
        _one_patient(clinic, next(p for p in search(clinic, name)[0] if p.name == name).id)
    for patients in (100, 1_000):
        _whole_clinic(bench, bench.clinic(patients), patients)
    for count in (100, 10_000):
        rows = (f"N{count}-{n},Listed Patient {n},1950-03-21,F,12" for n in range(count))
        listed = "\n".join(["Record number,Name,Date of birth,Sex,Education", *rows]).encode()
        report(f"Import of {count:,} patients", timed(_import, bench.clinic(1_000), listed))


def evaluate(bench):
    subprocess.run([sys.executable, "-m", "benchmarks.evaluation_speed", bench.data], check=True)


def _one_patient(clinic, patient_id):
    history = get_history(clinic, patient_id)
    latest, card = history.visits[-1], history.card
    actions = {
        "Explanation": lambda: explain_result(clinic, card.id, latest.results[card.task].id),
        "PDF": lambda: report_pdf(get_draft(clinic, latest.visit.id), "An interpretation."),
        "FHIR": lambda: fhir_json(clinic, patient_id),
        "xlsx": lambda: patient_table(clinic, patient_id, "xlsx"),
    }
    for name, action in actions.items():
        action()
        report(f"{name}, a patient with {len(history.visits)} visits", timed(action))


def _whole_clinic(bench, clinic, patients):
    def rescore():
        other = next(each for each in models.list_models(clinic) if not each.is_active)
        models.activate(clinic, other.card.id)
        while rescore_some(clinic):
            pass

    size = f"{patients:,} patients"
    for kind in ("csv", "xlsx"):
        report(f"Clinic as {kind}, {size}", timed(clinic_table, clinic, kind))
    report(f"Backup, {size}", timed(write_backup, clinic, bench.work / f"{patients}.zip"))
    report(f"Re-scoring, {size}", timed(rescore))


def _import(clinic, listed):
    rows = patient_import.preview(clinic, read_list(listed, "list.csv"))
    patient_import.import_patients(clinic, patient_import.importable(rows))

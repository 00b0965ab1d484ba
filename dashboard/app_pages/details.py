from core.clinic.patients import PatientDetails, update_patient
from dashboard import running
from dashboard.views.editing import revision_shown, saving
from dashboard.views.headers import patient_page
from dashboard.views.patient_form import patient_form

patient = patient_page()
revision = revision_shown(patient.id, patient.revision)
if details := patient_form(f"details-{patient.id}", PatientDetails.of(patient), "Save"):
    with saving("Saved"):
        update_patient(running.clinic(), patient.id, revision, details)

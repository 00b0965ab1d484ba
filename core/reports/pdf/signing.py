"""Signing a report: exactly the one that the clinician was shown."""

from core.clinic.clinic import Clinic
from core.clinic.columns import new_id, now
from core.clinic.schema import SignedReport
from core.clinic.text import one_line, paragraphs
from core.clinic.vocabulary import Action
from core.errors import ConflictError, InputError
from core.reports.pdf.draft import Draft, read_draft
from core.reports.pdf.typeset import report_pdf

LONGEST_INTERPRETATION = 2_000
"""What fits on two pages beside everything else."""

_CHANGED_MEANWHILE = (
    "The report changed after you opened it, and you have not signed it. Read it as it stands now."
)


def sign(clinic: Clinic, shown: Draft, signer: str, interpretation: str) -> SignedReport:
    """Where people sign in, the signer is always the one who is signed in."""
    if shown.obstacle:
        raise InputError(shown.obstacle)
    report = SignedReport(
        id=new_id(),
        visit_id=shown.visit_id,
        signed_by=clinic.actor if clinic.signed_in else one_line(signer, "signer's name"),
        signed_at=now(),
        interpretation=paragraphs(interpretation, "interpretation", LONGEST_INTERPRETATION),
        findings_digest=shown.content.digest,
    )
    if not report.interpretation:
        raise InputError("The interpretation is missing. Write it, and then sign.")
    report.pdf = report_pdf(shown, report.interpretation, report)
    with clinic.writing() as session:
        present = read_draft(clinic, session, shown.visit_id)
        if present.stamp != shown.stamp:
            raise ConflictError(_CHANGED_MEANWHILE)
        if present.obstacle:
            raise InputError(present.obstacle)
        session.add(report)
        clinic.audit(session, Action.CREATED, "signed report", present.patient_id)
    return report

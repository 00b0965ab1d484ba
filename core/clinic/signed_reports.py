"""Signed reports, kept as the very bytes that were signed. Nothing here changes one."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from core.clinic.clinic import Clinic, find
from core.clinic.schema import SignedReport, Visit


def reports_of_visit(session: Session, visit_id: str) -> list[SignedReport]:
    """Oldest first. Each loads its PDF only when asked."""
    query = select(SignedReport).filter_by(visit_id=visit_id).order_by(SignedReport.signed_at)
    return list(session.scalars(query))


def reports_of_patient(session: Session, patient_id: str) -> dict[str, list[SignedReport]]:
    """By the visit's id, oldest first."""
    query = select(SignedReport).join(Visit).where(Visit.patient_id == patient_id)
    reports: dict[str, list[SignedReport]] = {}
    for report in session.scalars(query.order_by(SignedReport.signed_at)):
        reports.setdefault(report.visit_id, []).append(report)
    return reports


def signed_pdf(clinic: Clinic, report_id: str) -> bytes:
    with clinic.reading() as session:
        return find(session, SignedReport, report_id).pdf

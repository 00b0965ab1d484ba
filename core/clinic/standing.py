"""What the patient list says of each patient, kept up to date as their visits change."""

from sqlalchemy.orm import Session

from core.clinic.history import VisitFindings, read_history
from core.clinic.sentences import norms_sentence
from core.norms.change import Change


def refresh_standing(session: Session, patient_id: str) -> None:
    session.flush()
    session.expire_all()
    history = read_history(session, patient_id)
    patient = history.patient
    visits = [findings for findings in history.visits if not findings.is_empty]
    patient.last_visit_on = visits[-1].visit.day if visits else None
    patient.latest_result = summary(visits[-1]) if visits else ""
    patient.awaiting_review = any(
        take.awaits_review for findings in visits for take in findings.visit.chosen.values()
    )
    patient.declined_in = ", ".join(
        primary.label
        for primary, trend in history.trends.items()
        if trend.verdict is Change.DECLINE
    )


def summary(findings: VisitFindings) -> str:
    """A visit in a few words."""
    parts = []
    if findings.score and findings.card:
        label = findings.score.band.label(findings.card.positive)
        demo = ", demo model" if findings.card.synthetic else ""
        parts.append(f"{label} ({findings.score.score:.2f}{demo})")
    if normed := norms_sentence(findings, "expected range"):
        parts.append(normed.removesuffix("."))
    if parts:
        return ". ".join(parts)
    if any(take.is_pending for take in findings.visit.chosen.values()):
        return "Being analysed"
    if findings.results:
        return "Measured"
    return "Could not be analysed" if findings.visit.chosen else "No recording"

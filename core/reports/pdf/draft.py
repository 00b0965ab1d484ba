"""A visit's report as it would be signed now."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from core.clinic.clinic import Clinic, find
from core.clinic.history import History, read_history
from core.clinic.pictures import picture_names
from core.clinic.preferences import get_preferences
from core.clinic.schema import SignedReport, Visit
from core.clinic.signed_reports import reports_of_visit
from core.reports.pdf.content import Content, content_of


@dataclass(frozen=True)
class Draft:
    visit_id: str
    patient_id: str
    clinic_name: str
    is_demo: bool
    content: Content
    signed: list[SignedReport]
    """The reports that were signed before, oldest first."""
    obstacle: str | None
    """Why it can't be signed yet, and what to do."""

    def says_the_same_as(self, report: SignedReport) -> bool:
        return report.findings_digest == self.content.digest

    @property
    def stamp(self) -> str:
        """Differs whenever the report would."""
        return f"{self.visit_id} {self.content.digest} {len(self.signed)} {self.clinic_name}"


def get_draft(clinic: Clinic, visit_id: str) -> Draft:
    with clinic.reading() as session:
        return read_draft(clinic, session, visit_id)


def read_draft(clinic: Clinic, session: Session, visit_id: str) -> Draft:
    history = read_history(session, find(session, Visit, visit_id).patient_id)
    return Draft(
        visit_id,
        history.patient.id,
        get_preferences(clinic).clinic_name,
        clinic.is_demo,
        content_of(history, visit_id, picture_names(clinic)),
        reports_of_visit(session, visit_id),
        _obstacle(history.up_to(visit_id)),
    )


def _obstacle(history: History) -> str | None:
    findings = history.visits[-1]
    if findings.visit.in_progress:
        return "This visit is not finished. Finish it, and then sign its report."
    if findings.is_empty:
        return "This visit has no recording, MMSE or MoCA to report. Add one first."
    takes = [take for each in history.visits for take in each.visit.chosen.values()]
    if history.patient.standing_is_stale or any(take.is_pending for take in takes):
        return "Recordings that this report draws on are being analysed. Sign it once they are."
    return None

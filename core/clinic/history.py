"""One patient's visits, with scores against norms and change over time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from core.clinic.active_model import active_card
from core.clinic.clinic import Clinic, find
from core.clinic.schema import Patient, Recording, Result, Trainee, Visit
from core.learning.card import Card
from core.learning.score import Score, Unscored
from core.norms.change import Observation, Point, Trend, follow
from core.norms.expected import Demographics, NoNorm, NormedScore, NormedTest, age_on
from core.norms.primary import Primary, primary_values, was_cut_short
from core.norms.visit import visit_norms
from core.tasks import Task

WITH_RESULTS = (
    selectinload(Visit.recordings).selectinload(Recording.results).selectinload(Result.scores)
)


@dataclass(frozen=True)
class VisitFindings:
    visit: Visit
    patient: Patient
    card: Card | None

    @cached_property
    def results(self) -> dict[Task, Result]:
        return {task: take.result for task, take in self.visit.chosen.items() if take.result}

    @cached_property
    def values(self) -> dict[Task, dict[str, float]]:
        return {task: result.measured.values for task, result in self.results.items()}

    @cached_property
    def sound_values(self) -> dict[Task, dict[str, float]]:
        """Of the recordings good enough to judge a patient by."""
        return {t: values for t, values in self.values.items() if not self.results[t].problem}

    @cached_property
    def outcome(self) -> Score | Unscored | None:
        """The active model's, where the visit has its task."""
        result = self.results.get(self.card.task) if self.card else None
        return result.outcome(self.card.id) if result and self.card else None

    @property
    def score(self) -> Score | None:
        return self.outcome if isinstance(self.outcome, Score) else None

    @property
    def age_years(self) -> int | None:
        return age_on(self.patient.born, self.visit.day) if self.patient.born else None

    @cached_property
    def norms(self) -> dict[NormedTest, NormedScore | NoNorm]:
        patient = self.patient
        who = Demographics(self.age_years, patient.sex, patient.education_years, patient.language)
        problems = {task: result.problem for task, result in self.results.items() if result.problem}
        return visit_norms(self.values, problems, who, self.visit.moca)

    @property
    def is_empty(self) -> bool:
        visit = self.visit
        return not visit.chosen and visit.mmse is None and visit.moca is None


@dataclass(frozen=True)
class History:
    patient: Patient
    card: Card | None
    """Of the active model, the only one whose scores are shown."""
    visits: list[VisitFindings]
    """Oldest first."""
    trained_on: bool
    """The active model learnt from this patient, so its scores of them flatter it."""

    def of(self, visit_id: str) -> VisitFindings:
        return next(findings for findings in self.visits if findings.visit.id == visit_id)

    def up_to(self, visit_id: str) -> History:
        """As it stood at that visit."""
        count = [findings.visit.id for findings in self.visits].index(visit_id) + 1
        return History(self.patient, self.card, self.visits[:count], self.trained_on)

    @cached_property
    def scores(self) -> list[tuple[VisitFindings, Score]]:
        """Comparable scores: those from the voice alone count only where there are no others."""
        scored = [(findings, findings.score) for findings in self.visits if findings.score]
        return [pair for pair in scored if not pair[1].voice_only] or scored

    @cached_property
    def trends(self) -> dict[Primary, Trend]:
        """For each primary measure that was ever taken."""
        scores = {findings.visit.id: score.score for findings, score in self.scores}
        series: dict[Primary, list[Observation]] = {primary: [] for primary in Primary}
        for findings in self.visits:
            values = primary_values(findings.sound_values, scores.get(findings.visit.id))
            for primary, value in values.items():
                series[primary].append(self._observation(findings, primary, value))
        return {
            primary: follow(primary, observations, self._retest_sd(primary))
            for primary, observations in series.items()
            if observations
        }

    @cached_property
    def changes(self) -> dict[str, dict[Primary, Point]]:
        """By the visit's id, how each of its primary measures was judged."""
        found: dict[str, dict[Primary, Point]] = {each.visit.id: {} for each in self.visits}
        for primary, trend in self.trends.items():
            for point in trend.points:
                found[point.observation.visit_id][primary] = point
        return found

    def _observation(self, findings: VisitFindings, primary: Primary, value: float) -> Observation:
        (task, *_) = primary.traits.tasks or (self.card.task if self.card else Task.PICTURE,)
        take, version = findings.visit.chosen[task], findings.results[task].version
        cut_short = was_cut_short(primary, findings.values)
        day, visit_id = findings.visit.day, findings.visit.id
        return Observation(day, value, take.microphone, take.picture, version, cut_short, visit_id)

    def _retest_sd(self, primary: Primary) -> float | None:
        card, retest = self.card, None
        if card and primary is Primary.MODEL_SCORE:
            if not any(score.voice_only for _, score in self.scores):
                retest = card.score_retest
        elif card and card.task in primary.traits.tasks:
            reference = card.references.get(primary.measure_key or "")
            retest = reference.retest if reference else None
        return retest.sd if retest else None


def get_history(clinic: Clinic, patient_id: str) -> History:
    with clinic.reading() as session:
        return read_history(session, patient_id)


def history_of_visit(clinic: Clinic, visit_id: str) -> History:
    """The history that the visit is part of."""
    with clinic.reading() as session:
        return read_history(session, find(session, Visit, visit_id).patient_id)


def read_history(session: Session, patient_id: str) -> History:
    return read_histories(session, [find(session, Patient, patient_id)])[0]


def read_histories(session: Session, patients: Sequence[Patient]) -> list[History]:
    card, ids = active_card(session), [patient.id for patient in patients]
    visits = defaultdict(list)
    query = select(Visit).where(Visit.patient_id.in_(ids)).order_by(Visit.day, Visit.created_at)
    for visit in session.scalars(query.options(WITH_RESULTS)):
        visits[visit.patient_id].append(visit)
    trainees = select(Trainee.patient_id).where(Trainee.patient_id.in_(ids))
    trained_on = set(session.scalars(trainees.filter_by(model_id=card.id))) if card else set()
    return [
        History(p, card, [VisitFindings(v, p, card) for v in visits[p.id]], p.id in trained_on)
        for p in patients
    ]

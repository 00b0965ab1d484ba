"""A patient's visits as rows, each a mapping from a column's name to its value."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

from core.clinic.history import History, VisitFindings
from core.clinic.schema import Patient, Recording
from core.measures.catalogue import measures_for
from core.norms.expected import NoNorm
from core.reports.tables.columns import OLDEST_SHOWN, column_name
from core.tables.write import Value
from core.tasks import Task

Row = dict[str, Value]

_DIGITS = 6


def rows_of(history: History, pictures: Mapping[str, str], deidentified: bool) -> Iterator[Row]:
    """One for each visit, or one for a patient who has had none."""
    patient = _patient(history.patient)
    if not history.visits:
        yield patient
    takes = [take for findings in history.visits for take in findings.visit.chosen.values()]
    microphones = [*dict.fromkeys(take.microphone for take in takes)]
    shown = [*dict.fromkeys(take.picture for take in takes if take.picture)]
    for number, findings in enumerate(history.visits, 1):
        visit = findings.visit
        row = patient | _visit(findings) | _model(findings, history.trained_on)
        row["visit"] = number
        row["days_since_first_visit"] = (visit.day - history.visits[0].visit.day).days
        if deidentified and (findings.age_years or 0) >= OLDEST_SHOWN:
            row["age"] = OLDEST_SHOWN  # Without z, from which the age could be worked out.
        else:
            row |= _norms(findings)
        for primary, point in history.changes[visit.id].items():
            row[column_name(primary, "change")] = point.verdict
        row |= {column_name(task, "state"): "skipped" for task in visit.skipped}
        for task, take in visit.chosen.items():
            row |= _take(take)
            row[column_name(task, "microphone_number")] = microphones.index(take.microphone) + 1
            if take.picture:
                row[column_name(task, "shown")] = pictures.get(take.picture)
                row[column_name(task, "shown_number")] = shown.index(take.picture) + 1
        yield row


def _patient(patient: Patient) -> Row:
    return {
        "record_number": patient.record_number,
        "name": patient.name,
        "date_of_birth": patient.born,
        "sex": patient.sex,
        "education_years": patient.education_years,
        "language": patient.language,
        "tested_in_english": _yes_no(patient.tested_in_english),
        "diagnosis": patient.diagnosis,
        "consent_to_record": _yes_no(patient.consent_to_record),
        "consent_to_keep_audio": _yes_no(patient.consent_to_keep_audio),
        "consent_to_train": _yes_no(patient.consent_to_train),
    }


def _visit(findings: VisitFindings) -> Row:
    visit = findings.visit
    return {
        "visit_date": visit.day,
        "age": findings.age_years,
        "finished": _yes_no(not visit.in_progress),
        "clinician": visit.clinician,
        "notes": visit.notes,
        "hearing": visit.hearing,
        "vision": visit.vision,
        "mmse": visit.mmse,
        "moca": visit.moca,
    }


def _norms(findings: VisitFindings) -> Row:
    row: Row = {}
    for test, norm in findings.norms.items():
        if isinstance(norm, NoNorm):
            row[column_name(test, "no_norm")] = norm.reason
        else:
            row[column_name(test, "z")] = round(norm.z, 2)
            row[column_name(test, "percentile")] = round(norm.percentile, 1)
    return row


def _model(findings: VisitFindings, trained_on: bool) -> Row:
    card, score = findings.card, findings.score
    if card is None or score is None:
        return {}
    return {
        "model": card.id,
        "model_is_demo": _yes_no(card.synthetic),
        "model_score": round(score.score, 3),
        "model_band": score.band,
        "model_voice_only": _yes_no(score.voice_only),
        "model_trained_on_patient": _yes_no(trained_on),
        "predicted_mmse": score.mmse and round(score.mmse, 1),
    }


def _take(take: Recording) -> Row:
    task, result = take.task, take.result
    row: Row = {
        column_name(task, "state"): _state(take),
        column_name(task, "microphone"): take.microphone,
    }
    if result:
        values, by_reason = result.measured.values, defaultdict(list)
        for key, name in _measure_columns(task).items():
            if key in values:
                row[name] = rounded(values[key])
            elif key in result.measured.withheld:
                by_reason[result.measured.withheld[key]].append(key)
        reasons = (f"{', '.join(keys)}: {reason}" for reason, keys in by_reason.items())
        row[column_name(task, "withheld")] = " | ".join(reasons)
        row[column_name(task, "quality_problem")] = result.problem
        row[column_name(task, "analysis_version")] = result.version
    return row


def rounded(value: float) -> float:
    """To more digits than any measure is good for, and a third of the file's size."""
    return float(f"{value:.{_DIGITS}g}")


@cache
def _measure_columns(task: Task) -> dict[str, str]:
    return {measure.key: column_name(task, measure.key) for measure in measures_for(task)}


def _state(take: Recording) -> str:
    if take.failure or take.is_pending:
        return "failed" if take.failure else "pending"
    if take.reviewed_at:
        return "reviewed"
    return "awaiting review" if take.awaits_review else "measured"


def _yes_no(holds: bool) -> str:
    return "yes" if holds else "no"

"""The columns of an exported table, and what each means."""

from dataclasses import dataclass
from functools import cache

from core.measures.catalogue import measures_for
from core.norms.expected import NormedTest
from core.norms.primary import Primary
from core.tasks import Task

OLDEST_SHOWN = 90
"""So few people are older that their age could identify them."""


@dataclass(frozen=True)
class Column:
    name: str
    meaning: str
    identified: bool = True
    """Whether the ordinary table has it."""
    deidentified: bool = False
    """Whether the de-identified table has it. A new column is left out until it is found safe."""


def _safe(name: str, meaning: str) -> Column:
    return Column(name, meaning, deidentified=True)


_VISIT = (
    Column("participant", "A number drawn at random for this export.", False, True),
    Column("record_number", "The clinic's own number for the patient."),
    Column("name", "The patient's name."),
    Column("date_of_birth", "Year-month-day."),
    _safe("sex", "Female or male."),
    _safe("education_years", "Years of education."),
    Column("language", "The test language."),
    Column("tested_in_english", "Yes or no.", False, True),
    _safe("diagnosis", "The clinician's own, as it stands today. Cogvox never sets it."),
    Column("consent_to_record", "Yes or no."),
    Column("consent_to_keep_audio", "Yes or no."),
    _safe("consent_to_train", "Whether the measures may be used to train a model."),
    _safe("visit", "1 for the patient's first visit. Empty for a patient who has had none."),
    Column("visit_date", "Year-month-day."),
    _safe("days_since_first_visit", "0 for the first visit."),
    _safe("age", f"In years, at the visit. De-identified, {OLDEST_SHOWN} means that or older."),
    _safe("finished", "No while the guided visit can still be resumed."),
    Column("clinician", "Who saw the patient."),
    Column("notes", "The notes of the visit."),
    _safe("hearing", "As entered."),
    _safe("vision", "As entered."),
    _safe("mmse", "The entered MMSE total, of 30."),
    _safe("moca", "The entered MoCA total, of 30."),
)
_MODEL = (
    _safe("model", "The id of the active model."),
    _safe("model_is_demo", "Yes for a model of synthetic voices, whose scores mean nothing."),
    _safe("model_score", "From 0, like the training cohort's controls, to 1. It is not a risk."),
    _safe("model_band", "What it resembles: control, condition or indeterminate."),
    _safe("model_voice_only", "Yes where the score was given without a transcript."),
    _safe("model_trained_on_patient", "Yes where the model learnt from this patient."),
    _safe("predicted_mmse", "The model's estimate, not a test result."),
)


@cache
def column_name(subject: str, part: str) -> str:
    return f"{subject}_{part}".replace("-", "_")


@cache
def columns(deidentified: bool) -> list[Column]:
    every = [*_VISIT]
    for test in NormedTest:
        every += [
            _safe(column_name(test, "z"), f"{test.label}: z for age, sex and education."),
            _safe(column_name(test, "percentile"), f"{test.label}: the percentile of that z."),
            Column(column_name(test, "no_norm"), f"{test.label}: why it has no z."),
        ]
    every += [_safe(column_name(p, "change"), f"{p.label}: against the baseline.") for p in Primary]
    every += _MODEL
    for task in Task:
        every += _task_columns(task)
    return [each for each in every if (each.deidentified if deidentified else each.identified)]


def _task_columns(task: Task) -> list[Column]:
    def named(part: str, meaning: str) -> tuple[str, str]:
        return column_name(task, part), f"{task.protocol.name}. {meaning}"

    shown = [
        Column(*named("shown", "The picture that was described.")),
        _safe(*named("shown_number", "Numbered for each patient, so that a change shows.")),
    ]
    return [
        _safe(*named("state", "Reviewed, awaiting review, measured, pending, failed or skipped.")),
        _safe(*named("quality_problem", "Why the recording is not good enough to judge by.")),
        Column(*named("microphone", "As the browser named it.")),
        _safe(*named("microphone_number", "Numbered for each patient, so that a change shows.")),
        *shown * (task is Task.PICTURE),
        _safe(*named("analysis_version", "Values of different versions are not comparable.")),
        *(_safe(*named(m.key, f"{m.label}: {m.meaning}")) for m in measures_for(task)),
        _safe(*named("withheld", "Which measures are empty, and why.")),
    ]

"""Everything that a report says about a visit, as plain text and numbers."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property

from core.clinic.history import History, VisitFindings
from core.clinic.schema import Recording
from core.clinic.sentences import (
    TRAINED_ON,
    count_text,
    day_text,
    findings_sentence,
    percentile_text,
)
from core.clinic.vocabulary import Sense
from core.learning.score import Band, Score, mmse_sentence, sentence
from core.measures.catalogue import Group, measures_for
from core.norms.expected import LIMITS, SOURCE, NoNorm, NormedScore
from core.reports.pdf.plots import Plot, plots_of
from core.tasks import Task

_NOT_GIVEN = "Not given"
_NOTE_CHARACTERS, _NOTE_LINES = 700, 6


@dataclass(frozen=True)
class NormRow:
    test: str
    score: str
    reading: str
    expected: str = ""
    z_text: str = ""
    percentile: str = ""
    z: float | None = None
    below: bool = False


@dataclass(frozen=True)
class TaskRow:
    name: str
    setting: tuple[str, ...] = ()
    measures: str = ""
    quality: str = ""
    review: str = ""
    attention: bool = False


@dataclass(frozen=True)
class ModelPart:
    sentence: str
    source: str
    is_demo: bool
    score: float | None
    bands: list[tuple[str, bool]]
    """The label of each, and whether the score lies in it."""


@dataclass(frozen=True)
class Content:
    name: str
    record_number: str
    born: str
    day: str
    facts: list[tuple[str, str]]
    summary: str
    cautions: list[str]
    norms: list[NormRow]
    norms_source: str
    model: ModelPart | None
    plots: list[Plot]
    plots_note: str
    tasks: list[TaskRow]
    notes: str
    versions: str

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self)).encode()).hexdigest()


def content_of(history: History, visit_id: str, pictures: Mapping[str, str]) -> Content:
    """With the history as it stood at that visit. `pictures` are their names, by key.

    The recordings' results must still be attached to their session, for their quality.
    """
    history = history.up_to(visit_id)
    findings, patient = history.visits[-1], history.patient
    visit = findings.visit
    days = [each.visit.day for each in history.visits if not each.is_empty]
    return Content(
        name=patient.name,
        record_number=patient.record_number,
        born=day_text(patient.born) if patient.born else _NOT_GIVEN,
        day=day_text(visit.day),
        facts=_facts(findings),
        summary=findings_sentence(history, findings),
        cautions=_cautions(findings),
        norms=[_norm_row(norm) for norm in findings.norms.values()],
        norms_source=f"{SOURCE} {LIMITS}",
        model=_model_part(history, findings),
        plots=plots_of(history),
        plots_note=f"{count_text(len(days), 'visit')} since {day_text(days[0])}" if days else "",
        tasks=[
            _task_row(visit.chosen[task], pictures)
            if task in visit.chosen
            else TaskRow(task.protocol.name, measures="Skipped")
            for task in Task
            if task in visit.chosen or task in visit.skipped
        ],
        notes=_excerpt(visit.notes),
        versions=_versions(findings),
    )


def _facts(findings: VisitFindings) -> list[tuple[str, str]]:
    patient, visit = findings.patient, findings.visit

    def given(value: object, form: str = "{}") -> str:
        return _NOT_GIVEN if value in (None, "") else form.format(value)

    return [
        ("Age at the visit", given(findings.age_years)),
        ("Sex", given(patient.sex).capitalize()),
        ("Education", given(patient.education_years, "{} years")),
        ("Test language", patient.language),
        ("Seen by", given(visit.clinician)),
        ("MMSE", given(visit.mmse, "{} of 30")),
        ("MoCA", given(visit.moca, "{} of 30")),
        ("Hearing", given(visit.hearing).capitalize()),
        ("Vision", given(visit.vision).capitalize()),
    ]


def _cautions(findings: VisitFindings) -> list[str]:
    takes = findings.visit.chosen.values()
    unusable = [t for t in takes if t.failure or (t.result and t.result.problem)]
    groups = {
        "Not yet reviewed": [take for take in takes if take.awaits_review],
        "Not good enough to judge by": unusable,
        "Still being analysed": [take for take in takes if take.is_pending],
    }
    cautions = [
        f"{state}: {', '.join(take.task.protocol.name for take in listed)}."
        for state, listed in groups.items()
        if listed
    ]
    if undecided := sum(values.get("fluency_undecided", 0) for values in findings.values.values()):
        cautions.append(
            f"Not counted, as still to be decided: {count_text(int(undecided), 'word')}."
        )
    senses = {"Hearing": findings.visit.hearing, "Vision": findings.visit.vision}
    return cautions + [
        f"{s} was impaired." for s, state in senses.items() if state is Sense.IMPAIRED
    ]


def _excerpt(notes: str) -> str:
    """Long notes would push the report past two pages. The interpretation is never cut."""
    start = "\n".join(notes.splitlines()[:_NOTE_LINES])
    if len(start) > _NOTE_CHARACTERS:
        start = start[:_NOTE_CHARACTERS].rsplit(" ", 1)[0]
    return notes if start == notes else f"{start.rstrip()} \u2026 [The notes go on in the record.]"


def _norm_row(norm: NormedScore | NoNorm) -> NormRow:
    test, score = norm.test.label, f"{norm.score:.0f}"
    if isinstance(norm, NoNorm):
        return NormRow(test, score, f"Not compared: {norm.reason}.")
    short = ", in less than the minute" * norm.at_least
    return NormRow(
        test,
        score,
        f"{norm.place.capitalize()} the expected range{short}",
        f"{norm.expected:.0f}",
        f"{norm.z:+z.2f}",
        percentile_text(norm.percentile),
        round(norm.z, 2),
        norm.below,
    )


def _model_part(history: History, findings: VisitFindings) -> ModelPart | None:
    card, outcome = findings.card, findings.outcome
    if card is None or outcome is None:
        return None
    sentences = [sentence(outcome, card.positive, card.synthetic)]
    source = f"{card.method.label}, trained on {card.cohort}. {card.verdict}"
    if not isinstance(outcome, Score):
        return ModelPart(sentences[0], source, card.synthetic, None, [])
    sentences += [mmse_sentence(outcome)] if outcome.mmse is not None else []
    sentences += [TRAINED_ON] * history.trained_on
    bands = [(band.label(card.positive), band is outcome.band) for band in Band]
    return ModelPart(" ".join(sentences), source, card.synthetic, round(outcome.score, 3), bands)


def _task_row(take: Recording, pictures: Mapping[str, str]) -> TaskRow:
    name, result = take.task.protocol.name, take.result
    setting = tuple(filter(None, [pictures.get(take.picture or ""), take.microphone]))
    if result is None:
        state = "Could not be analysed" if take.failure else "Being analysed"
        return TaskRow(name, setting, state, attention=True)
    quality = result.voice.quality
    facts = [f"{quality.duration_s:.0f} s"]
    if quality.speech_over_noise_db is not None:
        facts.append(f"{quality.speech_over_noise_db:.0f} dB over the noise")
    # What follows a finding's first sentence is advice for whoever is recording.
    remarks = [(result.problem or quality.advice or "").partition(". ")[0].rstrip(".")]
    remarks += ["The analysis did not finish"] * bool(take.failure)
    remarks += ["The browser processed the sound"] * bool(take.capture and take.capture.processed)
    return TaskRow(
        name,
        setting,
        _headline_measures(take.task, result.measured.values),
        ". ".join(filter(None, [", ".join(facts), *remarks])),
        _review(take),
        bool(result.problem or take.failure),
    )


def _headline_measures(task: Task, values: Mapping[str, float]) -> str:
    """Of the words where there are any, else of the voice."""
    headlines = [measure for measure in measures_for(task) if measure.headline]
    spoken = [measure for measure in headlines if measure.group is not Group.VOICE]
    if not any(measure.key in values for measure in spoken):
        spoken = [measure for measure in headlines if measure.group is Group.VOICE]
    if task is not Task.PICTURE:
        spoken = [m for m in spoken if m.group is Group.TASK_SCORE and m.key in values] or spoken
    items = [
        f"{m.name} {m.format(values[m.key]) if m.key in values else 'not measured'}" for m in spoken
    ]
    return " · ".join(item.replace(" ", "\u00a0") for item in items).replace(" ·", "\u00a0·")


def _review(take: Recording) -> str:
    if take.reviewed_at:
        return f"Reviewed by {take.reviewed_by}"
    return "Not yet reviewed" if take.awaits_review else "No transcript"


def _versions(findings: VisitFindings) -> str:
    versions = ", ".join(sorted({result.version for result in findings.results.values()}))
    parts = [f"analysis version {versions}"] * bool(versions)
    if findings.card and findings.outcome:
        parts.append(f"model {findings.card.id[:12]}")
    return ", ".join(parts)

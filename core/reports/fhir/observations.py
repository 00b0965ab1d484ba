"""What one visit measured, as Observations. The caller adds whose they are, and when."""

from collections.abc import Iterator

from core.clinic.history import History, VisitFindings
from core.clinic.schema import Recording, Result
from core.clinic.sentences import TRAINED_ON
from core.learning.score import Score, sentence
from core.measures.catalogue import Measure, measures_for
from core.measures.measured import Measured
from core.norms.change import Change, Point
from core.norms.expected import LIMITS, SOURCE, NoNorm, NormedScore, NormedTest
from core.norms.primary import Primary
from core.reports.fhir.elements import (
    LOINC,
    OWN_CODES,
    TERMINOLOGY,
    Json,
    concept,
    notes,
    quantity,
)
from core.reports.tables.rows import rounded

_MMSE = concept(LOINC, "72106-8", "MMSE total")
_MOCA = concept(LOINC, "72172-0", "MoCA total")
_INTERPRETATION = f"{TERMINOLOGY}/v3-ObservationInterpretation"
_BELOW = concept(_INTERPRETATION, "L", "Below the range expected for age and education")
_CHANGED = {Change.DECLINE: "W", Change.IMPROVEMENT: "B"}
_FLUENCY = {NormedTest.ANIMALS: Primary.ANIMALS, NormedTest.LETTERS: Primary.LETTERS}


def observations_of(history: History, findings: VisitFindings) -> Iterator[Json]:
    """The scores that a clinician reads, each by itself; then every measure, task by task."""
    changes = history.changes[findings.visit.id]
    if findings.visit.mmse is not None:
        yield {"code": _MMSE, "valueQuantity": quantity(findings.visit.mmse, "points")}
    for test, norm in findings.norms.items():
        yield _judged(_normed(norm), changes.get(_FLUENCY[test]) if test in _FLUENCY else None)
    for primary in (Primary.SPEECH_RATE, Primary.PAUSE_SHARE):
        if point := changes.get(primary):
            value = quantity(rounded(point.observation.value), primary.unit)
            code = concept(OWN_CODES, primary, primary.label)
            yield _judged({"code": code, "valueQuantity": value}, point)
    if findings.score:
        yield _judged(_score(history, findings.score), changes.get(Primary.MODEL_SCORE))
    for task, result in findings.results.items():
        yield _panel(findings.visit.chosen[task], result)


def _normed(norm: NormedScore | NoNorm) -> Json:
    test, is_moca = norm.test, norm.test is NormedTest.MOCA
    unit = "points" if is_moca else "words"
    observation: Json = {
        "code": _MOCA if is_moca else concept(OWN_CODES, test, test.label),
        "valueQuantity": quantity(round(norm.score), unit),
        "note": notes(norm.sentence),
    }
    if isinstance(norm, NormedScore):
        observation["interpretation"] = [_BELOW] * norm.below
        lowest = quantity(max(0, int(norm.cutoff // 1) + 1), unit)
        observation["referenceRange"] = [{"low": lowest, "text": f"{SOURCE} {LIMITS}"}]
        observation["component"] = [
            _component("z", "z for age, sex and education", round(norm.z, 2)),
            _component("percentile", "Percentile", round(norm.percentile, 1)),
        ]
    return observation


def _judged(observation: Json, point: Point | None) -> Json:
    if point:
        observation["note"] = [*observation.get("note", []), *notes(point.sentence)]
        if point.verdict in _CHANGED:
            changed = concept(_INTERPRETATION, _CHANGED[point.verdict], str(point.verdict))
            observation["interpretation"] = [*observation.get("interpretation", []), changed]
    return observation


def _score(history: History, score: Score) -> Json:
    card = history.card
    assert card is not None
    label = Primary.MODEL_SCORE.label + " (demo model)" * card.synthetic
    # Never under the MMSE's own code, where a receiver would file it as a test result.
    predicted = [] if score.mmse is None else [round(score.mmse, 1)]
    return {
        "code": concept(OWN_CODES, Primary.MODEL_SCORE, label),
        "valueQuantity": quantity(round(score.score, 3)),
        "method": {"text": f"{card.method.label}, model {card.id}"},
        "note": notes(
            sentence(score, card.positive, card.synthetic), TRAINED_ON * history.trained_on
        ),
        "component": [_component("predicted-mmse", "Predicted MMSE", each) for each in predicted],
    }


def _panel(take: Recording, result: Result) -> Json:
    task, measured = take.task, result.measured
    known = measured.values.keys() | measured.withheld.keys()
    return {
        "code": concept(OWN_CODES, f"{task}-measures", f"{task.protocol.name}: all measures"),
        "method": {"text": f"Cogvox analysis version {result.version}"},
        "device": {"display": take.microphone},
        "note": notes(result.problem, "The transcript is not yet reviewed." * take.awaits_review),
        "component": [_measure(each, measured) for each in measures_for(task) if each.key in known],
    }


def _measure(measure: Measure, measured: Measured) -> Json:
    if measure.key in measured.values:
        value = rounded(measured.values[measure.key])
        return _component(measure.key, measure.name, value, measure.unit)
    reason = measured.withheld[measure.key]
    return {
        "code": concept(OWN_CODES, measure.key, measure.name),
        "dataAbsentReason": concept(f"{TERMINOLOGY}/data-absent-reason", "not-performed", reason),
    }


def _component(code: str, name: str, value: float, unit: str = "") -> Json:
    return {"code": concept(OWN_CODES, code, name), "valueQuantity": quantity(value, unit)}

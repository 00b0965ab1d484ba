"""A visit's findings in words, the same on the page and in the report."""

from collections.abc import Sequence
from datetime import date

from core.clinic.history import History, VisitFindings
from core.norms.change import Change, Trend
from core.norms.expected import TEST_OF_TASK, NormedScore, NormedTest
from core.norms.primary import Primary

NOT_A_DEVICE = "Cogvox is research software, not a medical device. It does not give a diagnosis."
TRAINED_ON = "This patient was in the model's training set, which flatters the score."


def day_text(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def count_text(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percentile_text(percentile: float) -> str:
    if percentile < 1:
        return "Under 1"
    return "Over 99" if percentile > 99 else f"{percentile:.0f}"


def norms_sentence(
    findings: VisitFindings, expected: str = "range expected for age and education"
) -> str:
    """A test that could not be compared may be the worst, so no reassurance goes without it."""
    normed = {t: score for t, score in findings.norms.items() if isinstance(score, NormedScore)}
    if not normed:
        return ""
    taken = [TEST_OF_TASK[task] for task in findings.visit.chosen if task in TEST_OF_TASK]
    left_out = _tests([test for test in taken if test not in normed])
    not_compared = f"Not compared with norms: {left_out}." * bool(left_out)
    if below := _tests([test for test, score in normed.items() if score.below]):
        return f"Below the {expected}: {below}. {not_compared}".strip()
    return f"{not_compared} No {'other ' * bool(left_out)}score is below the {expected}.".strip()


def change_sentence(history: History, visit_id: str | None = None) -> str:
    """About the measures taken at that visit, or at the last."""
    so_far = history.up_to(visit_id) if visit_id else history
    visits = [findings for findings in so_far.visits if not findings.is_empty]
    if len(visits) < 2:
        return ""
    by_verdict: dict[Change, list[str]] = {change: [] for change in Change}
    for primary, point in history.changes[visits[-1].visit.id].items():
        by_verdict[point.verdict].append(primary.label)
    for primary in Primary:
        tasks = primary.traits.tasks
        unusable = primary not in history.changes[visits[-1].visit.id]
        if unusable and tasks and all(task in visits[-1].visit.chosen for task in tasks):
            by_verdict[Change.NOT_JUDGED].append(primary.label)
    changed = [
        f"{change}: {_listed(by_verdict[change])}."
        for change in (Change.DECLINE, Change.IMPROVEMENT)
        if by_verdict[change]
    ]
    if changed:
        return " ".join(changed)
    if by_verdict[Change.NONE_DETECTED]:
        unjudged = _listed(by_verdict[Change.NOT_JUDGED])
        return f"{Change.NONE_DETECTED}." + f" Not judged: {unjudged}." * bool(unjudged)
    return "Change can't be judged yet." if by_verdict[Change.NOT_JUDGED] else ""


def findings_sentence(history: History, findings: VisitFindings) -> str:
    """What a visit found, against norms and against the visits before it."""
    if findings.is_empty:
        return ""
    sentences = [norms_sentence(findings), change_sentence(history, findings.visit.id)]
    return " ".join(filter(None, sentences))


def trend_title(trend: Trend, history: History) -> str:
    is_demo = trend.primary is Primary.MODEL_SCORE and history.card and history.card.synthetic
    return trend.primary.label + " (demo model)" * bool(is_demo)


def trend_note(trend: Trend) -> str:
    """The grounds for the latest verdict."""
    notes = [trend.sentence.partition(". ")[2]]
    if trend.latest and trend.latest.band:
        notes.append(f"The noise is known from {trend.latest.band.source}.")
    if breaks := [point for point in trend.points if point.break_reason]:
        when = day_text(breaks[-1].observation.day)
        notes.append(f"Dotted line on {when}: {str(breaks[-1].break_reason).lower()}.")
    return " ".join(notes)


def _tests(tests: Sequence[NormedTest]) -> str:
    """The two letters together stand for each alone."""
    covered = (NormedTest.LETTER_F, NormedTest.LETTER_L) if NormedTest.LETTERS in tests else ()
    return _listed([test.label for test in tests if test not in covered])


def _listed(labels: Sequence[str]) -> str:
    names = [label[0].lower() + label[1:] if label[1:3].islower() else label for label in labels]
    return ", ".join(names)

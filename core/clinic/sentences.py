"""A visit's findings in words, the same on the page and in the report."""

from collections.abc import Sequence

from core.clinic.history import History, VisitFindings
from core.norms.change import Change
from core.norms.expected import NormedScore


def norms_sentence(findings: VisitFindings) -> str:
    normed = [score for score in findings.norms.values() if isinstance(score, NormedScore)]
    if below := [score.test.label for score in normed if score.below]:
        return f"Below the range expected for age and education: {_listed(below)}."
    return "No score is below the range expected for age and education." if normed else ""


def change_sentence(history: History) -> str:
    """About the measures taken at the history's last visit."""
    visits = [findings for findings in history.visits if not findings.is_empty]
    if len(visits) < 2:
        return ""
    by_verdict: dict[Change, list[str]] = {change: [] for change in Change}
    for primary, trend in history.trends.items():
        if trend.latest and trend.latest.observation.day == visits[-1].visit.day:
            by_verdict[trend.verdict].append(primary.label)
    changed = [
        f"{change}: {_listed(by_verdict[change])}."
        for change in (Change.DECLINE, Change.IMPROVEMENT)
        if by_verdict[change]
    ]
    if changed:
        return " ".join(changed)
    if by_verdict[Change.NONE_DETECTED]:
        return f"{Change.NONE_DETECTED}."
    return "Change can't be judged yet." if by_verdict[Change.NOT_JUDGED] else ""


def _listed(labels: Sequence[str]) -> str:
    names = [label[0].lower() + label[1:] if label[1:3].islower() else label for label in labels]
    return ", ".join(names)

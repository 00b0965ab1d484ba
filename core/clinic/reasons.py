"""Why a recording got its score: the steps that add up to it, and the heaviest in a sentence."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from core.learning.card import Card
from core.learning.explanation import Contribution, Explanation
from core.measures.catalogue import CATALOGUE

_FAMILIES = {"jitter": "unsteadiness of pitch", "shimmer": "unsteadiness of loudness"}
"""Near copies of one measure. They share its weight, so each alone would look too light."""

_NOTICEABLE = 0.01
_MOST_NAMED = 3
_SHARE_OF_HEAVIEST = 0.2


@dataclass(frozen=True)
class Reason:
    label: str
    phrase: str
    """As it stands in a sentence."""
    amount: float


@dataclass(frozen=True)
class Sum:
    """Rounded so that the figures, as printed, add up."""

    start: float
    amounts: tuple[float, ...]
    score: float


def reasons(explanation: Explanation, card: Card) -> list[Reason]:
    """Heaviest first."""
    families = defaultdict(list)
    found = []
    for each in explanation.contributions:
        if (family := each.key.partition("_")[0]) in _FAMILIES:
            families[family].append(each)
        else:
            found.append(Reason(_label(each), _phrase(each, card), each.amount))
    for family, own in families.items():
        label = f"{family.capitalize()} ({len(own)} measures)"
        found.append(Reason(label, f"{family} ({_FAMILIES[family]})", sum(c.amount for c in own)))
    return sorted(found, key=lambda reason: -abs(reason.amount))


def reasons_sentence(explanation: Explanation, card: Card) -> str:
    """Empty where there is no score."""
    found = reasons(explanation, card)
    if not found:
        return ""
    least = max(_NOTICEABLE, _SHARE_OF_HEAVIEST * abs(found[0].amount))
    sides = [(1, card.positive), (-1, "control")]
    if sum(reason.amount for reason in found) < 0:
        sides.reverse()
    sentences: list[str] = []
    for sign, group in sides:
        if named := [r.phrase for r in found if sign * r.amount >= least][:_MOST_NAMED]:
            listed = " and ".join(filter(None, [", ".join(named[:-1]), named[-1]]))
            weighed = (
                "pulled the other way" if sentences else f"weighed most towards the {group} group"
            )
            sentences.append(f"{listed[0].upper()}{listed[1:]} {weighed}.")
    return " ".join(sentences) or "No measure weighed noticeably towards either group."


def adding_up(baseline: float, amounts: Sequence[float], score: float, decimals: int) -> Sum:
    """By largest remainder, which moves no amount by a whole last digit."""
    unit = 10**decimals
    start, end = (round(round(value, decimals) * unit) for value in (baseline, score))
    whole = [round(amount * unit) for amount in amounts]
    missing = end - start - sum(whole)
    step = int(math.copysign(1, missing))
    for _ in range(abs(missing)):
        furthest = max(range(len(whole)), key=lambda i: step * (amounts[i] * unit - whole[i]))
        whole[furthest] += step
    return Sum(start / unit, tuple(each / unit for each in whole), end / unit)


def value_text(key: str, value: float) -> str:
    """An input outside the catalogue has its unit in its label."""
    return CATALOGUE[key].format(value) if key in CATALOGUE else f"{value:.1f}"


def _label(contribution: Contribution) -> str:
    label, value = contribution.label, contribution.value
    if value is None:
        return f"{label} (not measured)" if contribution.withheld else label
    return f"{label} ({value_text(contribution.key, value)})"


def _phrase(contribution: Contribution, card: Card) -> str:
    name = contribution.label[0].lower() + contribution.label[1:]
    key, value = contribution.key, contribution.value
    if contribution.withheld:
        return f"{name} (which could not be measured)"
    if value is None:
        return f"the {name}"
    reference = card.references.get(key)
    control = reference.control if reference else None
    place = ""
    if control and not control.p05 <= value <= control.p95:
        place = f", {'higher' if value > control.p95 else 'lower'} than most controls"
    return f"{name} ({value_text(key, value)}{place})"

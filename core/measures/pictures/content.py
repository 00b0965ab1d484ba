"""Which of a picture's content units a description mentions."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from core.measures.lemmas import lemmas
from core.measures.measured import Measured
from core.measures.pictures.units import WORD, ContentUnit, parts_of
from core.speech.transcript import Speaker, Word

NEAR_WORDS = 8
"""How far the other parts of an event may lie from its first. Fillers are not counted, and full
stops are ignored: "There's a dog. He's stealing the sausages" tells the event."""

_DENSITY = "content_units_per_100_words"
_KEYS = ("content_units", "content_share_pct", _DENSITY)
_DENSITY_NEEDS_WORDS = 20


@dataclass(frozen=True)
class Mention:
    unit: ContentUnit
    said: str
    start_s: float | None


@dataclass(frozen=True)
class Content:
    mentioned: tuple[Mention, ...]
    missed: tuple[ContentUnit, ...]


def find_units(words: Sequence[Word], units: Sequence[ContentUnit]) -> Content:
    """The first mention of each unit by the patient, in the order of the list."""
    description = _Description(_patients(words))
    mentions = [description.first_mention(unit) for unit in units]
    missed = (unit for unit, mention in zip(units, mentions, strict=True) if mention is None)
    return Content(tuple(filter(None, mentions)), tuple(missed))


def content_measures(words: Sequence[Word], units: Sequence[ContentUnit]) -> Measured:
    if not units:
        return Measured.withholding(_KEYS, "which picture was described is not known")
    count, said = len(find_units(words, units).mentioned), len(_patients(words))
    counted = Measured({"content_units": count, "content_share_pct": 100 * count / len(units)})
    if said < _DENSITY_NEEDS_WORDS:
        reason = f"{said} words; needs {_DENSITY_NEEDS_WORDS}"
        return counted | Measured.withholding([_DENSITY], reason)
    return counted | Measured({_DENSITY: 100 * count / said})


class _Description:
    def __init__(self, words: Sequence[Word]) -> None:
        self._said = [(text, word) for word in words for text in WORD.findall(word.text)]
        self._places: dict[str, set[int]] = defaultdict(set)
        for place, (text, _) in enumerate(self._said):
            for root in _roots(text):
                self._places[root].add(place)

    def first_mention(self, unit: ContentUnit) -> Mention | None:
        found = [span for phrase in unit.phrases if (span := self._first(phrase))]
        if not found:
            return None
        start, end = min(found)
        said = " ".join(text for text, _ in self._said[start:end])
        return Mention(unit, said, self._said[start][1].start_s)

    def _first(self, phrase: str) -> tuple[int, int] | None:
        first, *others = (
            sorted(span for choice in part for span in self._spans(choice))
            for part in parts_of(phrase)
        )
        for anchor in first:
            near = [_near(anchor, spans) for spans in others]
            if all(near):
                edges = [edge for span in (anchor, *filter(None, near)) for edge in span]
                return min(edges), max(edges)
        return None

    def _spans(self, choice: list[str]) -> list[tuple[int, int]]:
        starts = [
            {place - offset for root in _roots(text) for place in self._places.get(root, ())}
            for offset, text in enumerate(choice)
        ]
        return [(start, start + len(choice)) for start in set.intersection(*starts)]


def _near(anchor: tuple[int, int], spans: list[tuple[int, int]]) -> tuple[int, int] | None:
    index = bisect_left(spans, (anchor[0] - NEAR_WORDS, 0))
    found = (span for span in spans[index : index + 2] if span != anchor)
    return next((span for span in found if span[0] < anchor[1] + NEAR_WORDS), None)


def _patients(words: Sequence[Word]) -> list[Word]:
    return [word for word in words if word.speaker is Speaker.PATIENT and word.is_lexical]


def _roots(text: str) -> frozenset[str]:
    form = text.casefold().replace("\u2019", "'").removesuffix("'s")
    return frozenset({form, *(lemmas(form) or [form.removesuffix("s")])})

"""Which words name an animal. Breeds, young, males and females, and both a kind and its members
("bird", "robin") all count; mythical animals do not."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches

from core.measures.fluency.reading import InSentence, Reading
from core.measures.fluency.sheet import Verdict
from core.measures.fluency.tokens import Token, forms_from, phrase_at
from core.measures.fluency.wordlists import listed, sections, spellings
from core.measures.lemmas import lemmas

_RULES = "animal_rules"

_PLURALS = (
    *(("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("mice", "mouse"), ("lice", "louse")),
    *(("geese", "goose"), ("oxen", "ox"), ("pi", "pus"), ("mi", "mus"), ("vae", "va")),
    *(("bae", "ba"), ("men", "man")),
)
_SAME_SOUNDS = (
    *(("ph", "f"), ("wh", "w"), ("ck|qu|q|c(?![eiyh])", "k"), ("c(?!h)|z", "s"), ("x", "ks")),
    *((r"(?<=[aeiou])h$|(?<=..)e$", ""), ("ee|ea|ie|y", "i"), ("oo|ou", "u"), (r"(.)\1", r"\1")),
)
_SLIP_LETTERS = 6
COMMON_ZIPF = 3.5
"""A word this frequent is not an animal that the list has overlooked."""


class Animals:
    def __init__(self) -> None:
        self._items: dict[str, str] = {}
        self._written: set[str] = set()
        self._groups: dict[str, set[str]] = defaultdict(set)
        for group, entries in sections("animals").items():
            for entry in entries:
                names = entry.split("/")
                self._groups[names[0]].add(group)
                self._written.update(names)
                self._items.update({_closed(name): names[0] for name in names})
        self._by_sound = {sound_of(name): item for name, item in self._items.items()}

    @property
    def items(self) -> list[str]:
        return list(self._groups)

    def read(self, tokens: Sequence[Token], start: int, punctuated: bool) -> Reading:
        if length := phrase_at(tokens, start, listed(_RULES, "mythical")):
            named = self._named(tokens, start, punctuated)
            if not named or named.length < length:
                item = " ".join(token.form for token in tokens[start : start + length])
                reason = "Not a real animal."
                return Reading(item, Verdict.INTRUSION, InSentence.STANDS, reason, length)
        return (
            self._named(tokens, start, punctuated)
            or self._modified(tokens, start, punctuated)
            or self._unlisted(tokens[start].form)
        )

    def roots(self, item: str) -> frozenset[str]:
        return frozenset({item})

    def groups(self, item: str) -> frozenset[str]:
        return frozenset(self._groups.get(item, ()))

    def _item(self, name: str) -> str | None:
        return next(filter(None, map(self._items.get, _singulars(_closed(name)))), None)

    def _named(self, tokens: Sequence[Token], start: int, punctuated: bool) -> Reading | None:
        unbroken = len(forms_from(tokens, start)[0])
        for run in forms_from(tokens, start, unbroken=False):
            item = self._item("".join(run))
            if item and (len(run) == 1 or self._is_one_name(run, len(run) <= unbroken, punctuated)):
                talk = len(run) == 1 and run[0] in listed("talk", "sentence")
                in_sentence = InSentence.TALK if talk else InSentence.STANDS
                return Reading(item, Verdict.CORRECT, in_sentence, length=len(run))
        return None

    def _is_one_name(self, run: list[str], unbroken: bool, punctuated: bool) -> bool:
        """ "Polar, bear" is one animal and "bull, dog" two. "Bull dog" is one in a list that has
        commas elsewhere, and two in a list that has none."""
        listed_so = any(name in self._written for name in _singulars(" ".join(run)))
        if not unbroken:
            return listed_so and not self._item(run[0])
        if listed_so:
            return True
        if any(part in listed("talk", "sentence") | listed("talk", "joining") for part in run):
            return False  # "go at" is no goat
        return punctuated or not all(map(self._item, run))

    def _modified(self, tokens: Sequence[Token], start: int, punctuated: bool) -> Reading | None:
        """A "big brown dog" is a dog."""
        run = forms_from(tokens, start)[0]
        for skipped, form in enumerate(run[:-1], 1):
            if form not in listed(_RULES, "modifiers"):
                break
            if named := self._named(tokens, start + skipped, punctuated):
                return replace(named, length=skipped + named.length)
        return None

    def _unlisted(self, form: str) -> Reading:
        from wordfreq import zipf_frequency  # Slow to import, and seldom needed.

        for name in _singulars(form):
            if item := spellings(_RULES, "homophones").get(name):
                return Reading(
                    item, Verdict.CORRECT, InSentence.TALK, f"Sounds the same as {item}."
                )
            if name in listed(_RULES, "mythical"):
                return Reading(name, Verdict.INTRUSION, InSentence.STANDS, "Not a real animal.")
        common = zipf_frequency(form, "en") >= COMMON_ZIPF
        in_sentence = InSentence.TALK if common or lemmas(form) else InSentence.STANDS
        same = self._by_sound.get(sound_of(form))
        if same and not common and not lemmas(form):
            return Reading(same, Verdict.CORRECT, in_sentence, f"Sounds the same as {same}.")
        near = spellings(_RULES, "doubtful").get(form) or same
        if not near and not common:
            close = get_close_matches(sound_of(form), self._by_sound, n=1, cutoff=0.8)
            near = self._by_sound[close[0]] if close else None
            # No English word, and one sound from an animal: which animal is less sure than that
            # it was one, and leaving these out counted low.
            if near and len(form) >= _SLIP_LETTERS and not zipf_frequency(form, "en"):
                return Reading(near, Verdict.CORRECT, in_sentence, f"Taken for {near}.")
        if near:
            return Reading(form, Verdict.UNKNOWN, in_sentence, f"Was it {near}?", sounds_like=near)
        if common and lemmas(form):
            return Reading(form, Verdict.INTRUSION, in_sentence, "Not an animal.")
        return Reading(form, Verdict.UNKNOWN, in_sentence, "Not on the list of animals.")


def _closed(name: str) -> str:
    return name.replace(" ", "").replace("'", "")


def _singulars(name: str) -> Iterator[str]:
    yield name
    for plural, singular in _PLURALS:
        if name.endswith(plural) and len(name) > 3:
            yield name.removesuffix(plural) + singular


def sound_of(name: str) -> str:
    """A spelling that is the same for "cheetah" and "cheeta"."""
    for pattern, sound in _SAME_SOUNDS:
        name = re.sub(pattern, sound, name)
    return name

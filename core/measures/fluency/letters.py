"""Which words count for a letter: any English word, but no name of a person or place, no number,
and no second form of one word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.measures.fluency.reading import InSentence, Reading
from core.measures.fluency.sheet import Verdict
from core.measures.fluency.tokens import Token, forms_from, phrase_at
from core.measures.fluency.wordlists import listed, spellings
from core.measures.lemmas import lemmas

_RULES = "letter_rules"

_BRITISH_SPELLINGS = ((r"(?<=\w{3})our", "or"), (r"(?<=[tb])re$", "er"), (r"(?<=\w{3})ise$", "ize"))


@dataclass(frozen=True)
class Letter:
    letter: str

    def read(self, tokens: Sequence[Token], start: int, punctuated: bool) -> Reading:
        run = forms_from(tokens, start)[0]
        length = phrase_at(tokens, start, listed(_RULES, "names"))
        if length > 1 or (length and not _is_word(run[0])):
            name = " ".join(run[:length])
            reason = "The name of a person or place."
            return Reading(name, Verdict.INTRUSION, InSentence.TALK, reason, length)
        reading = self._word(run[0])
        if punctuated and reading.verdict is Verdict.CORRECT and self._is_compound(run):
            return replace(reading, item=" ".join(run), length=2)
        return reading

    def roots(self, item: str) -> frozenset[str]:
        own = item in listed(_RULES, "own meaning")
        found = {item} if own else {item, *lemmas(item)}
        if not own and not lemmas(item):
            found.add(item.removesuffix("s").removesuffix("'"))
        return frozenset(_american(root.replace(" ", "")) for root in found)

    def groups(self, item: str) -> frozenset[str]:
        """The same first two letters, a rhyme, or a change of vowel alone, judged by spelling."""
        rhyme = re.search(r"[aeiouy]+[^aeiouy]*e?$", item)
        frame = re.sub(r"[aeiou]+", "*", item)
        return frozenset({f"{item[:2]}-", f"-{rhyme[0] if rhyme else item}", frame})

    def _is_compound(self, run: list[str]) -> bool:
        """ "Fire engine" is one answer, and not an answer and an intrusion."""
        talk = listed("talk", "sentence") | listed("talk", "joining")
        return (
            len(run) == 2
            and not run[1].startswith(self.letter)
            and run[1] not in talk
            and bool(lemmas(run[1]))
        )

    def _word(self, form: str) -> Reading:
        same = spellings(_RULES, "homophones").get(form, "")
        if same.startswith(self.letter):
            return Reading(same, Verdict.CORRECT, InSentence.TALK, f"Sounds the same as {same}.")
        if form.isdigit() or form in listed(_RULES, "numbers"):
            return Reading(form, Verdict.INTRUSION, InSentence.TALK, "A number.")
        if not form.startswith(self.letter):
            reason = f"Does not begin with {self.letter.upper()}."
            # A recogniser mishears a first sound more often than a patient forgets the letter.
            if _is_word(self.letter + form[1:]) or not _is_word(form):
                return Reading(form, Verdict.UNKNOWN, InSentence.TALK, f"{reason} Was it misheard?")
            return Reading(form, Verdict.INTRUSION, InSentence.TALK, reason)
        everyday = form in listed("talk", "everyday")
        in_sentence = InSentence.TALK if everyday else InSentence.DOUBTFUL
        if _is_word(form):
            return Reading(form, Verdict.CORRECT, in_sentence)
        reason = "Not in the dictionary. It may be a name."
        return Reading(form, Verdict.UNKNOWN, in_sentence, reason)


def _is_word(form: str) -> bool:
    more = listed(_RULES, "more words")
    plain = form.removesuffix("'s")
    return bool(lemmas(plain)) or plain in more or plain.removesuffix("s") in more


def _american(word: str) -> str:
    for british, american in _BRITISH_SPELLINGS:
        word = re.sub(british, american, word)
    return word

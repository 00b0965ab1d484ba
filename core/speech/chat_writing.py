"""Writing CHAT, with today's spellings of the codes and a %wor tier of word times."""

from core.audio.sound import Span
from core.speech.chat import AUTOMATIC_NOTE, UNCODED_NOTE
from core.speech.transcript import Code, Speaker, Transcript, TranscriptSource, Word

_PEOPLE = {Speaker.PATIENT: ("PAR", "Participant"), Speaker.EXAMINER: ("INV", "Investigator")}
_MARKS = {Code.REPETITION: "[/]", Code.REVISION: "[//]"}
_TERMINATORS = {"?": "?", "!": "!", "...": "+..."}


def to_chat(transcript: Transcript, media: str = "recording") -> str:
    """CLAN plays the audio if both files are named `media`, apart from their suffixes."""
    language = "eng" if transcript.english else "und"
    speakers = {Speaker.PATIENT} | {word.speaker for word in transcript.words}
    people = [person for speaker, person in _PEOPLE.items() if speaker in speakers]
    lines = [
        "@UTF8",
        "@Begin",
        f"@Languages:\t{language}",
        "@Participants:\t" + ", ".join(f"{code} {role}" for code, role in people),
        *(f"@ID:\t{language}|Cogvox|{code}|||||{role}|||" for code, role in people),
    ]
    if any(word.span for word in transcript.words):
        lines.append(f"@Media:\t{' '.join(media.split())}, audio")
    if transcript.source is TranscriptSource.AUTOMATIC:
        lines.append(f"@Comment:\t{AUTOMATIC_NOTE}")
    if not transcript.coded:
        lines.append(f"@Comment:\t{UNCODED_NOTE}")
    for utterance in transcript.utterances():
        lines += _tiers(utterance, transcript.word_timed)
    return "\n".join([*lines, "@End", ""])


def _tiers(words: tuple[Word, ...], word_timed: bool) -> list[str]:
    terminator = _TERMINATORS.get(words[-1].punctuation, ".")
    main = f"*{_PEOPLE[words[0].speaker][0]}:\t{' '.join(_items(words))} {terminator}"
    spans = [word.span for word in words if word.span]
    if len(spans) < len(words):
        return [main]
    main += f" {_bullet(Span(spans[0].start_s, spans[-1].end_s))}"
    if not word_timed:
        return [main]
    timed = (f"{w.text.rstrip('-')} {_bullet(span)}" for w, span in zip(words, spans, strict=True))
    return [main, f"%wor:\t{' '.join(timed)} {terminator}"]


def _items(words: tuple[Word, ...]) -> list[str]:
    spellings = [_spelling(word) for word in words]
    open_groups: list[int] = []
    for index, word in enumerate(words):
        open_groups += [index] * word.codes.count(Code.GROUP_START)
        for mark in (_MARKS[code] for code in word.codes if code in _MARKS):
            if open_groups:
                first = open_groups.pop()
                spellings[first] = "<" + spellings[first]
                spellings[index] += ">"
            spellings[index] += f" {mark}"
    items = []
    for index, (word, spelling) in enumerate(zip(words, spellings, strict=True), 1):
        items += ["(.)"] * word.codes.count(Code.PAUSE_BEFORE) + [spelling]
        items += [","] * (word.punctuation == "," and index < len(words))
        items += ["(.)"] * word.codes.count(Code.PAUSE_AFTER)
    return items


def _spelling(word: Word) -> str:
    spelling = word.chat_spelling or word.text.rstrip("-").replace("\u2019", "'")
    if Code.FILLER in word.codes or (word.is_filler and not word.is_hum):
        return f"&-{spelling.lower()}"
    return f"&+{spelling}" if word.is_fragment else spelling


def _bullet(span: Span) -> str:
    return f"\x15{round(span.start_s * 1000)}_{round(span.end_s * 1000)}\x15"

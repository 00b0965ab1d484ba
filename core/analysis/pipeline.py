"""From a recording to its measures: voice, then words, then everything derived from them."""

from dataclasses import replace
from pathlib import Path

from core.analysis.assemble import assemble
from core.analysis.result import Analysis
from core.analysis.setup import Setup
from core.analysis.voice import Source, at_speech_rate, measure_voice
from core.audio.sound import Span
from core.errors import InputError
from core.speech.formats import TRANSCRIPT_SUFFIXES, read_transcript
from core.speech.hearing import Hearing
from core.speech.listen import hear, hearing_from_transcript
from core.speech.speakers import examiner_turns_of
from core.tasks import SPOKEN_TASKS


def analyze(source: Source | str, setup: Setup | None = None) -> Analysis:
    """Analyse audio, a video's sound, or a transcript alone."""
    source = Path(source) if isinstance(source, str) else source
    setup = setup or Setup()
    if isinstance(source, Path) and source.suffix.lower() in TRANSCRIPT_SUFFIXES:
        if setup.voice_only or setup.task not in SPOKEN_TASKS:
            raise InputError("A transcript has no voice to measure. Give the audio instead.")
        return assemble(setup, None, hearing_from_transcript(read_transcript(source), None))

    transcript = read_transcript(setup.transcript) if setup.transcript else None
    if transcript and setup.examiner_turns is None and (turns := examiner_turns_of(transcript)):
        setup = replace(setup, examiner_turns=turns)
    voice = measure_voice(source, setup)
    if setup.voice_only or setup.task not in SPOKEN_TASKS:
        hearing = None
    elif transcript:
        hearing = hearing_from_transcript(transcript, at_speech_rate(source))
    else:
        hearing = recognise(source, setup, voice.examiner_turns)
    return assemble(setup, voice, hearing)


def recognise(source: Source, setup: Setup, examiner_turns: tuple[Span, ...]) -> Hearing:
    return hear(at_speech_rate(source), setup.task, examiner_turns, english=setup.english)

"""From a recording to its measures: voice, then words, then everything derived from them."""

from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from core.analysis.assemble import assemble
from core.analysis.result import Analysis, VoiceResult
from core.analysis.setup import Setup
from core.analysis.source import Source, at_speech_rate, describe
from core.analysis.steps import SIDE_BY_SIDE_S, voice_limit_s, voice_step, words_step
from core.analysis.workers import Workers
from core.errors import InputError
from core.speech.formats import TRANSCRIPT_SUFFIXES, read_transcript
from core.speech.models import Progress
from core.speech.transcript import Transcript
from core.speech.turns import examiner_turns_of
from core.tasks import SPOKEN_TASKS


def analyze(
    source: Source | str,
    setup: Setup | None = None,
    *,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> Analysis:
    """Analyse audio, a video's sound, or a transcript alone.

    Given `workers`, Praat runs in one of them, under a time limit and beside the recogniser.
    """
    source = Path(source) if isinstance(source, str) else source
    setup = setup or Setup()
    if isinstance(source, Path) and source.suffix.lower() in TRANSCRIPT_SUFFIXES:
        if setup.voice_only or setup.task not in SPOKEN_TASKS:
            raise InputError("A transcript has no voice to measure. Give the audio instead.")
        return _with_transcript(None, setup, None, read_transcript(source))

    transcript = read_transcript(setup.transcript) if setup.transcript else None
    if transcript and setup.examiner_turns is None and (turns := examiner_turns_of(transcript)):
        setup = replace(setup, examiner_turns=turns)
    voice = _start_voice(source, setup, workers)
    if setup.voice_only or setup.task not in SPOKEN_TASKS:
        return assemble(setup, voice.result(), None)
    if transcript:
        return _with_transcript(source, setup, voice.result(), transcript)
    if setup.examiner or describe(source).length_s > SIDE_BY_SIDE_S:
        # This waits for the voice.
        setup = replace(setup, examiner_turns=voice.result().examiner_turns)
    hearing = words_step(source, setup, progress)
    return assemble(setup, voice.result(), hearing)


def _start_voice(source: Source, setup: Setup, workers: Workers | None) -> Future[VoiceResult]:
    if workers:
        limit_s = voice_limit_s(describe(source).length_s)
        return workers.submit(voice_step, source, setup, limit_s=limit_s)
    measured: Future[VoiceResult] = Future()
    measured.set_result(voice_step(source, setup))
    return measured


def _with_transcript(
    source: Source | None, setup: Setup, voice: VoiceResult | None, transcript: Transcript
) -> Analysis:
    from core.speech.listen import hearing_from_transcript

    sound = at_speech_rate(source) if source else None
    return assemble(setup, voice, hearing_from_transcript(transcript, sound))

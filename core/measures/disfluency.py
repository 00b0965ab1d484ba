"""The 11 disfluency measures of Sarawgi et al., each per minute of recording."""

from collections import Counter

from core.audio.sound import Span
from core.measures.input_names import DISFLUENCY_PREFIX
from core.measures.language import repetition_count
from core.speech.transcript import Code, Speaker, Transcript

_NOTICED_PAUSE_S = 0.5
"""Stands in for a transcriber's pause mark, which the shortest silences don't get."""


def disfluency_inputs(
    transcript: Transcript, duration_s: float, pauses: tuple[Span, ...] | None
) -> dict[str, float]:
    """Counts that only a transcriber's codes can give are absent unless the transcript has them."""
    words = transcript.said_by(Speaker.PATIENT)
    counts = {
        "examiner_turns": _examiner_utterances(transcript),
        "words": sum(word.is_lexical for word in words),
        "fillers_and_fragments": sum(
            (word.is_filler or word.is_fragment) and not word.is_hum for word in words
        ),
        "hums": sum(word.is_hum for word in words),
    }
    if transcript.coded:
        codes = Counter(code for word in words for code in word.codes)
        counts |= {
            "repetitions_and_revisions": codes[Code.REPETITION] + codes[Code.REVISION],
            "marked_pauses": codes[Code.PAUSE_BEFORE] + codes[Code.PAUSE_AFTER],
            "retraced_groups": codes[Code.GROUP_START],
            "trailing_off": sum(word.punctuation == "..." for word in words),
            "replacements": codes[Code.REPLACED],
            "shortened_words": codes[Code.SHORTENED],
            "prolonged_sounds": codes[Code.PROLONGED],
        }
    else:
        counts["repetitions_and_revisions"] = repetition_count(words)
        if pauses is not None:
            counts["marked_pauses"] = sum(pause.duration_s >= _NOTICED_PAUSE_S for pause in pauses)
    return {DISFLUENCY_PREFIX + name: 60 * count / duration_s for name, count in counts.items()}


def _examiner_utterances(transcript: Transcript) -> int:
    """Those between the patient's first and last."""
    speakers = [utterance[0].speaker for utterance in transcript.utterances()]
    patient = [index for index, speaker in enumerate(speakers) if speaker is Speaker.PATIENT]
    return patient[-1] - patient[0] + 1 - len(patient) if patient else 0

"""Playback with its timeline, and the transcript and fluency sheet in which it is corrected."""

from dataclasses import asdict, dataclass, field
from typing import Any

from pydantic import TypeAdapter

from core.analysis.result import Analysis
from core.audio.sound import Span
from core.audio.spans import intersection, overlap_s, without
from core.clinic.schema import Recording
from core.measures.fluency.sheet import FluencySheet
from core.speech.corrections import Edit
from core.speech.hearing import Hearing
from core.speech.transcript import Speaker
from dashboard.components.mount import mount, take_event

_SHOWN_PAUSE_S = 1.0


@dataclass(frozen=True)
class Change:
    """What the clinician did in the player, to the given revision of the recording."""

    revision: int
    edit: Edit | None = None
    decisions: dict[str, bool] = field(default_factory=dict)


_CHANGE = TypeAdapter(Change)


def player_key(recording_id: str) -> str:
    return f"player-{recording_id}"


def pending_change(recording_id: str) -> Change | None:
    """What was just done in the player, read before it is drawn so that it is drawn up to date."""
    event = take_event(player_key(recording_id))
    return _CHANGE.validate_python(event) if event else None


def player(recording: Recording, analysis: Analysis, sheet: FluencySheet | None) -> None:
    voice, hearing = analysis.voice, analysis.hearing
    assert voice is not None
    speech, turns = (hearing.speech, hearing.examiner_turns) if hearing else ((), ())
    lanes = {
        "patient": without(speech, turns),
        "examiner": intersection(speech, turns) if hearing else voice.examiner_turns,
        "pauses": analysis.pauses,
    }
    data = {
        "id": recording.id,
        "revision": recording.revision,
        "hasAudio": recording.audio_name is not None,
        "duration_s": voice.quality.duration_s,
        "pitch": voice.pitch_hz,
        **{name: [(s.start_s, s.end_s) for s in spans] for name, spans in lanes.items()},
        "items": _items(hearing, analysis.pauses) if hearing and hearing.transcript else None,
        "sheet": [asdict(entry) for entry in sheet.entries] if sheet else None,
        "decisions": recording.review.fluency_decisions,
    }
    mount("player", player_key(recording.id), data, "timeline", "transcript", "sheet")


def _items(hearing: Hearing, pauses: tuple[Span, ...]) -> list[dict[str, Any]]:
    """Words, long pauses and unrecognised speech, in order."""
    assert hearing.transcript is not None

    def item(span: Span, kind: str, speaker: Speaker, text: str = "", mark: str = "") -> Any:
        return {**vars(span), "kind": kind, "speaker": speaker, "text": text, "punctuation": mark}

    items = [
        item(word.span, "doubtful" * word.doubtful, word.speaker, word.text, word.punctuation)
        for word in hearing.transcript.words
        if word.span
    ]
    items += [item(p, "pause", Speaker.PATIENT) for p in pauses if p.duration_s >= _SHOWN_PAUSE_S]
    for span in hearing.unrecognised:
        examiner = overlap_s(span, hearing.examiner_turns) > span.duration_s / 2
        items.append(item(span, "missed", Speaker.EXAMINER if examiner else Speaker.PATIENT))
    return sorted(items, key=lambda each: each["start_s"])

from threading import Barrier

import numpy as np

from core.analysis import ahead
from core.analysis.setup import Setup
from core.analysis.steps import ahead_step, words_step
from core.audio.decode import decode
from core.audio.encode import encode
from core.audio.sound import Span
from core.speech.recognition import Recogniser
from tests.support.sounds import as_sound, saved


def test_a_take_heard_while_it_arrives_gives_what_its_upload_gives(shared, tmp_path, monkeypatch):
    clips = [
        decode(shared / f"spontaneous/{name}_corpus.wav", 48_000) for name in ("acoustic", "cold")
    ]
    sound = as_sound(np.concatenate([clip.mono for clip in clips])[: 42 * 48_000], 48_000)
    stream = bytearray(saved(sound, tmp_path / "whole.wav", "FLOAT").read_bytes())
    stream[4:8] = b"\xff" * 4
    finished = tmp_path / "take.flac"
    finished.write_bytes(encode(sound, "flac"))
    setup = Setup(examiner_turns=(Span(0, 3),))
    uploaded = words_step(finished, setup)

    listeners = []
    real = ahead.Listener
    monkeypatch.setattr(ahead, "Listener", lambda *a, **k: listeners.append(1) or real(*a, **k))
    # The first chunk can end only once the last has begun: Stop must not wait for it.
    both_begun, recognise = Barrier(2, timeout=60), Recogniser.recognise

    def side_by_side(recogniser, chunks):
        both_begun.wait()
        return recognise(recogniser, chunks)

    monkeypatch.setattr(Recogniser, "recognise", side_by_side)
    for share in (0.1, 0.35, 0.7, 0.97):
        (tmp_path / "take.part").write_bytes(stream[: int(len(stream) * share)])
        ahead_step(tmp_path / "take.part", Setup(), growing=True)
    ahead_step(finished, Setup(), growing=False)
    assert words_step(finished, setup) == uploaded
    assert len(uploaded.transcript.words) > 60
    assert len(listeners) == 1


def test_another_recording_never_gets_the_words_of_the_one_begun(shared):
    first, second = sorted((shared / "read-speech/2414").glob("*.flac"))[:4:3]
    alone = words_step(second, Setup())
    ahead_step(first, Setup(), growing=False)
    assert words_step(second, Setup()) == alone

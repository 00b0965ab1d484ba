import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from core.audio.detection import Frames
from core.speech.chunks import MAX_FRAMES, Chunker


def chunks_of(speech, piece):
    chunker, chunks = Chunker(), []
    for start in range(0, len(speech), piece):
        flags = speech[start : start + piece]
        power = np.where(flags, 1, 1e-4).astype(np.float32)[:, None]
        chunks += chunker.feed(Frames(np.zeros((len(flags), 1), np.float32), flags, power))
    return [chunk.positions.tolist() for chunk in chunks + chunker.finish()]


@settings(max_examples=15)
@given(st.lists(st.integers(1, 3500), min_size=1, max_size=8), st.integers(7, 2000))
def test_all_speech_is_packed_once_however_it_arrives(lengths, piece):
    speech = np.repeat(np.arange(len(lengths)) % 2 == 0, lengths)
    chunks = chunks_of(speech, piece)
    assert chunks == chunks_of(speech, len(speech))
    assert max(map(len, chunks)) <= MAX_FRAMES
    packed = [position for chunk in chunks for position in chunk]
    assert packed == sorted(set(packed))
    assert set(np.flatnonzero(speech)) <= set(packed)


def test_a_minute_of_scattered_words_is_one_short_chunk():
    (chunk,) = chunks_of(np.arange(6000) % 600 > 549, 900)
    assert len(chunk) < 1000


def test_a_full_chunk_ends_in_a_pause():
    speech = np.arange(4000) % 30 > 4
    speech[2600:2630] = False
    assert 2600 <= chunks_of(speech, 900)[1][0] < 2630

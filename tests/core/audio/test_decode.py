import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.audio.decode import decode, resample
from core.audio.encode import encode
from core.errors import InputError
from tests.support.sounds import as_sound, noise, saved, vowel

ENCODINGS = ["64k.mp3", "aac.m4a", "mulaw8k.wav", "opus.webm", "vorbis.ogg", "wma.wma"]


@pytest.mark.parametrize("encoding", [*ENCODINGS, "opus_no_duration.webm"])
def test_every_encoding_gives_the_same_speech(shared, encoding):
    original = decode(shared / "spontaneous/acoustic_corpus.wav")
    sound = decode(shared / f"containers/transcoded/acoustic_corpus_{encoding}", 16_000)
    assert sound.duration_s == pytest.approx(original.duration_s, abs=0.15)
    levels = [each.mono[:416_000].reshape(52, -1).std(axis=1) for each in (sound, original)]
    assert np.corrcoef(levels)[0, 1] > 0.9


def test_every_ordinary_container_opens(shared):
    paths = [path for path in (shared / "containers").iterdir() if path.is_file()]
    assert len(paths) > 10
    for path in paths:
        assert decode(path, 16_000).duration_s > 0.4, path.name


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"])
@pytest.mark.parametrize("channel_count", [1, 2, 3, 8])
def test_any_depth_and_channel_count_keeps_its_samples(tmp_path, subtype, channel_count):
    channels = [noise(0.5, 44_100, seed=seed).mono for seed in range(channel_count)]
    sound = decode(saved(as_sound(channels, 44_100), tmp_path / "a.wav", subtype))
    assert sound.rate == 44_100
    np.testing.assert_allclose(sound.channels, channels, atol=0.008)


def test_a_file_and_its_samples_resample_alike(tmp_path):
    sound = vowel(rate=44_100)
    from_file = decode(saved(sound, tmp_path / "a.wav", "FLOAT"), 16_000)
    np.testing.assert_allclose(from_file.channels, resample(sound, 16_000).channels, atol=1e-6)


def test_a_channel_wired_backwards_does_not_cancel_the_voice(tmp_path):
    voice = vowel().mono
    sound = decode(saved(as_sound([voice, -voice]), tmp_path / "a.wav"))
    assert sound.mono.std() == pytest.approx(voice.std(), rel=0.01)


def test_flac_keeps_24_bits(tmp_path):
    sound = vowel(rate=48_000)
    (tmp_path / "a.flac").write_bytes(encode(sound, "flac"))
    np.testing.assert_allclose(decode(tmp_path / "a.flac").channels, sound.channels, atol=2**-23)


@pytest.mark.parametrize(
    "name",
    [*(f"transcoded/acoustic_corpus_{name}" for name in ENCODINGS), "61-70968-0000.flac"],
)
def test_a_cut_off_file_is_refused(shared, tmp_path, name):
    whole = (shared / "containers" / name).read_bytes()
    (tmp_path / "cut").write_bytes(whole[: len(whole) * 6 // 10])
    with pytest.raises(InputError, match="cut off"):
        decode(tmp_path / "cut")


def test_a_streamed_wav_of_unknown_size_is_whole(tmp_path):
    wav = bytearray(saved(vowel(), tmp_path / "a.wav").read_bytes())
    wav[4:8] = wav[40:44] = b"\xff" * 4
    (tmp_path / "a.wav").write_bytes(wav)
    assert decode(tmp_path / "a.wav").duration_s == 3


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"", "empty"), (b"Dear colleague,\n" * 99, "not audio"), (b"%PDF-1.4\n" * 99, "not audio")],
)
def test_what_is_not_audio_is_named(tmp_path, content, reason):
    (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(InputError, match=reason):
        decode(tmp_path / "a.wav")


def test_a_playlist_does_not_open_the_files_it_names(tmp_path):
    saved(vowel(), tmp_path / "other.wav")
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(InputError, match="not audio"):
        decode(tmp_path / "list.wav")


def test_the_limits(tmp_path):
    with pytest.raises(InputError, match="30 minutes"):
        decode(saved(as_sound(np.zeros(31 * 60 * 1000), 1000), tmp_path / "long.flac"))
    with (tmp_path / "large.wav").open("wb") as file:
        file.truncate(401_000_000)
    with pytest.raises(InputError, match="400 MB"):
        decode(tmp_path / "large.wav")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.sampled_from(["wav", "flac"]), st.integers(0, 90), st.binary(min_size=1, max_size=6))
def test_a_damaged_header_gives_sound_or_a_reason(tmp_path, kind, offset, damage):
    content = bytearray(encode(vowel(0.3), kind))
    content[offset : offset + len(damage)] = damage
    (tmp_path / "a").write_bytes(content)
    try:
        assert np.isfinite(decode(tmp_path / "a", 16_000).channels).all()
    except InputError as error:
        assert str(error).endswith(".")

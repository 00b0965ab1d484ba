import json
import subprocess
import sys
import types

import numpy as np
import pytest
from typer.testing import CliRunner

from cli.app import app
from core.audio.decode import decode
from core.errors import CogvoxError
from tests.support.clinics import ANIMALS
from tests.support.sounds import as_sound, noise, saved, vowel


def run(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)])


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_bad_file_fails_alone(tmp_path):
    (tmp_path / "text.wav").write_text("A letter")
    files = [
        tmp_path / "text.wav",
        saved(noise(), tmp_path / "noise.wav"),
        saved(vowel(), tmp_path / "vowel.wav"),
        tmp_path / "missing.wav",
    ]
    result = run("analyze", *files, "--task", "vowel", "--json")
    assert result.exit_code == 1
    assert [line["file"] for line in lines(result)] == [*map(str, files)]
    assert [set(line) == {"file", "error"} for line in lines(result)] == [True, True, False, True]
    assert lines(result)[2]["measures"]["f0_mean_hz"] == pytest.approx(120, abs=1)
    assert lines(result)[2]["prediction"] is None


def test_a_typed_list_is_scored_against_norms(tmp_path):
    (tmp_path / "list.txt").write_text(", ".join(ANIMALS[:12]))
    command = ["analyze", tmp_path / "list.txt", "--task", "animals"]
    who = ["--age", 75, "--sex", "female", "--education", 12]
    (line,) = lines(run(*command, *who, "--json"))
    assert line["norms"]["fluency_correct"] == pytest.approx(
        {"z": -1.27, "percentile": 10.2}, abs=0.05
    )
    assert line["withheld"]["f0_mean_hz"] == "needs the audio"
    assert "z = -1.27" in run(*command, *who).stdout
    assert "age" in lines(run(*command, "--json"))[0]["withheld"]["norms"]


def test_real_speech_gets_words_pauses_and_a_demo_score(shared):
    path = shared / "containers/transcoded/acoustic_corpus_aac.m4a"
    (line,) = lines(run("analyze", path, "--model", "demo", "--json"))
    assert line["measures"]["word_count"] == pytest.approx(57, abs=5)
    assert line["measures"]["filler_count"] >= 2
    assert set(line["words"][0]) == {"text", "start_s", "end_s", "speaker"}
    assert any(pause["start_s"] < 17.7 < pause["end_s"] for pause in line["pauses"])
    assert line["prediction"]["synthetic"] and not line["prediction"]["voice_only"]


def test_without_a_speech_model_ordinary_voices_are_still_scored(shared, tmp_path, monkeypatch):
    monkeypatch.setenv("COGVOX_WHISPER", str(tmp_path / "absent"))
    files = [shared / "spontaneous/cold_corpus.wav"]
    for speaker in ("367", "1688", "2033"):
        clips = sorted((shared / "read-speech" / speaker).glob("*.flac"))
        joined = np.concatenate([decode(clip).mono for clip in clips])[: 21 * 16_000]
        files.append(saved(as_sound(joined), tmp_path / f"{speaker}.wav"))
    result = run("analyze", *files, "--model", "demo", "--json")
    assert result.exit_code == 0
    assert "Only the voice is measured" in result.stderr
    assert [line["prediction"]["voice_only"] for line in lines(result)] == [True] * 4


def test_help_loads_no_heavy_library():
    script = "import sys, cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "pandas", "pydantic", "streamlit", "sounddevice"} & set(loaded)


class Device:
    samplerate = 8000.0

    def __init__(self, **_settings):
        self.samples = vowel(rate=8000).channels.T

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        pass

    def read(self, count):
        block, self.samples = self.samples[:count], self.samples[count:]
        return block, False


def test_record_writes_what_the_device_gave_and_overwrites_nothing(tmp_path, monkeypatch):
    fake = types.SimpleNamespace(InputStream=Device, PortAudioError=LookupError)
    monkeypatch.setitem(sys.modules, "sounddevice", fake)
    assert run("record", tmp_path / "a.wav", "--seconds", 1.25).exit_code == 0
    expected = vowel(rate=8000).mono[:10_000]
    np.testing.assert_allclose(decode(tmp_path / "a.wav").mono, expected, atol=1e-4)
    assert isinstance(run("record", tmp_path / "a.wav").exception, CogvoxError)
    assert decode(tmp_path / "a.wav").duration_s == 1.25


def test_record_without_portaudio_says_what_to_install(tmp_path, monkeypatch):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    assert "libportaudio2" in str(run("record", tmp_path / "a.wav").exception)
    assert not (tmp_path / "a.wav").exists()

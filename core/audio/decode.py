"""The one decoder, for any audio file and the sound of a video."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
import soxr
from av.audio.stream import AudioStream
from av.container import InputContainer

from core.audio.completeness import is_cut_off
from core.audio.sound import Samples, Sound
from core.errors import InputError

MAX_MINUTES = 30
MAX_MEGABYTES = 400

# FFmpeg also opens playlists, which name other files and addresses. A recording is one file.
_CONTAINERS = (
    "aac,ac3,aiff,amr,asf,au,avi,caf,dss,eac3,flac,flv,matroska,mov,mp3,mpeg,mpegts,nistsphere,"
    "ogg,w64,wav,wv"
)
_BLOCK_SAMPLES = 1 << 16
_NOT_AUDIO = "This is not audio that can be read. Use a WAV, FLAC, MP3, M4A, Ogg, WebM or WMA file."
_CUT_OFF = "The file is damaged or cut off. Copy or export the recording again."
_TOO_LONG = f"The recording is longer than {MAX_MINUTES} minutes. Trim it to the task."


@dataclass(frozen=True)
class AudioFormat:
    rate: int
    channel_count: int
    length_s: float
    """As declared, so only roughly."""


def format_of(sound: Sound) -> AudioFormat:
    return AudioFormat(sound.rate, len(sound.channels), sound.duration_s)


def probe(path: Path) -> AudioFormat:
    """Refuse a file that is no audio or is past the limits, without decoding it."""
    with _opened(path) as (container, stream):
        # A declared length may be missing, or only a guess from the first frames' bit rate.
        length_s = (container.duration or 0) / av.time_base
        if not 0 < length_s <= MAX_MINUTES * 60:
            length_s = 0.0
            for packet in container.demux(stream):
                length_s += float((packet.duration or 0) * packet.time_base)
                _check_length(length_s)
        return AudioFormat(stream.cctx.rate, stream.cctx.channels, length_s)


def decode(path: Path, rate: int | None = None) -> Sound:
    """Decode `path` at its own rate or, keeping at most two channels, at `rate`."""
    own = probe(path)
    with _opened(path) as (container, stream):
        blocks = _blocks(container, stream)
        if rate:
            blocks = _resampled(blocks, own, rate)
        decoded = list(blocks)
        if not decoded:
            raise InputError("The file holds no sound. Record or export it again.")
        sound = Sound(np.hstack(decoded), rate or own.rate)
        del decoded
        if is_cut_off(path, container, stream, sound.duration_s) or not _is_finite(sound):
            raise InputError(_CUT_OFF)
    return _tidy_stereo(sound)


def resample(sound: Sound, rate: int) -> Sound:
    """What `decode` gives at `rate` for a file that holds `sound`."""
    blocks = _resampled(iter([sound.channels]), format_of(sound), rate)
    return _tidy_stereo(Sound(np.hstack(list(blocks)), rate))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[InputContainer, AudioStream]]:
    if not path.is_file():
        raise InputError("There is no such file. Check its name and folder.")
    if path.stat().st_size == 0:
        raise InputError("The file is empty. Record or export it again.")
    if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
        raise InputError(f"The file is over {MAX_MEGABYTES} MB. Trim it, or save it as FLAC.")
    try:
        container = av.open(str(path.resolve()), options={"format_whitelist": _CONTAINERS})
    except PermissionError as error:
        raise InputError("The file may not be read by this user. Check its permissions.") from error
    except av.FFmpegError as error:
        raise InputError(f"{_NOT_AUDIO} If it is one, it is cut off: copy it again.") from error
    with container:
        if not container.streams.audio:
            raise InputError("The file has no sound track. Choose the recording of the patient.")
        stream = container.streams.audio[0]
        if stream.cctx is None or not stream.cctx.rate or not stream.cctx.channels:
            raise InputError(_NOT_AUDIO)
        try:
            yield container, stream
        except av.FFmpegError as error:
            raise InputError(_CUT_OFF) from error


def _blocks(container: InputContainer, stream: AudioStream) -> Iterator[Samples]:
    # Packed, because PyAV can't address the planes of eight or more channels.
    to_float = av.AudioResampler(format="flt", frame_size=_BLOCK_SAMPLES)
    rate, length = stream.cctx.rate, 0
    for frame in _frames(container, stream):
        try:
            converted = to_float.resample(frame)
        except ValueError as error:
            raise InputError("The audio changes format midway. Export it again as WAV.") from error
        for block in converted:
            length += block.samples
            _check_length(length / rate)
            yield np.asarray(block.to_ndarray(), np.float32).reshape(block.samples, -1).T


def _frames(container: InputContainer, stream: AudioStream) -> Iterator[av.AudioFrame | None]:
    """Each frame, then None to flush."""
    undecodable = 0
    for packet in container.demux(stream):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            # A tag after the last frame, or the end of an interrupted stream, is no damage.
            undecodable += 1
            if undecodable > 2:
                raise
    yield None


def _resampled(blocks: Iterator[Samples], own: AudioFormat, rate: int) -> Iterator[Samples]:
    channel_count = own.channel_count if own.channel_count <= 2 else 1
    resampler = soxr.ResampleStream(own.rate, rate, channel_count)
    block = None
    for block in blocks:
        kept = block if own.channel_count <= 2 else block.mean(axis=0, keepdims=True)
        yield kept if rate == own.rate else resampler.resample_chunk(kept.T.copy()).T
    if block is not None and rate != own.rate:
        yield resampler.resample_chunk(np.zeros((0, channel_count), np.float32), last=True).T


def _check_length(length_s: float) -> None:
    if length_s > MAX_MINUTES * 60 + 1:
        raise InputError(_TOO_LONG)


def _is_finite(sound: Sound) -> bool:
    return bool(np.isfinite(sound.channels.sum(dtype=np.float64)))


def _tidy_stereo(sound: Sound) -> Sound:
    """Drop a channel that copies the other, and right one whose wiring would cancel it."""
    channels = sound.channels
    if len(channels) == 2:
        left, right = channels
        if np.array_equal(left, right):
            channels = channels[:1].copy()
        elif left @ right < -0.8 * np.linalg.norm(left) * np.linalg.norm(right):
            channels = np.stack([left, -right])
    return Sound(np.ascontiguousarray(channels), sound.rate)

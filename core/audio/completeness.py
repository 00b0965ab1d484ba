"""Whether a file ends before its container says it should. FFmpeg plays such files silently."""

from pathlib import Path

import av
from av.audio.stream import AudioStream
from av.container import InputContainer

_SLACK_S = 0.5
# Writers that stream can't know the size, and put 0 or a number from here up in the header.
_UNKNOWN_SIZE = 0x7FFF0000
_LARGEST_OGG_PAGE = 65_307
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")


def is_cut_off(
    path: Path, container: InputContainer, stream: AudioStream, decoded_s: float
) -> bool:
    kind = container.format.name.split(",")[0]
    if kind in ("wav", "asf"):
        declared = _declared_bytes(path)
        # Some writers count the header twice.
        return declared < _UNKNOWN_SIZE and path.stat().st_size < declared - 256
    if kind == "ogg":
        return _ends_inside_a_page(path)
    # An MP3 states its length only in the header that also gives its start; else it is a guess.
    if kind in ("aiff", "flac", "matroska", "mov") or (kind == "mp3" and stream.start_time):
        return decoded_s < 0.98 * _declared_s(container, stream) - _SLACK_S
    return False


def _declared_s(container: InputContainer, stream: AudioStream) -> float:
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    # A video's picture may outlast its sound.
    return 0.0 if container.streams.video else (container.duration or 0) / av.time_base


def _declared_bytes(path: Path) -> int:
    with path.open("rb") as file:
        header = file.read(4096)
    if header.startswith(b"RIFF"):
        return int.from_bytes(header[4:8], "little")
    start = header.find(_ASF_FILE_PROPERTIES)
    return int.from_bytes(header[start + 40 : start + 48], "little") if start >= 0 else 0


def _ends_inside_a_page(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _LARGEST_OGG_PAGE))
        tail = file.read()
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < 27:
        return True
    segment_count = page[26]
    return len(page) < 27 + segment_count + sum(page[27 : 27 + segment_count])

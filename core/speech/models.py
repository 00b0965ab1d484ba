"""The speech models on disk: downloaded and converted once, or taken from a folder."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from core.errors import InputError, ModelUnavailableError
from core.settings import Settings

Progress = Callable[[str, float], None]
"""Called with what is being done, and how much of that is done, from 0 to 1."""

SEGMENTER = "onnx-community/pyannote-segmentation-3.0"
REVISIONS = {
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    SEGMENTER: "733a93b6473d019a773298e08cefa686894b1854",
}
_SEGMENTER_FILE = "segmentation.onnx"
_CONVERTED_FILE = "model.bin"
_ORIGINAL_FILES = (
    "config.json",
    "generation_config.json",
    "preprocessor_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "model.safetensors",
)


def no_progress(_step: str, _done: float) -> None:
    pass


def models_ready() -> bool:
    """Whether a recording can be heard without a download or a conversion."""
    return (_whisper_home() / _CONVERTED_FILE).is_file() and _segmenter_home().is_file()


def ensure_models(progress: Progress | None = None) -> None:
    whisper_folder(progress)
    segmenter_file(progress)


def export_models(folder: Path, progress: Progress | None = None) -> None:
    """Fill `folder` with every model, for `COGVOX_WHISPER` on a computer with no internet."""
    whisper, segmenter = whisper_folder(progress), segmenter_file(progress)
    try:
        shutil.copytree(whisper, folder, dirs_exist_ok=True)
        shutil.copyfile(segmenter, folder / _SEGMENTER_FILE)
    except OSError as error:
        raise InputError(
            f"The speech models can't be copied to {folder} ({error}). Choose another folder."
        ) from error


def segmenter_file(progress: Progress | None = None) -> Path:
    """The model that detects speech and tells voices apart."""

    def build(work: Path) -> Path:
        return _download(SEGMENTER, "onnx/model.onnx", work, progress or no_progress)

    home = _segmenter_home()
    if not home.is_file():
        _install(home, build)
    return home


def whisper_folder(progress: Progress | None = None) -> Path:
    """The recogniser in CTranslate2's format."""
    name, report = Settings().whisper, progress or no_progress

    def build(work: Path) -> Path:
        original = Path(name).expanduser()
        if not _names_a_folder(name):
            original = work / "original"
            for file in _ORIGINAL_FILES:
                _download(name, file, original, report)
        elif not (original / "model.safetensors").is_file():
            raise ModelUnavailableError(
                f"The folder {name} holds no speech model. Copy the exported models there, "
                "or unset COGVOX_WHISPER to download them."
            )
        report("Preparing the speech model", 0.0)
        _convert(original, work / "converted")
        report("Preparing the speech model", 1.0)
        return work / "converted"

    home = _whisper_home()
    if not (home / _CONVERTED_FILE).is_file():
        _install(home, build)
    return home


def _names_a_folder(name: str) -> bool:
    """A hub name is `owner/model`; a mistyped or unmounted folder must not be sent to the hub."""
    path = Path(name).expanduser()
    return path.is_dir() or path.is_absolute() or len(path.parts) != 2 or name.startswith(".")


def _cached(name: str) -> Path:
    if _names_a_folder(name):
        label = "folder-" + hashlib.sha256(bytes(Path(name).resolve())).hexdigest()[:12]
    else:
        label = f"{name.replace('/', '--')}-{REVISIONS.get(name, 'main')[:12]}"
    return Settings().cache_dir / "speech-models" / label


def _whisper_home() -> Path:
    name = Settings().whisper
    folder = Path(name).expanduser()
    return folder if (folder / _CONVERTED_FILE).is_file() else _cached(name)


def _segmenter_home() -> Path:
    supplied = Path(Settings().whisper).expanduser() / _SEGMENTER_FILE
    return supplied if supplied.is_file() else Path(f"{_cached(SEGMENTER)}.onnx")


def _install(home: Path, build: Callable[[Path], Path]) -> None:
    """Build once among all processes, and move into place only what is whole."""
    try:
        home.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{home}.lock"):
            if home.exists():
                return
            prefix = f"{home.name}.partial-"
            for interrupted in home.parent.glob(f"{prefix}*"):
                shutil.rmtree(interrupted, ignore_errors=True)
            with tempfile.TemporaryDirectory(dir=home.parent, prefix=prefix) as work:
                build(Path(work)).replace(home)
    except OSError as error:
        raise ModelUnavailableError(
            f"The speech model can't be saved in {home.parent} ({error.strerror}). "
            "Free 2 GB there, or set COGVOX_CACHE_DIR to another folder."
        ) from error


def _download(name: str, file: str, folder: Path, progress: Progress) -> Path:
    from core.speech.download import download

    return download(name, REVISIONS.get(name), file, folder, progress)


def _convert(original: Path, converted: Path) -> None:
    """Convert in another process, which takes torch and its gigabyte away when it ends."""
    finished = subprocess.run(
        [
            *(sys.executable, "-m", "ctranslate2.converters.transformers"),
            *("--model", str(original), "--output_dir", str(converted), "--quantization", "int8"),
            *("--copy_files", "tokenizer.json", "preprocessor_config.json"),
        ],
        capture_output=True,
        text=True,
        errors="replace",
    )
    if finished.returncode:
        cause = (finished.stderr.strip().splitlines() or ["it ran out of memory"])[-1]
        raise ModelUnavailableError(
            f"The speech model could not be converted: {cause}. "
            "Try again, or set COGVOX_WHISPER to a folder of exported models."
        )

"""Fetching one file of a model from the hub. Imported only when a model is missing."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError, OfflineModeIsEnabled
from tqdm import tqdm

from core.errors import ModelUnavailableError

_ANSWER_WITHIN_S = 10
_WEIGHTS_BYTES = 5e6
"""Smaller files report no progress, so that it runs to 100% once for each model."""
_FAILURES = (httpx2.HTTPError, HfHubHTTPError, LocalEntryNotFoundError, OfflineModeIsEnabled)


def download(
    name: str, revision: str | None, file: str, folder: Path, progress: Callable[[str, float], None]
) -> Path:
    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if self.total and self.total > _WEIGHTS_BYTES:
                progress(f"Downloading {name}", min(1.0, self.n / self.total))

    try:
        # The download itself retries for minutes, so first ask once whether the hub answers.
        url = hf_hub_url(name, file, revision=revision)
        get_hf_file_metadata(url, token=False, timeout=_ANSWER_WITHIN_S)
        path = hf_hub_download(
            name, file, revision=revision, local_dir=folder, token=False, tqdm_class=Bar
        )
    except _FAILURES as error:
        raise ModelUnavailableError(
            f"The speech model {name} is not on this computer and could not be downloaded "
            f"({type(error).__name__}). Connect to the internet once, or set COGVOX_WHISPER "
            "to a folder of models exported on another computer."
        ) from error
    return Path(path)
